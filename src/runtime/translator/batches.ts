import { sum } from '../core/collections.js'
import { DEFAULT_BATCH } from '../core/config/brief.js'
import { openSentences, type Premise, type Question, type Topic } from './questions.js'
import type { Term } from './terms.js'

export interface Batch {
  /** Not the whole topic, whose other questions could then not be freed as they are answered. */
  topic: Premise
  questions: Question[]
  bytes: number
  /** The batches that settle its terms. They come earlier in the plan, and wait for none themselves. */
  after: Batch[]
}

/**
 * A reply's time grows with its length, and a run lasts as long as its slowest request. So a batch closes early
 * once it is this much longer than the usual one, unless it is short anyway.
 */
const LONGEST_TO_USUAL = 1.6
const SHORT_BYTES = 640

/** How many places a batch moves up for each usual length that it has: about as many as start while that is answered. */
const HEAD_START = 128

/** In the order to send them, which starts with the terms that others wait for. */
export function planBatches(topics: readonly Topic[]): Batch[] {
  const terms = new Set<Term>(topics.flatMap(({ questions }) => questions.flatMap((question) => question.terms)))
  const first = topics.flatMap((topic) => fill(topic, (question) => terms.has(question)))
  const rest = topics.flatMap((topic) => fill(topic, (question) => !terms.has(question)))

  const batchOf = new Map<Term, Batch>(first.flatMap((batch) => batch.questions.map((term) => [term, batch] as const)))
  for (const batch of rest) {
    const own = batch.questions.flatMap((question) => question.terms)
    batch.after = [...new Set(own.flatMap((term) => batchOf.get(term) ?? []))]
  }
  return first.concat(inOrder(rest))
}

/** File by file, so that files finish early, but long ones sooner, so that none starts last. */
function inOrder(batches: readonly Batch[]): Batch[] {
  const usualBytes = sum(batches, (batch) => batch.bytes) / batches.length || 1

  return batches
    .map((batch, index) => ({ batch, place: index - (HEAD_START * batch.bytes) / usualBytes }))
    .sort((a, b) => a.place - b.place)
    .map(({ batch }) => batch)
}

/** Neighbours stay together, since they give each other context, and so do a message's forms. */
function fill(topic: Topic, takes: (question: Question) => boolean): Batch[] {
  const { brief, repair } = topic
  const limit = brief.batch ?? DEFAULT_BATCH
  const sizes = topic.questions.filter(takes).map((question) => {
    const forms = openSentences([question])
    return { question, strings: forms.length, bytes: sum(forms, ({ sentence }) => Buffer.byteLength(sentence.text)) }
  })

  const bytesPerString = sum(sizes, ({ bytes }) => bytes) / sum(sizes, ({ strings }) => strings)
  const byteLimit = Math.min(limit.bytes, Math.max(SHORT_BYTES, LONGEST_TO_USUAL * limit.strings * bytesPerString))
  const batches: (Batch & { strings: number })[] = []

  for (const { question, strings, bytes } of sizes) {
    const last = batches.at(-1)
    if (last && last.strings + strings <= limit.strings && last.bytes + bytes <= byteLimit) {
      last.questions.push(question)
      last.strings += strings
      last.bytes += bytes
    } else {
      batches.push({ topic: { brief, repair }, questions: [question], strings, bytes, after: [] })
    }
  }
  return batches
}
