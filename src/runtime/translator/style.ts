// The typography that a locale's translators agree on. Where they differ, or have written too little, there is none.
import { groupBy } from '../core/collections.js'
import { GAP, replaceCode } from './checks/wording.js'
import type { Example } from './work.js'

export interface Style {
  /** The opening and the closing mark, with any space inside them. */
  quotes?: [string, string]
  /** What they end on where the source ends on each of `…` and `...`. */
  ellipses: Record<string, string | undefined>
  spaceBeforeColon?: string
  /** Before `?`, `!` and `;`. */
  spaceBeforeMark?: string
  /** Those of `.!?:` that are written in their full-width form. */
  wideMarks: string[]
  /** Where they do not follow the source. */
  addsStops: boolean
  dropsStops: boolean
  dropsCapitals: boolean
}

const FEWEST_USES = 2
const LEAST_SHARE = 0.75

const QUOTATION = /(["“„”«»「])([ \u00A0\u202F]?)[^"“„”«»「」\n]+(["“”«»」])/g
const ELLIPSIS = /(?:…{1,2}|\.\.\.)$/
const STOP = /[^.][.。।۔։።]$/

export function styleOf(samples: readonly Example[]): Style {
  const texts = samples.map(({ translation }) => replaceCode(translation, () => GAP))
  const usual = (pattern: RegExp): string | undefined => usualOf(texts.flatMap((text) => text.match(pattern) ?? []))
  const isUsual = (inSource: RegExp, test: (translation: string) => boolean): boolean =>
    usualOf(samples.filter(({ source }) => inSource.test(source)).map(({ translation }) => test(translation))) === true

  const ellipsisFor = (own: string): string | undefined =>
    usualOf(samples.flatMap(({ source, translation }) => (source.endsWith(own) && translation.match(ELLIPSIS)) || []))
  const isWide = (narrow: string, wide: string): boolean =>
    usual(new RegExp(`(?<=[\u3040-\u9FFF])[${narrow}${wide}](?!\\.)`, 'g')) === wide

  return {
    quotes: quotesIn(texts),
    ellipses: { '…': ellipsisFor('…'), '...': ellipsisFor('...') },
    spaceBeforeColon: spaceBefore(texts, /[^\s:]([ \u00A0\u202F]?):(?=\s|$)/g),
    spaceBeforeMark: spaceBefore(texts, /[^\s?!]([ \u00A0\u202F]?)[?!](?=\s|$)/g),
    wideMarks: ['.。', '!！', '?？', ':：'].flatMap(([narrow = '', wide = '']) => (isWide(narrow, wide) ? narrow : [])),
    addsStops: isUsual(/ \S+ \S+ \S*\w$/, (text) => STOP.test(text)),
    dropsStops: isUsual(/ [a-z]{3,}\.$/, (text) => /[\p{L}\p{M}]$/u.test(text)),
    dropsCapitals: isUsual(/^[A-Z][a-z]/, (text) => /^\p{Ll}/u.test(text)),
  }
}

function usualOf<Use>(uses: readonly Use[]): Use | undefined {
  const groups = [...groupBy(uses, (use) => use).values()]
  return groups.find(({ length }) => length >= FEWEST_USES && length >= LEAST_SHARE * uses.length)?.[0]
}

/** Straight quotes are what a keyboard gives, so they are no reason to undo a model's curly ones. */
function quotesIn(texts: readonly string[]): Style['quotes'] {
  const found = texts.flatMap((text) => [...text.matchAll(QUOTATION)])
  const [open, close] = usualOf(found.map(([, opening, , closing]) => `${opening}${closing}`)) ?? ''
  if (!open || !close || open === '"' || close === '"') return undefined

  const space = usualSpace(found.flatMap(([, opening, inside = '']) => (opening === open ? inside : [])))
  return space === undefined ? undefined : [open + space, space + close]
}

function spaceBefore(texts: readonly string[], pattern: RegExp): string | undefined {
  return usualSpace(texts.flatMap((text) => Array.from(text.matchAll(pattern), ([, space = '']) => space)))
}

/** People who agree on a space often mix its kinds. The commonest kind wins. */
function usualSpace(spaces: readonly string[]): string | undefined {
  const isSpaced = usualOf(spaces.map(Boolean))
  if (!isSpaced) return isSpaced === undefined ? undefined : ''

  const kinds = [...groupBy(spaces.filter(Boolean), (space) => space).values()]
  return kinds.sort((a, b) => b.length - a.length)[0]?.[0]
}
