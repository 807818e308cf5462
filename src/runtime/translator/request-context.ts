// Chooses what one request shows besides its items. None of it is part of a checkpoint's key or of a lockfile.
import { languageName } from '../contracts/index.js'
import { groupBy, sum } from '../core/collections.js'
import type { OpenSentence, Question } from './questions.js'
import type { Example, Message } from './work.js'

/** The characters that a request may spend on examples: some in any case, more for longer items, and never above a limit. */
const BUDGET = { least: 400, perCharacter: 3, most: 2400 }
/** The quotes and commas around an example. */
const EXAMPLE_OVERHEAD = 6
/** Of a title, or of a text before that has no translation. */
const LONGEST_SURROUNDING = 200
/** Of a text before and its translation together. */
const LONGEST_BEFORE = 1000

/** In the order of the items that they bear on. The text just before the items comes last, and so leads up to them. */
export function examplesFor(forms: readonly OpenSentence[]): Example[] {
  const questions = questionsOf(forms)
  const offers = questions.map((question) => [...givenForms(question), ...examplesOf(question)])
  const characters = sum(forms, ({ sentence }) => sentence.text.length)
  let left = Math.min(BUDGET.most, BUDGET.least + BUDGET.perCharacter * characters)

  const leading = textsBefore(questions).filter(isExample)
  const chosen = new Map<string, Example>()
  const ranked = [leading, ...offers].flatMap((own) => own.map((example, rank) => ({ example, rank })))

  // Every item gets its best example before any gets a second.
  for (const { example } of ranked.sort((a, b) => a.rank - b.rank)) {
    const identity = JSON.stringify([example.source, example.count])
    if (chosen.has(identity) || sizeOf(example) > left) continue

    chosen.set(identity, example)
    left -= sizeOf(example)
  }

  const shown = new Set(chosen.values())
  return [...offers.flat(), ...leading].filter((example) => shown.delete(example))
}

/** Lines for the message of hints. */
export function surroundingsOf(forms: readonly OpenSentence[]): string[] {
  const questions = questionsOf(forms)
  const titles = titlesOf(questions)
  const [before] = textsBefore(questions.slice(0, 1)).filter((text) => !isExample(text))
  const withReference = questions.flatMap(({ message: { forms: own, reference } }) =>
    reference ? [{ text: own[0]?.text, ...reference }] : [],
  )

  return [
    ...(titles.length > 0 ? [`The items are from: ${titles.map((title) => JSON.stringify(title)).join(', ')}`] : []),
    ...(before ? [`They follow: ${JSON.stringify(before.source.slice(-LONGEST_SURROUNDING))}`] : []),
    ...Array.from(
      groupBy(withReference, ({ locale }) => locale),
      ([locale, own]) => {
        const readings = Object.fromEntries(own.map(({ text, translation }) => [text, translation]))
        return `For their meaning only, in ${languageName(locale) ?? locale}: ${JSON.stringify(readings)}`
      },
    ),
  ]
}

/** For translation engines, which read context only in the source language. */
export function backgroundOf(forms: readonly OpenSentence[]): string | undefined {
  const questions = questionsOf(forms)
  const before = questions.flatMap(({ message }) => message.before?.source.slice(-LONGEST_BEFORE) ?? [])

  return [...titlesOf(questions), ...before].join('\n') || undefined
}

function questionsOf(forms: readonly OpenSentence[]): Question[] {
  return [...new Set(forms.map(({ question }) => question))]
}

/** The forms of a plural that are settled already show how to word the others. */
function givenForms({ message: { forms, given = [] } }: Question): Example[] {
  return forms.flatMap(({ text, plural, masks }, index) => {
    const translation = given[index]
    return translation && !masks?.length ? [{ source: text, translation, count: plural }] : []
  })
}

function examplesOf({ message, terms }: Question): Example[] {
  const settled = terms.flatMap(({ message: { forms }, answers: [translation] }) =>
    forms[0] && translation && translation !== forms[0].text ? [{ source: forms[0].text, translation }] : [],
  )
  const [best, ...others] = message.examples ?? []

  return best ? [best, ...settled, ...others] : settled
}

/** Those that are not items of the request themselves. */
function textsBefore(questions: readonly Question[]): NonNullable<Message['before']>[] {
  return questions.flatMap(({ message: { before } }, index) => {
    const isItem = before?.source === questions[index - 1]?.message.forms[0]?.text
    return before && !isItem ? [before] : []
  })
}

function isExample(text: NonNullable<Message['before']>): text is Example {
  const { source, translation = source } = text
  return translation !== source && source.length + translation.length <= LONGEST_BEFORE
}

/** A title that is among the items need not be told. */
function titlesOf(questions: readonly Question[]): string[] {
  const titles = new Set(questions.flatMap(({ uses }) => uses[0]?.assignment.title || []))
  for (const { message } of questions) titles.delete(message.forms[0]?.text ?? '')

  return [...titles].map((title) => title.slice(0, LONGEST_SURROUNDING))
}

function sizeOf({ source, translation }: Example): number {
  return source.length + translation.length + EXAMPLE_OVERHEAD
}
