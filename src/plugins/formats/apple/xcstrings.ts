import {
  type Change,
  type Format,
  localeKey,
  type Pair,
  type Translation,
  type Unit,
} from '../../../runtime/contracts/index.js'
import { applyPatch, type Patch, setInPatch } from '../json/patch.js'
import { type JsonEntry, type JsonNode, parseJson, stringAt } from '../json/tree.js'
import { byKey, childOf, entryAt, type Outline } from '../keyed/outline.js'
import { formattedIfPrintf } from '../keyed/printf.js'
import { refuseTooMany, refuseTooManyLines, refuseTooManyMatches } from '../limits.js'
import { lineFinder, malformed } from '../lines.js'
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

interface Catalog extends Outline<JsonNode> {
  sourceLanguage: string
  strings: JsonEntry[]
}

/** A string to translate, as the source and one locale have it. */
interface Item {
  string: JsonEntry
  source: JsonEntry | undefined
  target: JsonEntry | undefined
  messages: (CatalogMessage & { key: string })[]
}

/** A catalog holds every locale, with four keys or more for each translation. */
const KEYS = 'keys in a string catalog'

function parse(text: string): Catalog {
  refuseTooManyLines(text)
  refuseTooManyMatches(KEYS, text, /" ?:/g)

  const outline = parseJson(text, { counted: KEYS })
  const sourceLanguage = stringAt(outline.root, 'sourceLanguage')
  const strings = childOf(outline.root, 'strings')

  if (!sourceLanguage || !strings?.children || strings.list) {
    throw malformed(
      'The file is not a string catalog: it needs "sourceLanguage" and "strings".',
      text,
      outline.root.start,
    )
  }

  refuseTooMany('entries', strings.children.length)
  return { ...outline, sourceLanguage, strings: [...byKey(strings.children).values()] }
}

function itemsOf({ source: catalog, locale }: Pair<Catalog>): Item[] {
  return catalog.strings.flatMap((string) => {
    if (childOf(string, 'shouldTranslate')?.text === 'false' || stringAt(string, 'extractionState') === 'stale')
      return []

    const source = localizationOf(string, catalog.sourceLanguage)
    const found = source ? messagesIn(source, locale) : string.key.trim() ? [plainMessage(string.key)] : []
    // Xcode names them this way when it exports a catalog.
    const messages = found.map((message) => ({
      name: message.name,
      forms: message.forms,
      key: message.name ? `${string.key}|==|${message.name}` : string.key,
    }))

    return [{ string, source, target: localizationOf(string, locale), messages }]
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

function read(pair: Pair<Catalog>): ReturnType<Format['read']> {
  if (localeKey(pair.locale) === localeKey(pair.source.sourceLanguage)) {
    return { units: [], orphans: [], doubt: `The catalog's source language is ${pair.source.sourceLanguage}.` }
  }

  const lineAt = lineFinder(pair.source.text)
  const units = itemsOf(pair).flatMap((item) =>
    item.messages.map((message): Unit => {
      const forms = message.forms.map(({ form }) => form)
      const translation = translationOf(item, message)

      return {
        key: message.key,
        line: lineAt(item.string.start),
        forms,
        note: realNote(stringAt(item.string, 'comment')),
        variables: formattedIfPrintf(forms.at(-1)?.text ?? ''),
        supplied: item.string.key,
        verbatim: forms.every(({ text }) => isOnlySubstitutions(text)) || undefined,
        translation: translation && Object.assign(translation, { line: lineAt(item.target?.start ?? 0) }),
      }
    }),
  )
  return { units, orphans: [] }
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

function write(pair: Pair<Catalog>, changes: ReadonlyMap<string, Change>): string | undefined {
  const strings: Patch = new Map()

  for (const item of itemsOf(pair)) {
    const isChanged = item.messages.some((message) => {
      const change = changes.get(message.key)
      return change && !holds(item, message, change)
    })
    if (!isChanged) continue

    const patch = patchOf(item, changes)
    if (!patch) return undefined

    const locale = item.target?.key ?? pair.locale.replaceAll('_', '-')
    if (patch.size > 0) strings.set(item.string.key, new Map([['localizations', new Map([[locale, patch]])]]))
  }
  return strings.size > 0 ? applyPatch(pair.source, new Map([['strings', strings]])) : pair.source.text
}

export const xcstrings: Format<Catalog> = {
  parse,
  read,
  write,
}
