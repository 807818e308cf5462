// Generated sentences, and a model that translates them rightly but awkwardly. Neither knows any syntax.
import escapeStringRegexp from 'escape-string-regexp'
import fc from 'fast-check'
import type { Item } from '../support/simulator.js'

export const COUNTS = [0, 1, 2, 5, 21]
export const VALUES = { name: 'Zoë', place: 'Dock 9' }

/** A part of a sentence that each syntax spells in its own way. `open` and `close` surround a marked-up word. */
export type Slot = 'name' | 'place' | 'count' | 'open' | 'close'
export type Piece = string | { slot: Slot }

export type Wording = 'zero' | 'one' | 'other'

export interface Sentence {
  id: string
  /** In the order of the source. */
  variables: ('name' | 'place')[]
  isPlural: boolean
  /** The English form for 1 says "one", and has no variable for the count. */
  spellsOutOne: boolean
  /** The English has a wording of its own for 0. */
  hasZero: boolean
  hasMarkup: boolean
  /** Ends the English, so that the source needs escapes too. */
  aside: string
  /** The translation puts the parts in the opposite order. */
  isReordered: boolean
  /** What the translation has at its start, before and after each part, and at its end. */
  joints: { start: string; before: string; after: string; end: string }
}

/** They have from one to six plural forms. */
export const LANGUAGES = {
  fr: { parcel: 'Le colis arrive bientôt', boxes: 'boîtes', ready: 'prêt' },
  ru: { parcel: 'Посылка скоро придёт', boxes: 'коробки', ready: 'готово' },
  pl: { parcel: 'Paczka wkrótce dotrze', boxes: 'pudełka', ready: 'gotowe' },
  ja: { parcel: '小包はまもなく届きます', boxes: '箱', ready: '準備完了' },
  ar: { parcel: 'سيصل الطرد قريبا', boxes: 'صناديق', ready: 'جاهز' },
}
export type Locale = keyof typeof LANGUAGES

const PLAIN = { start: '', before: ' ', after: ' ', end: '' }
const AWKWARD = {
  start: ['@ ', '? ', "'t ", '«', '"Oui" '],
  before: [" d'", " l'", ' %', 'の', ' (', ' «\u00A0', ' "', ' @', ' n° ', ' : '],
  after: ["'s ", ' % ', '% ', 'さん', '、', ') ', '" ', ': ', ' | '],
  end: [
    " aujourd'hui",
    " l'un et l'autre",
    ' à 100 %',
    ' à 5 % de 20 % sur',
    ' info@example.com',
    ' oui | non',
    ' R&D',
  ],
}
const ASIDES = ['', '', " and it isn't late", ' at 100% speed', ' says info@example.com']

const shape = fc.record({
  variables: fc.subarray(['name', 'place'] as Sentence['variables']),
  isPlural: fc.boolean(),
  spellsOutOne: fc.boolean(),
  hasZero: fc.boolean(),
  hasMarkup: fc.boolean(),
  aside: fc.constantFrom(...ASIDES),
  isReordered: fc.boolean(),
  joints: fc.record({
    start: fc.constantFrom('', '', '', ...AWKWARD.start),
    before: fc.constantFrom(' ', ...AWKWARD.before),
    after: fc.constantFrom(' ', ...AWKWARD.after),
    end: fc.constantFrom('', ...AWKWARD.end),
  }),
})

export function plainSentence(number: number): Sentence {
  const choices = { isPlural: false, spellsOutOne: false, hasZero: false, hasMarkup: false, isReordered: false }
  return { id: `K${number}`, variables: [], aside: '', joints: PLAIN, ...choices }
}

/** Each awkward joint on its own, in a bare text, beside variables and in a plural; then seeded mixtures. */
export function sentences(mixtures: number): Sentence[] {
  const alone = Object.entries(AWKWARD).flatMap(([place, texts]) =>
    texts.flatMap((text) =>
      [{}, { variables: ['name' as const], hasMarkup: true }, { variables: ['name' as const], isPlural: true }].map(
        (kind) => ({ ...plainSentence(0), ...kind, joints: { ...PLAIN, [place]: text } }),
      ),
    ),
  )

  return [...alone, ...fc.sample(shape, mixtures)].map((sentence, index) => ({ ...sentence, id: `K${index}` }))
}

