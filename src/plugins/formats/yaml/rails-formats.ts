// Rails's formats of dates and numbers, as another locale writes them. They come from CLDR, through `Intl`.
import { languageTag } from '../../../runtime/contracts/index.js'

type Field = 'year' | 'month' | 'day' | 'weekday' | 'hour' | 'minute' | 'second' | 'dayPeriod'

const DIRECTIVE = /%[-_0^]?[A-Za-z%]/g
const FIELDS: Record<string, [Field, string?]> = {
  Y: ['year', 'numeric'],
  y: ['year', '2-digit'],
  m: ['month', '2-digit'],
  b: ['month', 'short'],
  B: ['month', 'long'],
  d: ['day', '2-digit'],
  e: ['day', 'numeric'],
  a: ['weekday', 'short'],
  A: ['weekday', 'long'],
  H: ['hour', '2-digit'],
  k: ['hour', 'numeric'],
  I: ['hour', '2-digit'],
  l: ['hour', 'numeric'],
  M: ['minute', '2-digit'],
  S: ['second', '2-digit'],
  p: ['dayPeriod'],
  P: ['dayPeriod'],
}
/** Such a format is the same in every language, and programs may read it. */
const ISO_DATE = /%Y-%m/
/** Rails has only the Gregorian calendar and Latin digits. */
const AS_IN_RAILS = { calendar: 'gregory', numberingSystem: 'latn', timeZone: 'UTC' }

/** Whether a format has no words, which only a translator could change. */
export function isOnlyPattern(text: string): boolean {
  return !/\p{L}/u.test(text.replace(DIRECTIVE, ''))
}

/** The same fields, in the locale's order and punctuation. Any format with another directive stays as it is. */
export function dateFormatIn(locale: string, source: string): string {
  const directives = new Map<string, string>()
  const options: Record<string, string | undefined> = { ...AS_IN_RAILS }

  for (const directive of source.match(DIRECTIVE) ?? []) {
    const [field, style] = FIELDS[directive.slice(-1)] ?? []
    if (!field || directives.has(field)) return source

    directives.set(field, directive)
    options[field] = style
  }

  const [tag] = Intl.DateTimeFormat.supportedLocalesOf(languageTag(locale))
  if (!tag || directives.size < 2 || ISO_DATE.test(source)) return source

  const parts = new Intl.DateTimeFormat(tag, options).formatToParts(0)
  const hasPeriod = parts.some(({ type }) => type === 'dayPeriod')

  const pieces = parts.map(({ type, value }) => {
    const directive = directives.get(type) ?? ''
    if (type === 'dayPeriod') return directive || '%p'
    if (type === 'hour') return /[Il]/.test(directive) === hasPeriod ? directive : hasPeriod ? '%I' : '%H'
    // Japanese and Chinese have a number where other languages have a month's name.
    if (type === 'month' && /^\d+$/.test(value) && /[bB]/.test(directive)) return value.length > 1 ? '%m' : '%-m'

    return directive || value
  })
  return pieces.join('')
}

/** For an entry of one of the `format` maps under `number`. */
export function numberSettingIn(locale: string, source: string, key: string, isCurrency: boolean): string {
  const [tag] = Intl.NumberFormat.supportedLocalesOf(languageTag(locale))
  if (!tag) return source

  const style = isCurrency ? ({ style: 'currency', currency: 'EUR' } as const) : {}
  const parts = new Intl.NumberFormat(tag, { numberingSystem: 'latn', ...style }).formatToParts(1_234_567.5)
  const part = (wanted: string): string => parts.find(({ type }) => type === wanted)?.value ?? source

  if (key === 'separator') return part('decimal')
  if (key === 'delimiter') return part('group')
  if (key !== 'format' || !isCurrency || !/^(%u ?%n|%n ?%u)$/.test(source)) return source

  const pieces = parts.map(({ type, value }) => (type === 'literal' ? value : type === 'currency' ? '%u' : '%n'))
  return pieces.join('').replace(/(%n)+/, '%n')
}
