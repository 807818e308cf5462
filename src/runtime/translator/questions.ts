// Turns assignments into the distinct questions that no checkpoint answers.
import { getOrCreate } from '../core/collections.js'
import type { Brief } from '../core/config/brief.js'
import { fingerprint } from '../core/digest.js'
import { type PreparedForm, toSegment } from './segment.js'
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
  segments: PreparedForm[]
  /** By form; undefined until it is answered. */
  answers: (string | undefined)[]
  uses: Use[]
}

/** Questions that can share requests. */
export interface Topic {
  brief: Brief
  repair: Assignment['repair']
  questions: Question[]
}

function briefKey({ sourceLocale, locale, guidance, glossary, instructions }: Brief): string {
  return fingerprint(sourceLocale, locale, guidance, glossary?.identity, instructions)
}

function inputOf({ forms, context, note, variables, previous, rejected }: Message): string {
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
  { message, checkpointKeys }: Use,
  checkpoints: ReadonlyMap<string, string>,
): (string | undefined)[] {
  return checkpointKeys.map((key, form) => message.given?.[form] || checkpoints.get(key))
}

export function isComplete(answers: readonly (string | undefined)[]): answers is string[] {
  return !answers.includes(undefined)
}

export function gatherTopics(uses: readonly Use[], checkpoints: ReadonlyMap<string, string>): Topic[] {
  const topics = new Map<string, Omit<Topic, 'questions'> & { byInput: Map<string, Question> }>()
  const topicKeys = new Map<Assignment, string>()

  for (const use of uses) {
    const { assignment, message } = use
    const { brief, repair } = assignment
    const answers = knownForms(use, checkpoints)
    if (isComplete(answers)) continue

    const key = getOrCreate(topicKeys, assignment, () => JSON.stringify([briefKey(brief), brief.batch, repair]))
    const topic = getOrCreate(topics, key, () => ({ brief, repair, byInput: new Map() }))
    const question = getOrCreate(topic.byInput, inputOf(message) + JSON.stringify(answers), () => {
      const segments = message.forms.map((form) => toSegment(form, message.variables, brief.locale))
      return { message, segments, answers, uses: [] }
    })
    question.uses.push(use)
  }

  return [...topics.values()].map(({ brief, repair, byInput }) => ({ brief, repair, questions: [...byInput.values()] }))
}

export interface OpenForm {
  question: Question
  index: number
  segment: PreparedForm
}

/** The strings that a request for these questions carries, in order. */
export function openForms(questions: readonly Question[]): OpenForm[] {
  return questions.flatMap((question) =>
    question.segments.flatMap((segment, index) =>
      question.answers[index] === undefined ? [{ question, index, segment }] : [],
    ),
  )
}
