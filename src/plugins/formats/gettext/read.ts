import {
  languageOf,
  type Orphan,
  type Pair,
  type Reading,
  type Translation,
  type Unit,
} from '../../../runtime/contracts/index.js'
import { pluralFormsOfEntry, variablesOf } from './forms.js'
import { headerField, pluralFormsFor } from './header.js'
import type { Catalog, Entry } from './parse.js'
import type { PluralForms } from './plural-forms.js'

/** The catalog that says which messages there are: the source, or a catalog that is filled in place. */
export function templateOf({ source, target, catalog }: Pair<Catalog>): Catalog {
  return catalog && target ? target : source
}

export function hasText(entry: Entry | undefined): entry is Entry {
  return entry?.strings.some(Boolean) ?? false
}

export function readCatalog(pair: Pair<Catalog>): Reading {
  const { target, locked } = pair
  const template = templateOf(pair)
  const wordings = wordingsOf(pair)
  const gone = [...(target?.active.values() ?? [])].filter((entry) => !template.active.has(entry.key))
  const rewordings = target && gone.length > 0 ? findRewordings(template, target) : undefined
  let pluralForms: PluralForms | undefined
  let revives = false

  const units = Array.from(template.active.values(), (entry): Unit => {
    const strings = wordings?.active.get(entry.key)?.strings
    const singular = strings?.[0] || entry.id
    if (entry.plural !== undefined) pluralForms ??= pluralFormsFor(pair)

    const forms =
      entry.plural === undefined || !pluralForms
        ? [{ text: singular }]
        : pluralFormsOfEntry(singular, strings?.slice(1).at(-1) || entry.plural, entry.flags, pluralForms)
    const own = target?.active.get(entry.key) ?? target?.obsolete.get(entry.key)
    const reworded = rewordings?.get(entry.key)
    revives ||= hasText(own) && own.obsolete

    return {
      key: entry.key,
      line: entry.line,
      forms,
      context: entry.context,
      note: noteOf(entry),
      variables: variablesOf(entry.flags),
      translation: hasText(own)
        ? translationOf(own, entry, forms.length)
        : reworded && { ...translationOf(reworded, entry, forms.length), draft: 'guessed' },
    }
  })

  const retired = [...(target?.obsolete.values() ?? [])].filter((entry) => !template.active.has(entry.key))
  const orphans = [...gone, ...retired]
    .filter((entry) => hasText(entry) && !entry.flags.includes('fuzzy'))
    .map((entry): Orphan => ({ id: locked.idOf(entry.key), forms: entry.strings, retired: entry.obsolete }))

  return { units, orphans, outdated: revives || gone.length > 0 }
}

/** A catalog in the source language, whose `msgstr` is the text to translate wherever it has one. */
function wordingsOf({ source, sourceLocale, catalog }: Pair<Catalog>): Catalog | undefined {
  const language = headerField(source, 'Language') ?? sourceLocale
  return !catalog?.sourceIsTranslation && languageOf(language) === languageOf(sourceLocale) ? source : undefined
}

function noteOf({ comments }: Entry): string | undefined {
  // Joined with spaces, so that a note which was only wrapped anew has not changed.
  const lines = comments.filter((comment) => comment.startsWith('#.')).map((comment) => comment.slice(2).trim())
  return (
    lines
      .join(' ')
      .replace(/^translators?:\s*/i, '')
      .trim() || undefined
  )
}

function translationOf(own: Entry, wanted: Entry, formCount: number): Translation {
  const isGuess = own.comments.some((comment) => /^#~?\|/.test(comment))
  const isDraft = own.flags.includes('fuzzy') || own.plural !== wanted.plural
  // A surplus form that is empty means nothing; one with text is reported as broken.
  const length = Math.max(formCount, isDraft ? 0 : own.strings.findLastIndex(Boolean) + 1)

  return {
    forms: Array.from({ length }, (_, index) => own.strings[index] ?? ''),
    line: own.line,
    draft: isDraft ? (isGuess ? 'guessed' : 'unsure') : undefined,
  }
}

/**
 * Editing a `msgid` looks like one message gone and another one new. Where the two stand in the same place and share
 * most of their words, the old translation is worth showing to the model.
 */
function findRewordings(template: Catalog, target: Catalog): Map<string, Entry> {
  const goneByPlace = placesOfStrangers(target, template)
  const rewordings = new Map<string, Entry>()

  for (const [place, added] of placesOfStrangers(template, target)) {
    const gone = goneByPlace.get(place)
    if (hasText(gone) && sharesMostWords(gone.id, added.id)) rewordings.set(added.key, gone)
  }
  return rewordings
}

/** The entries that the other catalog lacks, by their distance from the last one that it has. */
function placesOfStrangers(catalog: Catalog, other: Catalog): Map<string, Entry> {
  const places = new Map<string, Entry>()
  let anchor = ''
  let distance = 0

  for (const entry of catalog.active.values()) {
    if (other.active.has(entry.key)) [anchor, distance] = [entry.key, 0]
    else places.set(`${distance++} ${anchor}`, entry)
  }
  return places
}

function sharesMostWords(one: string, other: string): boolean {
  const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))
  const [first, second] = [wordsOf(one), wordsOf(other)]

  return [...first].filter((word) => second.has(word)).length * 2 >= Math.max(1, first.size, second.size)
}
