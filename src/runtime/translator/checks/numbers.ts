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

export function findChangedNumber({ source, reply }: Rendering): Doubt | undefined {
  if (!DIGIT.test(source.prose)) return undefined

  const [wanted, found] = [numbersIn(source.prose.replace(/\b3rd.party/gi, '')), numbersIn(reply.prose)]
  if (wanted.toSorted().join(' ') === found.toSorted().join(' ')) return undefined

  const isRescaled = LARGE_UNIT.test(source.prose) || LARGE_UNIT.test(reply.prose)
  const hours = Array.from(source.prose.matchAll(HOUR), ([, hour]) => Number(hour))
  const isAmong = (number: string, others: readonly string[]): boolean =>
    others.includes(number) ||
    others.some((other) => isSameNumber(number, other, isRescaled)) ||
    hasPiecesAmong(number, others)

  const added = found.filter((number) => !isAmong(number, wanted))
  const lost = wanted.find((number) => {
    if (isAmong(number, found))
      return added.length > 0 && timesIn(found, number) > 0 && timesIn(found, number) < timesIn(wanted, number)
    if (hours.includes(Number.parseInt(number, 10))) return !isHourAmong(Number.parseInt(number, 10), found)
    if (number === '00' && hours.length > 0) return false

    return !SAID_IN_WORDS.has(number) || added.length > 0
  })

  return lost ? { kind: 'changed-number', reason: `the number ${lost} must stay as it is` } : undefined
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

/** A date, a time or a list may be one number in one language and several in another. */
function hasPiecesAmong(number: string, others: readonly string[]): boolean {
  const piecesOf = (own: string): number[] => own.split(/\D/).map(Number)
  const isList = (own: string): boolean => !/\D\d{3}$/.test(own) || /\D\d{4}/.test(own)
  const pieces = others.filter(isList).flatMap(piecesOf)

  return isList(number) && piecesOf(number).every((piece) => pieces.includes(piece))
}

function isHourAmong(hour: number, numbers: readonly string[]): boolean {
  return numbers.some((number) => Number.parseInt(number, 10) % 12 === hour % 12)
}
