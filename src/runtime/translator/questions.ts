// Turns assignments into the distinct questions that no checkpoint answers.
import { getOrCreate } from '../core/collections.js'
import type { Brief } from '../core/config/brief.js'
import { fingerprint } from '../core/digest.js'
import { findFault } from './checks/stored-text.js'
import { type PreparedForm, prepareForm } from './messages/prepared-form.js'
import type { Sentence, SentencePart } from './messages/sentence.js'
import { PLAIN_TEXT } from './messages/unit-syntax.js'
import { linkTerms, type Term } from './terms.js'
import type { Assignment, Message } from './work.js'

/** One message of one assignment. */
export interface Use {
  assignment: Assignment
  index: number
  message: Message
  /** By form. */
  checkpointKeys: string[]
}

/** A message to ask about once, however many documents hold it. */
export interface Question {
  message: Message
  forms: PreparedForm[]
  /** The accepted sentences of forms that still lack others. */
  accepted: Map<Sentence, SentencePart[]>
  /** By form; undefined until it is answered. */
  answers: (string | undefined)[]
  uses: Use[]
  /** The terms in it that this run translates first. */
  terms: Term[]
}

/** What the questions of one request have in common. */
export interface Premise {
  brief: Brief
  repair: Assignment['repair']
}

/** Questions that can share requests. */
export interface Topic extends Premise {
  questions: Question[]
}

function briefKey({ sourceLocale, locale, guidance, glossary, instructions }: Brief): string {
  return fingerprint(sourceLocale, locale, guidance, glossary?.identity, instructions)
}

/**
 * The syntax is no part of it: a checkpoint is checked against that when it is used. Nor are examples and
 * surroundings, which change with every translation that is written.
 */
function inputOf({ forms, context, note, syntax, previous, rejected }: Message): string {
  const variables = syntax?.variables

  return JSON.stringify([
    forms,
    context,
    note,
    variables?.printf,
    variables?.braces,
    variables?.extra?.source,
    variables?.reserved?.source,
    previous,
    ...(rejected ? [rejected] : []),
  ])
}

/** `owner` stands for the account, project, credential and model. */
export function usesOf(assignment: Assignment, owner: string): Use[] {
  const prefix = fingerprint(owner, briefKey(assignment.brief), assignment.document, assignment.repair)

  return assignment.messages.map((message, index) => {
    // Keys that start alike lie together in the index, so that a commit touches few pages.
    const stem = prefix.slice(0, 8) + fingerprint(prefix, inputOf(message)).slice(0, 24)
    return { assignment, index, message, checkpointKeys: message.forms.map((_, form) => stem + form) }
  })
}

export function knownForms(
  { assignment, message, checkpointKeys }: Use,
  checkpoints: ReadonlyMap<string, string>,
): (string | undefined)[] {
  const { forms, given, syntax = PLAIN_TEXT } = message

  return checkpointKeys.map((key, form) => {
    const saved = checkpoints.get(key)
    if (given?.[form] || saved === undefined) return given?.[form] || undefined

    const alone = forms.map((_, index) => (index === form ? saved : ''))
    const fault = findFault({ forms }, { forms: alone }, syntax, assignment.brief.locale)
    return fault?.severity === 'error' ? undefined : saved
  })
}

export function isComplete(answers: readonly (string | undefined)[]): answers is string[] {
  return !answers.includes(undefined)
}

export function gatherTopics(uses: readonly Use[], checkpoints: ReadonlyMap<string, string>): Topic[] {
  const topics = new Map<string, Premise & { byInput: Map<string, Question>; settled: Term[] }>()
  const topicKeys = new Map<Assignment, string>()

  for (const use of uses) {
    const { assignment, message } = use
    const { brief, repair } = assignment
    const answers = knownForms(use, checkpoints)
    const key = getOrCreate(topicKeys, assignment, () => JSON.stringify([briefKey(brief), brief.batch, repair]))
    const topic = getOrCreate(topics, key, () => ({ brief, repair, byInput: new Map(), settled: [] }))

    if (isComplete(answers)) {
      topic.settled.push({ message, answers })
      continue
    }

    const { syntax = PLAIN_TEXT } = message
    const input = `${inputOf(message)}${syntax.name}${syntax.patterns}${JSON.stringify(answers)}`
    const question = getOrCreate(topic.byInput, input, () => {
      const forms = message.forms.map((_, index) => prepareForm(message.forms, index, syntax, brief.locale))
      return { message, forms, accepted: new Map(), answers, uses: [], terms: [] }
    })
    question.uses.push(use)
  }

  return [...topics.values()].flatMap(({ brief, repair, byInput, settled }) => {
    const all = [...byInput.values()]
    linkTerms(all, settled)

    const questions = withoutUnusedTerms(all)
    return questions.length > 0 ? [{ brief, repair, questions }] : []
  })
}

function withoutUnusedTerms(questions: readonly Question[]): Question[] {
  const isWanted = ({ uses }: Question): boolean => uses.some(({ message }) => !message.onlyAsTerm)
  const terms = new Set(questions.filter(isWanted).flatMap((question) => question.terms))

  return questions.filter((question) => isWanted(question) || terms.has(question))
}

export interface OpenSentence {
  question: Question
  /** Of the form that it belongs to. */
  index: number
  sentence: Sentence
}

/** The strings that a request for these questions carries, in order. */
export function openSentences(questions: readonly Question[]): OpenSentence[] {
  return questions.flatMap((question) =>
    question.forms.flatMap(({ sentences }, index) => {
      const open = question.answers[index] === undefined ? sentences.filter((own) => !question.accepted.has(own)) : []
      return open.map((sentence) => ({ question, index, sentence }))
    }),
  )
}
