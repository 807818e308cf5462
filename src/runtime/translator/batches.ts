import { sum } from '../collections.js'
import { openForms, type Question, type Topic } from './questions.js'
import { DEFAULT_BATCH } from './work.js'

export interface Batch {
  topic: Topic
  questions: Question[]
  bytes: number
}

/**
 * A reply's time grows with its length, and a run lasts as long as its slowest request. So a batch closes early
 * once it is this much longer than the usual one, unless it is short anyway.
 */
const LONGEST_TO_USUAL = 1.6
const SHORT_BYTES = 640

/** Batches in the order to send them. */
export function planBatches(topics: readonly Topic[]): Batch[] {
  const batches = topics.flatMap(fill)
  const usualBytes = sum(batches, (batch) => batch.bytes) / batches.length

  // The end of the queue goes longest first, so that no long request starts last. The rest go file by file.
  const tail = batches.splice(-TAIL_BATCHES).sort((a, b) => b.bytes - a.bytes)
  const isOutlier = (batch: Batch): boolean => batch.bytes > OUTLIER_TO_USUAL * usualBytes
  const long = tail.filter((batch) => batch.bytes > usualBytes)
  const short = tail.slice(long.length)

  return [...batches.filter(isOutlier), ...batches.filter((batch) => !isOutlier(batch)), ...long, ...short]
}

const TAIL_BATCHES = 256
const OUTLIER_TO_USUAL = 2

/** Neighbours stay together, since they give each other context, and so do a message's forms. */
function fill(topic: Topic): Batch[] {
  const limit = topic.brief.batch ?? DEFAULT_BATCH
  const sizes = topic.questions.map((question) => {
    const forms = openForms([question])
    return { question, strings: forms.length, bytes: sum(forms, ({ segment }) => Buffer.byteLength(segment.text)) }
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
      batches.push({ topic, questions: [question], strings, bytes })
    }
  }
  return batches
}
