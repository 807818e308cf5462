import {
  DragomanError,
  type Fault,
  type Form,
  languageOf,
  type Orphan,
  type Pair,
  type Reading,
  type Translation,
  type Unit,
} from '../../../runtime/contracts/index.js'
import { findRewordings, type SourceMessage } from '../rewordings.js'
import { refreshedFlags } from './flags.js'
import { syntaxOfEntry } from './format-flags.js'
import { pluralFormsOfEntry } from './forms.js'
import { headerField, pluralFormsFor } from './header.js'
import { type Catalog, commentsOf, hasText, type PoEntry, parseCatalog } from './parse.js'
import type { PluralForms } from './plural-forms.js'

/** The catalog that says which messages there are: the source, or a catalog that is filled in place. */
export function templateOf({ source, target, catalog }: Pair<Catalog>): Catalog {
  return catalog && target ? target : source
}

/** Returns a function that gives what to translate for an entry of the template. */
export function formsFinder(pair: Pair<Catalog>): (entry: PoEntry) => Form[] {
  const wordings = wordingsOf(pair)
  let pluralForms: PluralForms | undefined

  return (entry) => {
    const strings = wordings === templateOf(pair) ? entry.strings : wordings?.active.get(entry.key)?.strings
    const singular = strings?.[0] || entry.id
    if (entry.plural === undefined) return [{ text: singular }]

    pluralForms ??= pluralFormsFor(pair)
    return pluralFormsOfEntry(singular, strings?.slice(1).at(-1) || entry.plural, entry.flags, pluralForms)
  }
}

export function readCatalog(pair: Pair<Catalog>): Reading {
  const { target, locked } = pair
  const template = templateOf(pair)
  const formsOf = formsFinder(pair)
  const unmatched = unmatchedIn(target?.active, template)
  const gone = unmatched.filter((entry) => isGone(entry, pair))
  const rewordings = target && unmatched.length > 0 ? rewordingsIn(template, target) : undefined
  const units: Unit[] = []
  let outdated = gone.length > 0

  for (const entry of template.active.values()) {
    if (isCredits(entry)) continue

    const forms = formsOf(entry)
    const own = target?.active.get(entry.key) ?? target?.obsolete.get(entry.key)
    const held = hasText(own) ? own : rewordings?.get(entry.key)
    const translation = target && held && translationOf(target, held, entry, forms.length)
    if (translation && translation.forms.length > forms.length && !isForElixir(pair, entry))
      translation.fault = surplusForms(translation.forms.length, forms.length)
    outdated ||= hasText(own) && (own.obsolete || refreshedFlags(own, entry, () => forms) !== undefined)

    // The message that a guess was taken from.
    const isGuess = target && held && translation?.draft === 'guessed'
    const former = isGuess ? (held === own ? previousOf(target, held) : held) : undefined
    if (translation && former) translation.source = [former.id, former.plural ?? []].flat().map((text) => ({ text }))

    const { key, line, context } = entry
    const { syntax, variables, needsEveryVariable } = syntaxOfEntry(entry)
    const formerId = former && locked.idOf(former.key)
    units.push({
      key,
      line,
      forms,
      context,
      note: noteOf(template, entry),
      syntax,
      variables,
      needsEveryVariable,
      translation,
      formerId,
    })
  }

  const toOrphan = ({ key, strings, obsolete }: PoEntry): Orphan => ({
    id: locked.idOf(key),
    key,
    forms: strings,
    retired: obsolete,
  })
  // A fuzzy entry that the lockfile knows is flagged, and no guess.
  const isTranslation = (entry: PoEntry): boolean =>
    hasText(entry) && (!entry.flags.includes('fuzzy') || locked.has(locked.idOf(entry.key)))
  const orphans = [...gone, ...unmatchedIn(target?.obsolete, template)].filter(isTranslation).map(toOrphan)
  const extras = unmatched.filter((entry) => !isGone(entry, pair)).map(toOrphan)

  return { units, orphans, extras, outdated }
}

