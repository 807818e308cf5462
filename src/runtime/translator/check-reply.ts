import type { Check, TranslationReply } from '../contracts/index.js'
import type { Brief } from '../core/config/brief.js'
import type { Doubt, Rendering } from './checks/doubt.js'
import { findDoubt } from './checks/find-doubt.js'
import { Habits } from './checks/habits.js'
import { checkModelText, type Rejection } from './checks/model-text.js'
import { isShifted } from './checks/shift.js'
import { isEcho } from './checks/untranslated.js'
import { wordingOf } from './checks/wording.js'
import type { Doubts } from './doubts.js'
import { readReply, type SentencePart } from './messages/sentence.js'
import type { OpenSentence } from './questions.js'
import { speaksOfTypography, withTypography } from './typography.js'

/** Why a string will not do; or else its form's text for the file, once all the sentences of that form are accepted. */
export type Answer = string | Rejection | undefined

/** One string of a reply, beside what it answers. */
interface ReplyString {
  open: OpenSentence
  /** As the model wrote it, still masked. */
  text: string
  parts: readonly SentencePart[]
}

const UNUSABLE = {
  malformed: 'the reply is not a JSON array of strings',
  truncated: 'the reply was cut short',
  refused: 'the request was refused',
}
const SHIFTED: Rejection = { code: 'doubt', reason: 'the items were out of order, merged or split' }
const CODE_FENCE = /^\s*```[\w-]*\n([\s\S]*)\n```\s*$/
const DOUBLED_END_TAG = /(<\/[\w:.-]+>)\1/g
const COPIED_SHARE = 0.7
const NO_HABITS = new Habits()

/** Without `doubts`, only what would break is rejected, and the text stays as the model wrote it. */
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

  const strings = forms.map((open, index) => readString(reply.strings[index] ?? '', open))
  // A title or a polished transcript is no translation.
  if (!doubts || brief.anyLength) return strings.map((own) => findRejection(own, brief) ?? accept(own, brief, checks))

  const renderings = strings.map((own) => renderingOf(own, brief))
  if (doubts.asksAgain && showsShift(forms, renderings)) return forms.map(() => SHIFTED)

  const found = renderings.map(findDoubt)
  const copiedAll = doubts.asksAgain ? findCopying(renderings, found) : undefined

  return strings.map((own, index) => {
    const rendering = renderings[index] as Rendering
    const rejection = findRejection(own, brief)
    if (rejection && !rejection.doubt) return rejection

    const doubt = rejection?.doubt ? { kind: rejection.doubt, reason: rejection.reason } : found[index]
    const doubted = doubts.weigh(own.open.sentence, own.text, doubt ?? (isEcho(rendering) ? copiedAll : undefined))
    if (doubted) return doubted

    if (doubt?.kind === 'added-lines') return accept({ ...own, parts: inOneLine(own) }, brief, checks)
    return acceptRetouched(own, rendering, checks)
  })
}

/** Typography is never the reason why a text fails, as it would be with a stop that passes a limit on length. */
function acceptRetouched(own: ReplyString, rendering: Rendering, checks: readonly Check[]): Answer {
  const { brief, note } = rendering
  const { question, index } = own.open
  // What people or their validation ask for counts for more than a habit.
  const isTold = question.uses[0]?.assignment.repair || [brief.guidance, note].some(speaksOfTypography)
  const parts = isTold ? own.parts : withTypography(own.parts, rendering)
  if (parts === own.parts || lostTermIn(spelledOut(parts), own.open, brief)) return accept(own, brief, checks)

  const answer = accept({ ...own, parts }, brief, checks)
  const canBeRedone = question.forms[index]?.sentences.length === 1
  return typeof answer === 'object' && canBeRedone ? accept(own, brief, checks) : answer
}

/** Where a model has copied most of a batch, the labels that might be the same in both languages were copied too. */
function findCopying(renderings: readonly Rendering[], found: readonly (Doubt | undefined)[]): Doubt | undefined {
  const [first, second] = found.filter((doubt) => doubt?.kind === 'untranslated')
  return second && renderings.filter(isEcho).length > renderings.length * COPIED_SHARE ? first : undefined
}

/** Where the source has one line, its file or its place on the screen may hold no more. */
function inOneLine({ open: { sentence }, text, parts }: ReplyString): readonly SentencePart[] {
  const lines = text.split('\n').flatMap((line) => line.trim() || [])
  return sentence.text.includes('\n') ? parts : readReply(lines.join(' '), sentence)
}

function readString(given: string, open: OpenSentence): ReplyString {
  const source = open.sentence.text
  const text = withoutDoubledEndTags(source.includes('```') ? given : given.replace(CODE_FENCE, '$1'), source)

  return { open, text, parts: readReply(text, open.sentence) }
}

/** A model that closes a tag twice does so again when it is told, and there is only one way to mend it. */
function withoutDoubledEndTags(text: string, source: string): string {
  return text.replace(DOUBLED_END_TAG, (doubled, tag: string) =>
    text.split(tag).length === source.split(tag).length + 1 ? tag : doubled,
  )
}

function renderingOf({ open, text, parts }: ReplyString, brief: Brief): Rendering {
  const { sentence, question, index } = open
  const { forms, previous, previousSource, examples, note } = question.message
  const translation = previous?.[index]
  const source = previousSource?.[Math.min(index, previousSource.length - 1)]
  const isWhole = question.forms[index]?.sentences.length === 1

  return {
    source: wordingOf(sentence.text, sentence.parts),
    reply: wordingOf(text, parts),
    brief,
    habits: question.uses[0]?.assignment.habits ?? NO_HABITS,
    examples,
    address: question.uses[0]?.assignment.address,
    note,
    update:
      translation && source && isWhole
        ? {
            earlier: { source, translation },
            now: { source: forms[index]?.text ?? '', translation: spelledOut(parts) },
          }
        : undefined,
  }
}

/** The forms of a message that is alone in its request are too much alike to tell. */
function showsShift(forms: readonly OpenSentence[], renderings: readonly Rendering[]): boolean {
  if (forms[0]?.question === forms.at(-1)?.question) return false

  const placeholders = new Set(forms.flatMap(({ sentence }) => sentence.shown.map(({ text }) => text)))
  return isShifted(renderings, [...placeholders])
}

function findRejection({ open, text, parts }: ReplyString, brief: Brief): Rejection | undefined {
  const lostTerm = lostTermIn(text, open, brief)
  const found = checkModelText(text, parts, open.sentence, brief)
  const rejection: Rejection | undefined =
    lostTerm && (!found || found.doubt) ? { code: 'glossary', reason: `"${lostTerm}" must stay untranslated` } : found

  return rejection && { ...rejection, text: spelledOut(parts) }
}

function lostTermIn(text: string, { sentence }: OpenSentence, { glossary }: Brief): string | undefined {
  return glossary?.keptIn(sentence.text).find(({ term }) => !text.includes(term))?.term
}

/** Undefined while a sentence of the form is still open. A form that fails as a whole is asked for whole again. */
function accept({ open, parts }: ReplyString, { sourceLocale, locale }: Brief, checks: readonly Check[]): Answer {
  const { question, index } = open
  const { accepted, uses } = question
  accepted.set(open.sentence, [...parts])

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
