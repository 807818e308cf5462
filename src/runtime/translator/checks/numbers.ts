// Compares numbers by their digits, however a locale writes and groups them.
import type { Doubt, Rendering } from './doubt.js'

const DIGIT = /\p{Nd}/u
const OTHER_DIGIT = /[^\P{Nd}0-9]/gu
/** With its decimals and groups of thousands. */
const NUMBER = /\d+(?:[.,٫٬]\d+|[ '’\u00A0\u202F]\d{3}(?!\d))*/g
/** Grammar turns these into an article, "no", "once" or a dual. */
const SAID_IN_WORDS = new Set(['0', '1', '2'])
const HOUR = /\b(\d{1,2})(?::\d\d)? ?[ap]\.?m\b/gi
/** Chinese, Japanese and Korean count in ten thousands, and the languages of India in lakhs. */
const LARGE_UNIT = /\p{Nd}\s?(?:[百千万萬億亿천만억]|लाख|करोड़|lakh|crore)/u
const NEGATIVE = /(?<=^|[\s(])[-−]\d+/
/** From zero to ten. */
const HAN_NUMERALS = '零一二三四五六七八九十'

export function findChangedNumber({ source, reply }: Rendering): Doubt | undefined {
  if (!DIGIT.test(source.prose)) return undefined

  const unsigned = lostSignIn(source.prose, reply.prose)
  if (unsigned) return changed(unsigned)

  const [wanted, found] = [numbersIn(source.prose.replace(/\b3rd.party/gi, '')), numbersIn(reply.prose)]
  if (wanted.toSorted().join(' ') === found.toSorted().join(' ')) return undefined

  const isRescaled = LARGE_UNIT.test(source.prose) || LARGE_UNIT.test(reply.prose)
  const hours = Array.from(source.prose.matchAll(HOUR), ([, hour]) => Number(hour))
  const isAmong = (number: string, others: readonly string[]): boolean =>
    others.includes(number) ||
    others.some((other) => isSameNumber(number, other, isRescaled)) ||
    hasPiecesAmong(number, others === found ? wanted : found, others)

  const added = found.filter((number) => !isAmong(number, wanted))
  const lost = wanted.find((number) => {
    if (isAmong(number, found))
      return added.length > 0 && timesIn(found, number) > 0 && timesIn(found, number) < timesIn(wanted, number)
    if (hours.includes(Number.parseInt(number, 10))) return !isHourAmong(Number.parseInt(number, 10), found)
    if (number === '00' && hours.length > 0) return false

    const numeral = HAN_NUMERALS[Number(number)]
    const isInWords = SAID_IN_WORDS.has(number) || (numeral !== undefined && reply.prose.includes(numeral))
    return !isInWords || added.length > 0
  })

  return lost ? changed(lost) : undefined
}

function changed(number: string): Doubt {
  return { kind: 'changed-number', reason: `the number ${number} must stay as it is` }
}

/** Right-to-left text may have the sign after the digits. */
function lostSignIn(source: string, reply: string): string | undefined {
  const hasSign = /[-−–‑－]\s?\p{Nd}|\p{Nd}[-−]/u.test(reply)
  return hasSign ? undefined : source.match(NEGATIVE)?.[0]
}

function timesIn(numbers: readonly string[], number: string): number {
  return numbers.filter((own) => own === number).length
}

/** In ASCII digits. */
export function numbersIn(text: string): string[] {
  return DIGIT.test(text) ? (text.replace(OTHER_DIGIT, asciiDigit).match(NUMBER) ?? []) : []
}

/** Unicode keeps each script's digits in a row from zero, and some rows follow one another. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0
  let first = code
  while (DIGIT.test(String.fromCodePoint(first - 1))) first--

  return String((code - first) % 10)
}

function isSameNumber(one: string, other: string, isRescaled: boolean): boolean {
  const significant = (number: string): string => number.replace(/\D/g, '').replace(/^0+|0+$/g, '')
  return isRescaled ? significant(one) === significant(other) : plain(one) === plain(other)
}

/** With no groups, a point for the decimal mark, and no zeros that say nothing. */
function plain(number: string): string {
  const isGrouped = /^[1-9]\d{0,2}(?:\D\d{2,3})*\D\d{3}(?:\D\d{1,2})?$/.test(number)
  const marked = (isGrouped ? number.replace(/\D(?=\d{3}|\d\d\D)/g, '') : number).replace(/\D/g, '.')

  return marked.replace(/^0+(?=\d)/, '').replace(/\.0+$/, '')
}

/**
 * A date, a time or a list may be one number in one language and several in another. `beside` are all the numbers of
 * the text that `number` is from.
 */
function hasPiecesAmong(number: string, beside: readonly string[], others: readonly string[]): boolean {
  const piecesOf = (own: string): number[] => own.split(/\D/).map(Number)
  const isList = (own: string): boolean => !/\D\d{3}$/.test(own) || /\D\d{4}/.test(own)
  const known = beside.flatMap(piecesOf)

  // Only a date has the same pieces in another order, and only an hour gains or loses twelve.
  const isRegrouped = (other: string): boolean =>
    (piecesOf(other).length !== piecesOf(number).length || !/\D/.test(other) || /\d{4}/.test(other)) &&
    piecesOf(other).every((piece) => known.some((own) => own === piece || Math.abs(own - piece) === 12))
  const pieces = others.filter((other) => isList(other) && isRegrouped(other)).flatMap(piecesOf)

  return isList(number) && piecesOf(number).every((piece) => pieces.includes(piece))
}

function isHourAmong(hour: number, numbers: readonly string[]): boolean {
  return numbers.some((number) => Number.parseInt(number, 10) % 12 === hour % 12)
}