function rewordingsIn(template: Catalog, target: Catalog): Map<string, PoEntry> {
  const messageOf = ({ id, context, plural }: PoEntry): SourceMessage => ({
    text: id,
    context,
    isPlural: plural !== undefined,
  })

  return findRewordings(
    { entries: template.active, messageOf },
    { entries: target.active, messageOf: (entry) => (hasText(entry) ? messageOf(entry) : undefined) },
  )
}

/** GTK and KDE show these as the names of the people who translated the program. */
function isCredits({ id, context }: PoEntry): boolean {
  return /^translators?[-_]credits$/.test(id) || context === 'NAME OF TRANSLATORS' || context === 'EMAIL OF TRANSLATORS'
}

/** Whether an entry that the template lacks is to be made obsolete. A translation that never came from there stays. */
export function isGone(entry: PoEntry, { locked, prunes, ignores }: Pair<Catalog>): boolean {
  if (ignores?.(entry.key)) return false

  return Boolean(prunes) || !hasText(entry) || entry.flags.includes('fuzzy') || locked.had(locked.idOf(entry.key))
}

/** The message that `msgmerge --previous` names in an entry's `#|` lines. */
function previousOf(catalog: Catalog, entry: PoEntry): PoEntry | undefined {
  const lines = commentsOf(catalog, entry).flatMap((comment) => /^#~?\|(.*)/.exec(comment)?.[1]?.trim() ?? [])
  const isPlural = lines.some((line) => line.startsWith('msgid_plural'))

  try {
    return parseCatalog(`${lines.join('\n')}\nmsgstr${isPlural ? '[0]' : ''} ""\n`)
      .active.values()
      .next().value
  } catch (error) {
    // These lines are comments, and no tool checks them.
    if (error instanceof DragomanError) return undefined
    throw error
  }
}

/** The entries whose messages the template lacks. */
export function unmatchedIn(entries: ReadonlyMap<string, PoEntry> | undefined, { active }: Catalog): PoEntry[] {
  return entries && entries !== active ? [...entries.values()].filter(({ key }) => !active.has(key)) : []
}

/** A catalog in the source language, whose `msgstr` is the text to translate wherever it has one. */
function wordingsOf({ source, sourceLocale, catalog }: Pair<Catalog>): Catalog | undefined {
  const language = headerField(source, 'Language') ?? sourceLocale
  return !catalog?.sourceIsTranslation && languageOf(language) === languageOf(sourceLocale) ? source : undefined
}

function noteOf(catalog: Catalog, entry: PoEntry): string | undefined {
  if (!catalog.text.slice(entry.start, entry.idStart).includes('#.')) return undefined

  // Joined with spaces, so that a note which was only wrapped anew has not changed.
  const lines = commentsOf(catalog, entry).filter((comment) => comment.startsWith('#.'))
  const note = lines.map((line) => line.slice(2).trim()).join(' ')

  return note.replace(/^translators?:\s*/i, '').trim() || undefined
}

function translationOf(target: Catalog, held: PoEntry, wanted: PoEntry, formCount: number): Translation {
  const { strings, line } = held
  const draft = draftOf(target, held, wanted)
  // A surplus form that is empty means nothing; one with text is reported as broken.
  const length = Math.max(formCount, draft ? 0 : strings.findLastIndex(Boolean) + 1)
  const forms = length === strings.length ? strings : Array.from({ length }, (_, index) => strings[index] ?? '')

  return { forms, line, draft }
}

function surplusForms(found: number, wanted: number): Fault {
  return { check: 'plural-forms', severity: 'error', reason: `it has ${found} plural forms, not ${wanted}` }
}

/** Elixir compiles a catalog itself, and passes over forms that it has no use for. Phoenix's errors.pot has no flags. */
function isForElixir({ targetPath = '' }: Pair<Catalog>, { flags }: PoEntry): boolean {
  return flags.includes('elixir-format') || /(^|\/)priv\/gettext\//.test(targetPath)
}

function draftOf(target: Catalog, held: PoEntry, wanted: PoEntry): Translation['draft'] {
  if (held.key !== wanted.key) return 'guessed'
  if (!held.flags.includes('fuzzy') && held.plural === wanted.plural) return undefined

  return commentsOf(target, held).some((comment) => /^#~?\|/.test(comment)) ? 'guessed' : 'unsure'
}
