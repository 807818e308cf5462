import {
  type Branch,
  type Choice,
  type Fault,
  joinText,
  languageTag,
  type MessageContext,
  type MessagePart,
  type ParsedMessage,
} from '../../../runtime/contracts/index.js'
import { messageOf, scan, syntaxError, variable, warning } from '../shared/parts.js'
import { numbersOf, WHOLE_NUMBERS } from '../shared/plurals.js'

/** Stands for the number inside a plural. */
export const COUNT = '??'
export const CATEGORIES = ['zero', 'one', 'two', 'few', 'many', 'other']

const BRACES = /\{((?:[^{}]|\{[^{}]{0,2000}\}){0,2000})\}/g
const SWITCH = /^([^|{}]*)\|\s*\{([^{}]*)\}\s*$/
const CATEGORIES_BY_LENGTH = [[], ['other'], ['one', 'other'], ['zero', 'one', 'other']]
/** Each choice multiplies the sentences. Past both of these limits, its word is translated where it stands. */
const MOST_CHOICES = 3
const MOST_SENTENCES = 64
const FIRST_LETTERS = /^[\p{L}\p{M}]*/u
const LAST_LETTERS = /(?<![\p{L}\p{M}])[\p{L}\p{M}]*$/u

/** A plural or a switch where it stands, with a text for each category or case. */
interface Group {
  kind: 'group'
  type: Choice['type']
  argument: string
  texts: Map<string, string>
  spelling: string
}

type Piece = MessagePart | Group
type Form = Omit<Branch, 'parts'>

const isGroup = (piece: Piece): piece is Group => typeof piece !== 'string' && piece.kind === 'group'
const idOf = ({ type, argument }: Group): string => `${type} ${argument}`
const nameIn = (argument: string): string => argument.replace(/[?:|].*/s, '').trim()

export function parseMessage(text: string, { locale, source }: MessageContext): ParsedMessage {
  const pieces = piecesOf(text)
  const groups = pieces.filter(isGroup)
  const byId = new Map<string, Group[]>()
  for (const group of groups) {
    const own = byId.get(idOf(group)) ?? []
    own.push(group)
    byId.set(idOf(group), own)
  }

  const sentences = [...byId.values()].reduce((count, own) => count * Math.max(2, formsOf(own, locale).length), 1)
  const isWhole = byId.size <= MOST_CHOICES || sentences <= MOST_SENTENCES
  const faults = groups.flatMap((group) => faultIn(group, text === source ? undefined : locale) ?? [])

  return { parts: isWhole ? expand(pieces, [...byId.keys()].sort(), locale) : expandInPlace(pieces, locale), faults }
}

function piecesOf(text: string): Piece[] {
  const split = text.split(BRACES)
  // A plural that names no argument takes the one before it, or else the first.
  let last = nameIn(split.find((own, index) => index % 2 === 1 && !own.startsWith('{')) ?? '') || '0'

  return split.map((content, index): Piece => {
    const spelling = `{${content}}`
    if (index % 2 === 0) return content
    if (content.startsWith('{')) return pluralOf(spelling, last)

    last = nameIn(content) || last
    const cases = SWITCH.exec(content)?.[2]
    if (cases !== undefined) return { kind: 'group', type: 'select', argument: last, texts: casesOf(cases), spelling }

    // Only the base locale gives types. The generated `Translation` type refuses them in any other.
    return variable(spelling.replace(/^([^:|]*):[^|}]*/, '$1'), last)
  })
}

function pluralOf(spelling: string, last: string): Group {
  const [first = '', second] = spelling.slice(2, -2).split(':')
  const forms = (second || first).split('|')
  const categories = CATEGORIES_BY_LENGTH[forms.length] ?? CATEGORIES
  const texts = new Map(forms.map((form, index) => [categories[index] ?? '', form.trim()]))

  return { kind: 'group', type: 'plural', argument: second ? first.trim() : last, texts, spelling }
}

/** A comma belongs to the text unless a case follows it. */
function casesOf(text: string): Map<string, string> {
  return new Map(
    text.split(/,(?=[^,:]*:[^,:]*(?:,|$))/).map((own) => {
      const colon = own.indexOf(':')
      return [own.slice(0, Math.max(colon, 0)).trim(), own.slice(colon + 1).trim()]
    }),
  )
}

