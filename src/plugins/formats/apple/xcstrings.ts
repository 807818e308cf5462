import {
  type Change,
  type Format,
  type LocaleWrite,
  localeKey,
  type Pair,
  type Translation,
  type Unit,
} from '../../../runtime/contracts/index.js'
import { type Patch, patchedMember, setInPatch, styleOf } from '../json/patch.js'
import { type JsonEntry, stringAt } from '../json/tree.js'
import { childOf, entryAt } from '../keyed/outline.js'
import { followRetired } from '../retired-messages.js'
import type { SourceMessage } from '../rewordings.js'
import { applyEdits, type Edit } from '../splice.js'
import { type CatalogMessage, localizationOf, type Path, pathIn, stringUnitAt } from './catalog.js'
import { type CatalogString, parseStringCatalog, type StringCatalog } from './parse-catalog.js'
import { type KeyedMessage, messagesFor, type SourceString, sourceStringsOf, VARIATION } from './source-strings.js'

/** A string to translate, as the source and one locale have it. */
interface Item {
  string: SourceString
  source: JsonEntry | undefined
  target: JsonEntry | undefined
  messages: KeyedMessage[]
}

function itemsOf({ source: catalog, locale }: Pair<StringCatalog>, state: 'active' | 'stale' = 'active'): Item[] {
  return sourceStringsOf(catalog)
    .filter(({ isStale }) => isStale === (state === 'stale'))
    .map((string) => ({
      string,
      source: string.source,
      target: localizationOf(string.member.entry, locale),
      messages: string.messages ?? messagesFor(string, locale),
    }))
}

function translationOf({ source, target }: Item, message: CatalogMessage): Translation | undefined {
  const stringUnits = message.forms.map(({ path }) => stringUnitAt(target, pathIn(target, source, path)))
  const forms = stringUnits.map((stringUnit) => stringAt(stringUnit, 'value') ?? '')
  const states = stringUnits.filter((_, at) => forms[at]).map((stringUnit) => stringAt(stringUnit, 'state'))
  if (states.length === 0) return undefined

  const isUnderReview = states.includes('needs_review')
  const draft = states.every((state) => state === 'new') ? 'guessed' : isUnderReview ? 'review' : undefined
  return { forms, draft, line: undefined }
}

function read(pair: Pair<StringCatalog>): ReturnType<Format['read']> {
  if (localeKey(pair.locale) === localeKey(pair.source.sourceLanguage)) {
    return { units: [], orphans: [], doubt: `The catalog's source language is ${pair.source.sourceLanguage}.` }
  }

  const units = unitsOf(itemsOf(pair), pair.source)
  followStale(pair, units)

  return { units, orphans: [] }
}

/** Offers the translations of strings that have just gone stale to their rewordings. */
function followStale(pair: Pair<StringCatalog>, units: readonly Unit[]): void {
  const stale = unitsOf(itemsOf(pair, 'stale'), pair.source)
  if (stale.length === 0) return

  followRetired(
    stale.map((unit) => ({ ...messageOf(unit), key: unit.key, translation: unit.translation?.forms ?? [] })),
    units.map((unit) => ({ ...messageOf(unit), unit })),
    pair.locked,
  )
}

function messageOf({ key, forms }: Unit): SourceMessage {
  const last = forms.at(-1)
  return { text: last?.text ?? '', context: key.split(VARIATION)[1], isPlural: Boolean(last?.plural) }
}

function unitsOf(items: readonly Item[], { lineAt }: StringCatalog): Unit[] {
  const units: Unit[] = []

  for (const item of items) {
    const { member, line, note } = item.string

    for (const message of item.messages) {
      const { key, forms, variables, verbatim } = message.unit
      const translation = translationOf(item, message)
      if (translation) translation.line = lineAt((item.target?.start ?? 0) + member.shift)

      units.push({ key, line, forms, note, variables, supplied: member.entry.key, verbatim, translation })
    }
  }
  return units
}

