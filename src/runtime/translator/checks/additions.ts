// Finds what a model has put into a string besides the translation.
import { languageName } from '../../contracts/index.js'
import type { Doubt, Rendering } from './doubt.js'
import { GAP } from './wording.js'

/** Each is doubted only where the source has nothing like it. */
const STRAY_CODE = [
  /^\s*(?:\[\s*)?\{\s*["'][^"']+["']\s*:|^\s*\[\s*["']|"\s*[\]}]+\s*$|","|"\w+":\s*["[{]/,
  /\\(?:u[\da-f]{4}|u\{[\da-f]+\}|x[\da-f]{2})/i,
  /\\[nrt]/,
  /\\["'/]/,
  /\\\\/,
  /(?:%[89A-F][\dA-F]){2}/,
  // UTF-8 that was read as Latin-1.
  /Ã[\u00A1-\u00BF]|â€/,
]

const QUOTED_WHOLE = /^(?:["“„”«»「『][^"“„”«»「」『』]+["“”«»」』]|['‘‚].+['’‘])[.。]?$/s
const QUOTE = /["“„”«»「『‘]|^'|\s'/
/** Emphasis, code, brackets, and the marks of a list or a heading. */
const DECORATIONS = [/^(\*\*?|__|`).+\1$/s, /^\[[^\]]+\]$/, /^(?:[-*•]|#+) /]
const ITEM_NUMBER = /^\d{1,2}[.):] /

/** "Translation" and its kin, in the languages that models most often comment in. */
const OF_TRANSLATING =
  /translat|übersetz|tradu[ciktzçț]|vertal|översätt|overs[æe]tt?|tłumacz|přek?lad|preklad|fordít|käänn|çeviri|terjemah|bản dịch|перев[оеі]д|переклад|превод|μετάφρασ|翻訳|訳文|翻译|翻譯|译文|번역|ترجم|תרגום|अनुवाद|แปล/i
/** What sets a remark apart from the text that it is about. */
const SEPARATOR = /[:：(（[\n]|\s[-–—]\s/g
const CHATTER =
  /^(?:sure|certainly|of course|okay)[,!.]|^here(?: is| are| you go|['’]s)\b|[(\n[]\s*(?:note|literally|lit\.)[:\s]|\b(?:let me know|hope this helps)\b/i
const INTRODUCTION = /^([^:：\uFFFC]{2,60})[:：]\s*(\S.*)$/s
const ARROW = /->|=>|→|\s=\s/

export function findStrayCode({ source, reply }: Rendering): Doubt | undefined {
  if (!/[\\"[{%Ãâ]/.test(reply.prose)) return undefined

  const isStray = STRAY_CODE.some((pattern) => pattern.test(reply.prose) && !pattern.test(source.text))
  return isStray ? { kind: 'stray-code', reason: 'it holds JSON or escapes; give plain text' } : undefined
}

export function findAddedQuotes({ source, reply }: Rendering): Doubt | undefined {
  const isQuoted = QUOTED_WHOLE.test(reply.text) && !QUOTE.test(source.text)
  const isNumbered = ITEM_NUMBER.test(reply.text) && !/\d|first|second|third/i.test(source.text)
  const isDecorated = DECORATIONS.some((pattern) => pattern.test(reply.text)) && /^[\p{L}\p{N}]/u.test(source.text)

  return isQuoted || isNumbered || (isDecorated && !/[*_`[]/.test(source.text))
    ? { kind: 'added-quotes', reason: 'it is in quotes or marks that the source does not have' }
    : undefined
}

export function findCommentary(rendering: Rendering): Doubt | undefined {
  return hasRemark(rendering) || isOverlong(rendering)
    ? { kind: 'commentary', reason: 'it says more than the source; give the translation alone' }
    : undefined
}

function hasRemark(rendering: Rendering): boolean {
  const { source, reply, brief } = rendering
  const isAdded = (pattern: RegExp): boolean => pattern.test(reply.prose) && !pattern.test(source.prose)
  if (isAdded(CHATTER) && !brief.locale.startsWith('en')) return true
  if (isAdded(ARROW) && reply.prose.startsWith(source.prose)) return true

  const separators = reply.prose.match(SEPARATOR)?.length ?? 0
  if (separators === 0 || separators <= (source.prose.match(SEPARATOR)?.length ?? 0)) return false
  return isAdded(OF_TRANSLATING) || isIntroduced(rendering)
}

/** Whether words before a colon name the language, or come on top of a whole translation. */
function isIntroduced({ source, reply, brief }: Rendering): boolean {
  const [, introduction, rest] = INTRODUCTION.exec(reply.prose) ?? []
  if (!introduction || !rest || /[:：]/.test(source.prose)) return false

  const label = introduction.trim().toLowerCase()
  const names = [languageName(brief.locale), brief.locale, source.prose, 'output', 'answer', 'text']
  if (names.some((name) => name?.toLowerCase() === label)) return true

  const words = rest.replaceAll(GAP, '').trim()
  return words !== '' && rest.length >= source.size && reply.prose.length > 1.6 * source.size + 8
}

/** The letters of the reply count as one each, so that no script makes it look longer than it is. */
function isOverlong({ source, reply }: Rendering): boolean {
  return reply.prose.length > 2.2 * source.size + 36
}