const slot = (name: Slot): Piece => ({ slot: name })

/** Each slot stands between plain words, by which the model finds it. */
export function english(sentence: Sentence, wording: Wording): Piece[] {
  const { id, variables, isPlural, spellsOutOne, hasMarkup, aside } = sentence
  const count = { zero: 'no', one: spellsOutOne ? 'one' : slot('count'), other: slot('count') }[wording]

  return [
    `Parcel ${id}`,
    ...(isPlural ? [' with ', count, wording === 'one' ? ' box' : ' boxes'] : []),
    ...variables.flatMap((name) => [name === 'name' ? ' for ' : ' from ', slot(name)]),
    ...(hasMarkup ? [' is ', slot('open'), 'ready', slot('close')] : []),
    ` today${aside}`,
  ]
}

/** The noun carries the name of its plural category, so that a misplaced form shows. `none` is the wording for 0. */
export function translated(sentence: Sentence, locale: Locale, category: string): Piece[] {
  const { id, variables, isPlural, hasMarkup, isReordered, joints } = sentence
  const words = LANGUAGES[locale]
  const parts: Piece[][] = [
    ...(isPlural ? [[category === 'none' ? '∅' : slot('count'), joints.after, `${words.boxes}-${category}`]] : []),
    ...variables.map((name) => [slot(name), joints.after, '…']),
    ...(hasMarkup ? [[slot('open'), words.ready, slot('close'), joints.after, '…']] : []),
  ]
  if (isReordered) parts.reverse()

  return [joints.start, `${words.parcel} ${id}`, ...parts.flatMap((part) => [joints.before, ...part]), joints.end]
}

export function spell(pieces: Piece[], slots: Partial<Record<Slot, string>>, escapeText = (text: string) => text) {
  return pieces.map((piece) => (typeof piece === 'string' ? escapeText(piece) : slots[piece.slot])).join('')
}

/** How each slot is spelt in the text that the model was sent, or undefined if it is another text. */
function slotsIn(text: string, pieces: Piece[]) {
  const pattern = pieces.map((piece) =>
    typeof piece === 'string' ? escapeStringRegexp(piece) : `(?<${piece.slot}>.+?)`,
  )
  const found = new RegExp(`^${pattern.join('')}`).exec(text)

  return found ? { ...found.groups } : undefined
}

/** One form may have to serve numbers that the language tells apart, such as "2,5,21". It then takes a plural. */
function categoryFor(samples: string, locale: Locale) {
  const categories = samples.split(',').map((sample) => new Intl.PluralRules(locale).select(Number(sample)))
  return categories.findLast((category) => category !== 'one') ?? 'one'
}

/** It copies the slots as it finds them and escapes nothing. To reorder printf's arguments, it numbers them. */
export function translate(sentence: Sentence, locale: Locale, { text, count = '5' }: Item) {
  const bare = { ...sentence, aside: '' }
  const inZero = sentence.hasZero ? slotsIn(text, english(bare, 'zero')) : undefined
  const slots = inZero ?? slotsIn(text, english(bare, 'one')) ?? slotsIn(text, english(bare, 'other'))
  if (!slots) return `Not one whole sentence: ${text}`

  if (sentence.isReordered) {
    for (const [index, name] of argumentsOf(sentence).entries())
      if (/^%[ds]$/.test(slots[name] ?? '')) slots[name] = `%${index + 1}$${slots[name]!.at(-1)}`
  }

  const category = inZero ? 'none' : categoryFor(count, locale)
  return spell(translated(sentence, locale, category), { count: '1', ...slots })
}

export function argumentsOf({ isPlural, variables }: Sentence) {
  return [...(isPlural ? ['count' as const] : []), ...variables]
}