/** Makes room for a `stringUnit` at a path: a node has either that or one kind of variations. */
function prepare(patch: Patch, path: Path, { source, target }: Item): void {
  for (const [at, key] of path.entries()) {
    const node = path.slice(0, at)

    if (key === 'variations') {
      setInPatch(patch, [...node, 'stringUnit'], null)
      for (const { key: kind } of entryAt(target, [...node, key])?.children ?? []) {
        if (kind !== path[at + 1]) setInPatch(patch, [...node, key, kind], null)
      }
    } else if (key === 'substitutions') {
      const substitution = path.slice(0, at + 2)
      for (const setting of entryAt(source, substitution)?.children ?? []) {
        const spelled = setting.role === 'text' ? JSON.stringify(setting.text) : setting.text
        if (spelled) setInPatch(patch, [...substitution, setting.key], spelled)
      }
    }
  }
  setInPatch(patch, [...path, 'variations'], null)
}

function holds({ source, target }: Item, message: CatalogMessage, { forms, draft = false }: Change): boolean {
  return message.forms.every(({ path }, at) => {
    const held = stringUnitAt(target, pathIn(target, source, path))
    const state = stringAt(held, 'state')

    return stringAt(held, 'value') === forms[at] && state !== 'new' && (state === 'needs_review') === draft
  })
}

/** The patch for one string's localization. Undefined if it would use a substitution that it lacks. */
function patchOf(item: Item, changes: ReadonlyMap<string, Change>): Patch | undefined {
  const patch: Patch = new Map()

  for (const message of item.messages) {
    const change = changes.get(message.unit.key)

    for (const [at, { path }] of message.forms.entries()) {
      const held = stringUnitAt(item.target, pathIn(item.target, item.source, path))
      const text = change?.forms[at] ?? stringAt(held, 'value')
      const state = change ? (change.draft ? 'needs_review' : 'translated') : stringAt(held, 'state')
      const isInPlace = held === entryAt(item.target, [...path, 'stringUnit']) && text === stringAt(held, 'value')

      if (!text && childOf(item.source, 'substitutions')) return undefined
      if (!text || (isInPlace && state === stringAt(held, 'state'))) continue

      prepare(patch, path, item)
      setInPatch(patch, [...path, 'stringUnit', 'state'], JSON.stringify(state ?? 'translated'))
      setInPatch(patch, [...path, 'stringUnit', 'value'], JSON.stringify(text))
    }
  }
  return patch
}

function writeLocales(writes: readonly LocaleWrite<StringCatalog>[]): string | undefined {
  const catalog = writes[0]?.pair.source
  if (!catalog) return undefined

  // For each string that changes, the patches of its localizations.
  const patches = new Map<CatalogString, Patch>()

  for (const { pair, changes } of writes) {
    for (const item of itemsOf(pair).filter((own) => isChanged(own, changes))) {
      const patch = patchOf(item, changes)
      if (!patch) return undefined
      if (patch.size === 0) continue

      const { member } = item.string
      const locale = item.target?.key ?? pair.locale.replaceAll('_', '-')
      patches.set(member, (patches.get(member) ?? new Map()).set(locale, patch))
    }
  }

  const style = styleOf(catalog.text)
  const edits = Array.from(patches, ([member, localizations]): Edit => {
    const { entry, shift } = member
    const text = patchedMember(member, new Map([['localizations', localizations]]), style, catalog.indent)

    return { start: (entry.lead ?? entry.start) + shift, end: entry.end + shift, text }
  })
  return applyEdits(catalog.text, edits)
}

function isChanged(item: Item, changes: ReadonlyMap<string, Change>): boolean {
  return item.messages.some((message) => {
    const change = changes.get(message.unit.key)
    return change && !holds(item, message, change)
  })
}

export const xcstrings: Format<StringCatalog> = {
  parse: (text, _, earlier) => parseStringCatalog(text, earlier),
  read,
  write: (pair, changes) => writeLocales([{ pair, changes }]),
  writeLocales,
}
