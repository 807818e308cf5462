import {
  type Change,
  type Format,
  localeKey,
  type Pair,
  type Translation,
  type Unit,
} from '../../../runtime/contracts/index.js'
import { type Patch, patchedMember, setInPatch, styleOf } from '../json/patch.js'
import { type JsonEntry, stringAt } from '../json/tree.js'
import { childOf, entryAt } from '../keyed/outline.js'
import { formattedIfPrintf } from '../keyed/printf.js'
import { followRetired } from '../retired-messages.js'
import type { SourceMessage } from '../rewordings.js'
import { applyEdits, type Edit } from '../splice.js'
import {
  type CatalogMessage,
  localizationOf,
  messagesIn,
  type Path,
  pathIn,
  plainMessage,
  stringUnitAt,
} from './catalog.js'
import { isOnlySubstitutions, realNote } from './common.js'
import { type CatalogString, parseStringCatalog, type StringCatalog } from './parse-catalog.js'

const VARIATION = '|==|'

/** A string to translate, as the source and one locale have it. */
interface Item {
  member: CatalogString
  string: JsonEntry
  source: JsonEntry | undefined
  target: JsonEntry | undefined
  messages: (CatalogMessage & { key: string })[]
}

function itemsOf({ source: catalog, locale }: Pair<StringCatalog>, state: 'active' | 'stale' = 'active'): Item[] {
  const byKey = new Map(catalog.members.map((member) => [member.entry.key, member]))

  return [...byKey.values()].flatMap((member) => {
    const string = member.entry
    const ownState = stringAt(string, 'extractionState') === 'stale' ? 'stale' : 'active'
    if (ownState !== state || childOf(string, 'shouldTranslate')?.text === 'false') return []

    const source = localizationOf(string, catalog.sourceLanguage)
    const found = source ? messagesIn(source, locale) : string.key.trim() ? [plainMessage(string.key)] : []
    // Xcode names them this way when it exports a catalog.
    const messages = found.map((message) => ({
      name: message.name,
      forms: message.forms,
      key: message.name ? string.key + VARIATION + message.name : string.key,
    }))

    return [{ member, string, source, target: localizationOf(string, locale), messages }]
  })
}

function translationOf({ source, target }: Item, message: CatalogMessage): Translation | undefined {
  const stringUnits = message.forms.map(({ path }) => stringUnitAt(target, pathIn(target, source, path)))
  const forms = stringUnits.map((stringUnit) => stringAt(stringUnit, 'value') ?? '')
  const states = stringUnits.filter((_, at) => forms[at]).map((stringUnit) => stringAt(stringUnit, 'state'))
  if (states.length === 0) return undefined

  const isUnderReview = states.includes('needs_review')
  return { forms, draft: states.every((state) => state === 'new') ? 'guessed' : isUnderReview ? 'review' : undefined }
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
  return items.flatMap((item) =>
    item.messages.map((message): Unit => {
      const forms = message.forms.map(({ form }) => form)
      const translation = translationOf(item, message)
      const { shift } = item.member

      return {
        key: message.key,
        line: lineAt(item.string.start + shift),
        forms,
        note: realNote(stringAt(item.string, 'comment')),
        variables: formattedIfPrintf(forms.at(-1)?.text ?? ''),
        supplied: item.string.key,
        verbatim: forms.every(({ text }) => isOnlySubstitutions(text)) || undefined,
        translation: translation && Object.assign(translation, { line: lineAt((item.target?.start ?? 0) + shift) }),
      }
    }),
  )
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
    const change = changes.get(message.key)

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

function write(pair: Pair<StringCatalog>, changes: ReadonlyMap<string, Change>): string | undefined {
  const { text, indent } = pair.source
  const style = styleOf(text)
  const edits: Edit[] = []

  for (const item of itemsOf(pair)) {
    const isChanged = item.messages.some((message) => {
      const change = changes.get(message.key)
      return change && !holds(item, message, change)
    })
    if (!isChanged) continue

    const patch = patchOf(item, changes)
    if (!patch) return undefined

    const locale = item.target?.key ?? pair.locale.replaceAll('_', '-')
    if (patch.size === 0) continue

    const { member, string } = item
    edits.push({
      start: (string.lead ?? string.start) + member.shift,
      end: string.end + member.shift,
      text: patchedMember(member, new Map([['localizations', new Map([[locale, patch]])]]), style, indent),
    })
  }
  return applyEdits(text, edits)
}

export const xcstrings: Format<StringCatalog> = {
  parse: (text, _, earlier) => parseStringCatalog(text, earlier),
  read,
  write,
}
