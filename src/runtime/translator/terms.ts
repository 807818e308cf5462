// Requests that run side by side cannot agree on a term. So a label that holds one is translated first, and shown to the rest.
import { addTo } from '../core/collections.js'
import type { Question } from './questions.js'
import { stemsOf } from './words.js'
import type { Message } from './work.js'

/** A label, with its translation once there is one. */
export type Term = Pick<Question, 'message' | 'answers'>

/** A few requests are not worth the wait for a round before them. */
const FEWEST_QUESTIONS = 40
/** The other messages that must hold a word for it to count as a term. */
const FEWEST_REPEATS = 2
const TERMS_PER_QUESTION = 3
const MOST_STEMS = 2
/** Nothing but words. */
const LABEL = /^[\p{L}\p{M}][\p{L}\p{M} '’-]{1,30}$/u
/** A shorter word is mostly one like "to" or "all", whose translation depends on its sentence. */
const TELLING_STEM = /^(.{4,}|\P{ASCII}{2,})$/u

/** Gives each question its `terms`. `settled` are the messages that checkpoints have answered. */
export function linkTerms(all: readonly Question[], settled: readonly Term[]): void {
  const questions = all.filter(({ uses }) => uses[0]?.assignment.settlesTerms)
  const mayWait = questions.length >= FEWEST_QUESTIONS
  if (questions.length === 0 || (!mayWait && settled.length === 0)) return

  const holders = new Map<string, Question[]>()
  for (const question of questions) for (const stem of unshownStems(question.message)) addTo(holders, stem, question)

  const labels = shortestLabels([...settled, ...(mayWait ? questions : [])])
  const recurring = [...holders].flatMap(([stem, own]) => {
    const term = labels.get(stem)
    const others = own.filter((question) => question !== term)

    return term && (others.length >= FEWEST_REPEATS || term.answers[0]) ? [{ term, others }] : []
  })
  const terms = new Set(recurring.map(({ term }) => term))

  for (const { term, others } of recurring.sort((a, b) => a.others.length - b.others.length)) {
    for (const question of others) {
      const hasRoom = question.terms.length < TERMS_PER_QUESTION && !question.terms.includes(term)
      if (hasRoom && !terms.has(question)) question.terms.push(term)
    }
  }
}

/** Those for which the project has no translation to show. */
function unshownStems({ forms, examples = [] }: Message): string[] {
  const shown = new Set(examples.flatMap(({ source }) => stemsOf(source)))
  return [...new Set(stemsOf(forms[0]?.text ?? ''))].filter((stem) => !shown.has(stem) && TELLING_STEM.test(stem))
}

/** For each word, the first of the labels with the fewest other words. One with a context means something special. */
function shortestLabels(candidates: readonly Term[]): Map<string, Term> {
  const labels = candidates.flatMap((term) => {
    const { forms, context } = term.message
    const [{ text = '', masks = [] } = {}, plural] = forms
    const stems = LABEL.test(text) && !context && !plural && masks.length === 0 ? stemsOf(text) : []

    return stems.length > 0 && stems.length <= MOST_STEMS ? [{ term, stems }] : []
  })

  const byStem = new Map<string, Term>()
  for (const { term, stems } of labels.sort((a, b) => a.stems.length - b.stems.length)) {
    for (const stem of stems) if (!byStem.has(stem)) byStem.set(stem, term)
  }
  return byStem
}
