import type { Form } from '../../contracts/index.js'
import type { RunProblem } from '../../core/run/run.js'
import { distinctForms } from '../locks/source-text.js'

/** A command may refuse a whole catalog without saying why, and a run's record is read often. */
const MOST_TEXTS = 20
const LONGEST_TEXT = 1000

interface RejectedMessage {
  key: string
  forms: readonly Form[]
  /** What the model gave, if it gave anything. */
  texts: readonly string[] | undefined
}

/** The part of a problem that shows which messages were turned down. */
export function rejectedTexts(messages: readonly RejectedMessage[]): Pick<RunProblem, 'rejected' | 'rejectedCount'> {
  if (messages.length === 0) return {}

  const rejected = messages.slice(0, MOST_TEXTS).map(({ key, forms, texts = [] }) => ({
    key,
    source: joined(distinctForms(forms).map(({ text }) => text)),
    text: texts.length > 0 ? joined(texts) : undefined,
  }))
  return { rejected, rejectedCount: messages.length }
}

function joined(texts: readonly string[]): string {
  const whole = texts.join('\n')
  return whole.length > LONGEST_TEXT ? `${whole.slice(0, LONGEST_TEXT)}…` : whole
}