/** `locale` is undefined for a source, whose forms are those of another language. */
function faultIn({ type, texts, spelling }: Group, locale: string | undefined): Fault | undefined {
  if (type === 'select') {
    const isBroken = texts.has('') || [...texts.values()].some((text) => text.includes(':'))
    return isBroken ? syntaxError(`each case of ${spelling} needs exactly one colon`) : undefined
  }

  if (!spelling.endsWith('}}')) return syntaxError(`it has ${spelling}, which is not closed as a plural`)
  if (/:.*:|\|.*:/s.test(spelling)) return syntaxError(`it has a colon in a form of ${spelling}`)
  if (!texts.get('one') && !texts.get('other')) return syntaxError(`${spelling} has no form for one or for other`)

  const needsTwo = locale !== undefined && numbersByCategory(locale).has('two')
  const isMiscounted = !texts.has('other') || texts.has('') || (needsTwo && !texts.has('two'))
  return isMiscounted ? warning('plural-forms', `${spelling} needs six forms: ${CATEGORIES.join('|')}`) : undefined
}

/** Makes one choice for each of `ids`, with the whole message in every branch. */
function expand(pieces: readonly Piece[], [id, ...rest]: readonly string[], locale: string): MessagePart[] {
  const groups = pieces.filter(isGroup).filter((group) => idOf(group) === id)
  const [first] = groups
  if (!first) return joinText(pieces as readonly MessagePart[])

  const branches = formsOf(groups, locale).map((form) => {
    const filled = pieces.flatMap((piece) => (isGroup(piece) && idOf(piece) === id ? partsFor(piece, form.key) : piece))
    return { ...form, parts: expand(filled, rest, locale) }
  })
  return [{ kind: 'choice', type: first.type, variable: first.argument, branches }]
}

/** Makes a choice of each group, with the word that it is part of. Texts and braces alternate in `pieces`. */
function expandInPlace(pieces: readonly Piece[], locale: string): MessagePart[] {
  const rest = [...pieces]
  const take = (index: number, letters: RegExp): string => {
    const text = rest[index] as string
    rest[index] = text.replace(letters, '')
    return letters.exec(text)?.[0] ?? ''
  }

  const choices = pieces.map((piece, at) =>
    isGroup(piece)
      ? expand([take(at - 1, LAST_LETTERS), piece, take(at + 1, FIRST_LETTERS)], [idOf(piece)], locale)
      : undefined,
  )
  return joinText(rest.flatMap((piece, at) => choices[at] ?? (piece as MessagePart)))
}

function formsOf(groups: readonly Group[], locale: string): Form[] {
  return groups[0]?.type === 'select' ? switchForms(groups) : pluralForms(groups, locale)
}

function switchForms(groups: readonly Group[]): Form[] {
  return [...new Set(groups.flatMap(({ texts }) => [...texts.keys()]))].map((key) => ({ key }))
}

function pluralForms(groups: readonly Group[], locale: string): Form[] {
  const numbers = numbersByCategory(locale)
  const hasOwnZero = !numbers.has('zero') && groups.some(({ texts }) => texts.get('zero'))
  if (numbers.size === 1 && !hasOwnZero) return [{ key: '' }]

  const forms = [...numbers].map(([key, own]) => ({ key, ...numbersOf(hasOwnZero ? own.filter(Boolean) : own) }))
  return hasOwnZero ? [{ key: 'zero', ...numbersOf([0]) }, ...forms] : forms
}

function partsFor({ type, argument, texts }: Group, key: string): readonly Piece[] {
  if (type === 'select') return [texts.get(key) ?? texts.get('*') ?? '']

  const text = (key === 'one' ? (texts.get(key) ?? '') : texts.get(key) || texts.get('other')) ?? ''
  return messageOf(scan(text, /\?\?/g, () => variable(COUNT, argument, { counts: true }))).parts
}

const numbersByLocale = new Map<string, Map<string, number[]>>()

/** The categories that whole numbers take, and `other`, which the library falls back on. */
function numbersByCategory(locale: string): Map<string, number[]> {
  let numbers = numbersByLocale.get(locale)

  if (!numbers) {
    const rules = new Intl.PluralRules(languageTag(locale))
    const all = CATEGORIES.map((name) => [name, WHOLE_NUMBERS.filter((n) => rules.select(n) === name)] as const)
    numbers = new Map(all.filter(([name, own]) => own.length > 0 || name === 'other'))
    numbersByLocale.set(locale, numbers)
  }
  return numbers
}
