// Gives a reply the capitals and final punctuation of its source, and the typography of the project's own translations.
// Each rule leaves the text alone unless it is sure.
import { languageOf, languageTag } from '../contracts/index.js'
import type { Rendering } from './checks/doubt.js'
import { scriptOf } from './checks/script.js'
import { GAP, replaceCode } from './checks/wording.js'
import type { SentencePart } from './messages/sentence.js'
import { type Style, styleOf } from './style.js'

type Rule = (prose: string, rendering: Rendering, style: () => Style) => string

/** Text with one of these may be code, a path or a format that no check has recognised. */
const CODE_SIGN = /[=<>{}\\|_$#@~^]|%\w|\w\/\w+[/.]\w|(?:^|\s)--?\w|\w\("|\["|": ?"|\]\(/
/** Labels that English shortens with no stop, and other languages with one. */
const SHORTENED = /\b(?:amt|approx|avg|config|dept|desc|est|max|min|misc|num|qty|temp)$/i
const DENSE_LETTER = String.raw`[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]`
const ENDS_DENSE = new RegExp(`${DENSE_LETTER}$`, 'u')
const NARROW_MARK = new RegExp(`(?<=${DENSE_LETTER})([.!?:])(?: (?=${DENSE_LETTER})|$)`, 'gu')
const WIDE_MARKS: Record<string, string> = { '.': '。', '!': '！', '?': '？', ':': '：' }
/** The scripts that end a sentence with a plain full stop. */
const USES_FULL_STOP = /[\p{sc=Latn}\p{sc=Cyrl}\p{sc=Grek}\p{sc=Hebr}\p{sc=Hang}]$/u
/** Most languages write these small, and programs put them inside dates. */
const CALENDAR_NAME =
  /^(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?|Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Oct(?:ober)?|(?:Sept?|Nov|Dec)(?:ember)?|Mo|Tu|We|Th|Fr|Sa|Su)\.?$/
const QUOTATION =
  /(?<![\p{sc=Latn}\p{sc=Hebr}\d"])(?:"([^"\n]+)"|“([^“”\n]+)”|„([^„“”\n]+)[“”]|«([^«»\n]+)»)(?![\d"])/gu
const SPACED_MARK = /(?<=[\p{L})»\uFFFC])([ \u00A0\u202F]?)([?!:](?=[?!]*(?:\s|$))|;(?= ))/gu

const RULES: Rule[] = [
  withCapitals,
  withoutAddedStop,
  withFinalMark,
  withEllipsis,
  withQuotes,
  withSpaces,
  withWideMarks,
]

export function speaksOfTypography(instructions = ''): boolean {
  return /punctuat|full.stop|\bperiods?\b|capital|(?:lower|upper).?case|ellips|\bquot|guillemet|\bcolon/i.test(
    instructions,
  )
}

export function withTypography(parts: readonly SentencePart[], rendering: Rendering): readonly SentencePart[] {
  const { source, reply, habits } = rendering
  if (reply.text.includes(GAP) || reply.text === source.text || CODE_SIGN.test(reply.prose)) return parts

  const style = (): Style => habits.learn(styleOf)
  const prose = RULES.reduce((text, rule) => rule(text, rendering, style), reply.prose)
  return prose === reply.prose ? parts : withProse(parts, prose)
}

/** Puts the placeholders, the code and the margins back around prose that has as many gaps as before. */
function withProse(parts: readonly SentencePart[], prose: string): SentencePart[] {
  const placeholders = parts.filter((part) => typeof part !== 'string')
  const joined = parts.map((part) => (typeof part === 'string' ? part : GAP)).join('')

  // Code may hold placeholders, so it is put back first.
  const fillings: string[] = []
  const marked = replaceCode(joined, (code) => `\0${fillings.push(code) - 1}\0`)
  const gaps = Array.from(marked.matchAll(/\0(\d+)\0|\uFFFC/g), ([, index]) => fillings[Number(index)] ?? GAP)
  const text = joined.replace(joined.trim(), () => prose.replaceAll(GAP, () => gaps.shift() ?? ''))

  return text.split(GAP).flatMap((piece, index) => [piece, placeholders[index] ?? ''].filter((part) => part !== ''))
}

/** A capital is never taken away, since the word may be a name or a German noun. */
function withCapitals(prose: string, { source, reply, brief }: Rendering, style: () => Style): string {
  if (scriptOf(brief.locale) === 'Geor') return prose

  const language = languageOf(brief.locale)
  const upper = (text: string): string => text.toLocaleUpperCase(languageTag(brief.locale))

  const isShouted =
    !/\p{Ll}/u.test(source.prose) &&
    /\p{Lu}{5}/u.test(source.prose) &&
    !reply.words.some((own) => source.words.includes(own))
  if (isShouted && source.words.length > 1 && /\p{Ll}/u.test(prose)) return upper(prose)

  const [, opening = '', word] = /^([¿¡]?)(\p{Ll}+)(?=[\s,!?:'’]|\.?$)/u.exec(prose) ?? []
  if (!word || !/^(?:\p{Lu}|A |I[ '’])\p{Ll}/u.test(source.prose) || style().dropsCapitals) return prose
  // A name such as "npm" may have moved to the front.
  const isName = source.words.includes(word, scriptOf(brief.locale) === 'Latn' ? 1 : 0)
  // A capital would make another unit of "ms" or "m".
  const isSymbol = prose.length <= 3 && source.prose.length >= 2 * prose.length
  if (isName || isSymbol || CALENDAR_NAME.test(source.prose)) return prose

  const first = word.slice(0, language === 'nl' && word.startsWith('ij') ? 2 : 1)
  // Greek drops its accents only where a whole word is in capitals.
  const capital = language === 'el' ? first.toUpperCase() : upper(first)

  return capital.length === first.length ? opening + capital + prose.slice(opening.length + first.length) : prose
}

function withoutAddedStop(prose: string, { source }: Rendering, style: () => Style): string {
  if (!/[.。]$/.test(prose) || !/[\p{L}\d]$/u.test(source.prose) || /[.!?。] /.test(source.prose)) return prose

  if (prose.endsWith('.') && (SHORTENED.test(source.prose) || /\p{L}\. \S+$/u.test(prose))) return prose

  // The stop after a short word may be an abbreviation's.
  const shortest = source.words.length > 3 ? 5 : 7
  const word = /[\p{L}\p{M}]*(?=.$)/u.exec(prose.slice(-20))?.[0] ?? ''
  const isStop = prose.endsWith('。') || word.length >= shortest || /^.{3,}[aeiouáéíóúаеиоуыья]$/u.test(word)

  return isStop && !style().addsStops ? prose.slice(0, -1) : prose
}

function withFinalMark(prose: string, { source }: Rendering, style: () => Style): string {
  const mark = /(?:\.\.\.|[….:])$/.exec(source.prose.slice(-3))?.[0]
  if (!mark || !/[\p{L}\p{M}]$/u.test(prose.slice(-2))) return prose

  const isDense = ENDS_DENSE.test(prose.slice(-2))
  // Another word order may have put the colon inside.
  if (mark === ':') return /[:：]/.test(prose) ? prose : prose + (isDense ? '：' : ':')
  if (mark !== '.') return /…|\.\.\./.test(prose) ? prose : prose + mark

  const isSentence = source.words.length > 1 && /(?:^|\s)\p{Ll}{4,}\.$/u.test(source.prose.slice(-30))
  const stopsIn = (text: string): number => text.match(/\. |\.$|。/g)?.length ?? 0
  if (!isSentence || stopsIn(prose) >= stopsIn(source.prose) || style().dropsStops) return prose

  return isDense ? `${prose}。` : USES_FULL_STOP.test(prose.slice(-2)) ? `${prose}.` : prose
}

function withEllipsis(prose: string, { source }: Rendering, style: () => Style): string {
  const own = ['…', '...'].find((mark) => source.prose.endsWith(mark))
  if (!own) return prose

  // Chinese and Japanese have an ellipsis of their own.
  const ellipsis = style().ellipses[own] ?? (/[\u3040-\u9FFF]…+$/.test(prose) ? undefined : own)
  return ellipsis ? prose.replace(/(?<![.…])(?:…{1,2}|\.\.\.)$/, ellipsis) : prose
}

function withQuotes(prose: string, { source }: Rendering, style: () => Style): string {
  const marks = prose.match(/["“”„«»]/g)?.length
  // A text about quotation marks shows the ones to type.
  const quotes = marks && !/\bquot(?:e|ation)/i.test(source.prose) && style().quotes
  // Every mark must belong to a plain pair, which those of nested quotations and inches do not.
  if (!quotes || prose.match(QUOTATION)?.length !== marks / 2) return prose

  return prose.replace(QUOTATION, (whole) => {
    const inner = whole.slice(1, -1)
    const isPlain = !/["“”„«»]/.test(inner) && (whole.startsWith('«') || inner === inner.trim())
    return isPlain ? quotes[0] + inner.trim() + quotes[1] : whole
  })
}

/** As French has before `?`, `!`, `;` and `:`. */
function withSpaces(prose: string, { source }: Rendering, style: () => Style): string {
  if (!/[?!;:]/.test(prose)) return prose

  return prose.replace(SPACED_MARK, (whole, space: string, mark: string, at: number) => {
    const wanted = mark === ':' ? style().spaceBeforeColon : style().spaceBeforeMark
    return wanted && (space || !isLiteral(prose, at, source.prose)) ? wanted + mark : whole
  })
}

/** Whether the mark at this place came over from the source with its word, as in "Yahoo! Mail", "C:" or "tag:". */
function isLiteral(prose: string, at: number, source: string): boolean {
  const [word] = /[\p{L}-]+.$/u.exec(prose.slice(Math.max(0, at - 40), at + 1)) ?? []
  const [next] = /^ [\p{L}\d]+/u.exec(prose.slice(at + 1)) ?? []
  if (!word || !next || !source.includes(word)) return false

  return /^\p{Ll}|^..$/u.test(word) || source.includes(word + next)
}

function withWideMarks(prose: string, _: Rendering, style: () => Style): string {
  if (!/[\u3040-\u9FFF][.!?:]/.test(prose)) return prose

  return prose.replace(NARROW_MARK, (whole, mark: string) =>
    style().wideMarks.includes(mark) ? (WIDE_MARKS[mark] ?? whole) : whole,
  )
}
