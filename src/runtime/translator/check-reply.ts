import type { Check, TranslationReply } from '../contracts/index.js'
import type { Brief } from '../core/config/brief.js'
import { findDoubt } from './checks/find-doubt.js'
import { Habits } from './checks/habits.js'
import { checkModelText, type Rejection } from './checks/model-text.js'
import { wordingOf } from './checks/wording.js'
import type { Doubts } from './doubts.js'
import { readReply, type SentencePart } from './messages/sentence.js'
import type { OpenSentence } from './questions.js'

const UNUSABLE = {
  malformed: 'the reply is not a JSON array of strings',
  truncated: 'the reply was cut short',
  refused: 'the request was refused',
}
const CODE_FENCE = /^\s*```[\w-]*\n([\s\S]*)\n```\s*$/
const NO_HABITS = new Habits()

/** Why a string will not do; or else its form's text for the file, once all the sentences of that form are accepted. */
export type Answer = string | Rejection | undefined

/** Without `doubts`, only what would break is rejected. */
export function checkReply(
  reply: TranslationReply,
  forms: readonly OpenSentence[],
  brief: Brief,
  checks: readonly Check[],
  doubts?: Doubts,
): Answer[] {
  const rejectAll = (reason: string): Rejection[] => forms.map(() => ({ code: 'reply', reason }))

  if ('unusable' in reply) {
    const { reason, detail } = reply.unusable
    return rejectAll(detail ? `${UNUSABLE[reason]} (${detail.slice(0, 400)})` : UNUSABLE[reason])
  }
  // With a string missing or added, there is no telling which belongs where.
  if (reply.strings.length !== forms.length) {
    return rejectAll(`the reply has ${reply.strings.length} strings for ${forms.length} items`)
  }

  return forms.map((form, index) => checkString(reply.strings[index] ?? '', form, brief, checks, doubts))
}

function checkString(
  given: string,
  open: OpenSentence,
  brief: Brief,
  checks: readonly Check[],
  doubts: Doubts | undefined,
): Answer {
  const { sentence, question } = open
  const reply = sentence.text.includes('```') ? given : given.replace(CODE_FENCE, '$1')
  const parts = readReply(reply, sentence)

  const rejection = checkModelText(reply, parts, sentence, brief)
  if (rejection) return { ...rejection, text: spelledOut(parts) }

  const lostTerm = brief.glossary?.keptIn(sentence.text).find(({ term }) => !reply.includes(term))
  if (lostTerm)
    return { code: 'glossary', reason: `"${lostTerm.term}" must stay untranslated`, text: spelledOut(parts) }

  if (doubts) {
    const habits = question.uses[0]?.assignment.habits ?? NO_HABITS
    const source = wordingOf(sentence.text, sentence.parts)
    const doubt = findDoubt({ source, reply: wordingOf(reply, parts), brief, habits })
    if (!doubts.accepts(sentence, given, doubt) && doubt) return { code: 'doubt', reason: doubt.reason }
  }

  question.accepted.set(sentence, parts)
  return finishForm(open, brief, checks)
}

/** Undefined while a sentence of the form is still open. A form that fails as a whole is asked for whole again. */
function finishForm(
  { question, index }: OpenSentence,
  { sourceLocale, locale }: Brief,
  checks: readonly Check[],
): Answer {
  const { accepted, uses } = question
  const [prepared, form] = [question.forms[index], question.message.forms[index]]
  if (!prepared || !form || !prepared.sentences.every((sentence) => accepted.has(sentence))) return undefined

  const text = prepared.assemble(accepted)
  for (const sentence of prepared.sentences) accepted.delete(sentence)
  if (typeof text !== 'string') return { code: 'variables', reason: text.reason }

  const reason = [
    ...uses.map(({ message }) => message.check?.(text, message.forms[index] ?? form)),
    ...checks.map((check) => check({ source: form.text, translation: text, sourceLocale, locale })),
  ].find(Boolean)

  return reason ? { code: 'format', reason, text } : text
}

function spelledOut(parts: readonly SentencePart[]): string {
  return parts.map((part) => (typeof part === 'string' ? part : part.spelling)).join('')
}
