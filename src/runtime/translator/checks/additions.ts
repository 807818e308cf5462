// Finds what a model has put into a string besides the translation.
import { languageName } from '../../contracts/index.js'
import type { Doubt, Rendering } from './doubt.js'
import { GAP, type Wording } from './wording.js'

/** Each is doubted only where the source has nothing like it. */
const STRAY_CODE = [
  /^\s*(?:\[\s*)?\{\s*["'][^"']+["']\s*:|^\s*\[\s*["']|"\s*[\]}]+\s*$|","|"\w+":\s*["[{]/,
  /\\(?:u[\da-f]{4}|u\{[\da-f]+\}|x[\da-f]{2})/i,
  /\\[nrt]/,
  /\\["'/]/,
  /\\\\/,
  /(?:%[89A-F][\dA-F]){2}/,
  // An escape without its backslash, and a model's own control token.
  /u00[c-f][\da-f]/,
  /<\|\w+\|>/,
  // UTF-8 that was read as Latin-1.
  /Ã[\u00A1-\u00BF]|â€/,
]

const QUOTED_WHOLE = /^(?:["“„”«»「『]+[^"“„”«»「」『』]+["“”«»」』]+|['‘‚].+['’‘])[.。]?$/s
const QUOTE = /["“„”«»「『‘]|^'|\s'/
const DOUBLE_QUOTES = /["“„”«»]/g
/** After a digit, it means inches or seconds. */
const OUTER_QUOTES = [/^["“„«]/, /\D["“”»],?$/]
const ORDINAL = /\d|first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th/i
/** Emphasis, code, brackets, and the marks of a list or a heading. */
const DECORATIONS = [/^(\*\*?|__|`).+\1$/s, /^\[[^\]]+\]$/, /^(?:[-*•]|#+) /]
const ITEM_NUMBER = /^\d{1,2}[.):] /

/** "Translation" and its kin, in the languages that models most often comment in. */
const OF_TRANSLATING =
  /translat|übersetz|tradu[ciktzçț]|vertal|översätt|overs[æe]tt?|tłumacz|přek?lad|preklad|fordít|käänn|çeviri|terjemah|bản dịch|перев[оеі]д|переклад|превод|μετάφρασ|翻訳|訳文|翻译|翻譯|译文|번역|ترجم|תרגום|अनुवाद|แปล(?!ง)/i
/** Several languages have one word for these and for translating. */
const AKIN_TO_TRANSLATING = /locali[sz]|transfer|convert|interpret|remit/i
/** Their translation may well start with "Okay," or "Error:". */
const AGREEMENT = /^(?:ok|al+ ?right|got it|fine|good|great|yes|yeah|sure|understood|agreed)/i
const FAILURE = /error|fail|unable|invalid|\bcannot|\b(?:can|could)(?: not|n?['’]t)/i
/** What sets a remark apart from the text that it is about. */
const SEPARATOR = /[:：(（[\n]|\s[-–—]\s/g
const CHATTER =
  /^(?:sure|certainly|of course)[,!.]|^here(?: is| are| you go|['’]s)\b|[(\n[]\s*(?:note|literally|lit\.)[:\s]|\b(?:let me know|hope this helps)\b/i
const INTRODUCTION = /^([^:：\uFFFC]{2,60})[:：]\s*(\S.*)$/s
const ARROW = /->|=>|→|\s=\s/

export function findStrayCode({ source, reply }: Rendering): Doubt | undefined {
  if (!/[\\"[\]{}%|Ãâ]|u00/.test(reply.prose)) return undefined

  const isStray = STRAY_CODE.some((pattern) => pattern.test(reply.prose) && !pattern.test(source.text))
  const closesNothing = /^[^[{]*[\]}],?$/.test(reply.prose) && !/[\]}]/.test(source.prose)

  return isStray || closesNothing
    ? { kind: 'stray-code', reason: 'it holds JSON or escapes; give plain text' }
    : undefined
}

export function findAddedQuotes({ source, reply }: Rendering): Doubt | undefined {
  const isQuoted = (QUOTED_WHOLE.test(reply.text) && !QUOTE.test(source.text)) || hasOuterQuotes(source, reply)
  const isNumbered = ITEM_NUMBER.test(reply.text) && !ORDINAL.test(source.text)
  const isDecorated = DECORATIONS.some((pattern) => pattern.test(reply.text)) && /^[\p{L}\p{N}]/u.test(source.text)

  return isQuoted || isNumbered || (isDecorated && !/[*_`[]/.test(source.text))
    ? { kind: 'added-quotes', reason: 'it is in quotes or marks that the source does not have' }
    : undefined
}

/** Whether one mark at an end has no partner, or a pair stands around a text with quotations of its own. */
function hasOuterQuotes(source: Wording, reply: Wording): boolean {
  const ends = OUTER_QUOTES.filter((pattern) => pattern.test(reply.prose)).length
  if (ends === 0 || OUTER_QUOTES.some((pattern) => pattern.test(source.prose))) return false

  const [wanted = 0, found = 0] = [source, reply].map(({ prose }) => prose.match(DOUBLE_QUOTES)?.length ?? 0)
  return wanted === 0 ? found === 1 : ends === 2 && found === wanted + 2
}

export function findCommentary(rendering: Rendering): Doubt | undefined {
  return hasRemark(rendering) || isOverlong(rendering)
    ? { kind: 'commentary', reason: 'it says more than the source; give the translation alone' }
    : undefined
}

function hasRemark(rendering: Rendering): boolean {
  const { source, reply, brief } = rendering
  const isAdded = (pattern: RegExp): boolean => pattern.test(reply.prose) && !pattern.test(source.prose)
  const isChatter = isAdded(CHATTER) || (/^okay[,!.] /i.test(reply.prose) && !AGREEMENT.test(source.prose))
  if (isChatter && !brief.locale.startsWith('en')) return true
  if (isAdded(ARROW) && reply.prose.startsWith(source.prose)) return true

  const [own = 0, separators = 0] = [source, reply].map(({ prose }) => prose.match(SEPARATOR)?.length ?? 0)
  const hasRoom = hasRoomForMore(rendering)
  if (separators <= own && !hasRoom) return false

  if (isAdded(OF_TRANSLATING) && !AKIN_TO_TRANSLATING.test(source.prose)) return true
  if (hasRoom && repeatsSource(rendering)) return true
  return separators > own && isIntroduced(rendering)
}

function hasRoomForMore({ source, reply }: Rendering): boolean {
  return reply.prose.length > 1.6 * source.size + 8
}

/** People do give a name or a term in both languages, but not a phrase. */
function repeatsSource({ source, reply }: Rendering): boolean {
  return /^\p{Lu}\p{Ll}*(?: \p{Ll}+){2}/u.test(source.prose) && reply.prose.includes(source.prose)
}

/** Whether words before a colon name the language, or come on top of a whole translation. */
function isIntroduced(rendering: Rendering): boolean {
  const { source, reply, brief } = rendering
  const [, introduction, rest] = INTRODUCTION.exec(reply.prose) ?? []
  if (!introduction || !rest || /[:：]/.test(source.prose)) return false

  const label = introduction.trim().toLowerCase()
  const fields = ['output', 'answer', 'text'].filter((field) => !source.words.includes(field))
  const names = [languageName(brief.locale), brief.locale, source.prose, ...fields]
  if (names.some((name) => name?.toLowerCase() === label)) return true

  const words = rest.replaceAll(GAP, '').trim()
  return words !== '' && rest.length >= source.size && hasRoomForMore(rendering) && !FAILURE.test(source.prose)
}

/** The letters of the reply count as one each, so that no script makes it look longer than it is. */
function isOverlong({ source, reply }: Rendering): boolean {
  return reply.prose.length > 2.2 * source.size + 36
}
