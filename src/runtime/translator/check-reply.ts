import type { Check, TranslationReply } from '../contracts/index.js'
import type { Brief } from '../core/config/brief.js'
import { checkModelText, type Rejection } from './checks/model-text.js'
import type { OpenForm } from './questions.js'

const UNUSABLE = {
  malformed: 'the reply is not a JSON array of strings',
  truncated: 'the reply was cut short',
  refused: 'the request was refused',
}
const CODE_FENCE = /^\s*```[\w-]*\n([\s\S]*)\n```\s*$/

/** For each form, the text for its file, or why the reply's string will not do. */
export function checkReply(
  reply: TranslationReply,
  forms: readonly OpenForm[],
  brief: Brief,
  checks: readonly Check[],
): (string | Rejection)[] {
  const rejectAll = (reason: string): Rejection[] => forms.map(() => ({ code: 'reply', reason }))

  if ('unusable' in reply) {
    const { reason, detail } = reply.unusable
    return rejectAll(detail ? `${UNUSABLE[reason]} (${detail.slice(0, 400)})` : UNUSABLE[reason])
  }
  // With a string missing or added, there is no telling which belongs where.
  if (reply.strings.length !== forms.length) {
    return rejectAll(`the reply has ${reply.strings.length} strings for ${forms.length} items`)
  }

  return forms.map((form, index) => checkString(reply.strings[index] ?? '', form, brief, checks))
}

function checkString(given: string, form: OpenForm, brief: Brief, checks: readonly Check[]): string | Rejection {
  const { segment, question } = form
  const { sourceLocale, locale, glossary } = brief
  const reply = segment.text.includes('```') ? given : given.replace(CODE_FENCE, '$1')

  const rejection = checkModelText(reply, segment, locale)
  if (rejection && !(brief.anyLength && rejection.code === 'length')) return rejection

  const lostTerm = glossary?.keptIn(segment.text).find(({ term }) => !reply.includes(term))
  if (lostTerm) return { code: 'glossary', reason: `"${lostTerm.term}" must stay untranslated` }

  const text = segment.restore(reply)
  const reason = [
    ...question.uses.map(({ message }) => message.check?.(text, message.forms[form.index] ?? segment.form)),
    ...checks.map((check) => check({ source: segment.form.text, translation: text, sourceLocale, locale })),
  ].find(Boolean)

  return reason ? { code: 'format', reason } : text
}
