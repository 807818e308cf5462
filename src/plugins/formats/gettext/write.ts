import { isDeepStrictEqual } from 'node:util'
import type { Change, Pair } from '../../../runtime/contracts/index.js'
import { applyEdits, type Edit } from '../splice.js'
import { formatEntry, reflag, retire } from './entry-text.js'
import { refreshedFlags } from './flags.js'
import { idsAreFolded } from './folding.js'
import { mendHeader, newHeader } from './header.js'
import { type Catalog, commentsOf, hasText, type PoEntry, parseCatalog } from './parse.js'
import { formsFinder, isGone, templateOf, unmatchedIn } from './read.js'

export function writeCatalog(pair: Pair<Catalog>, changes: ReadonlyMap<string, Change>): string {
  const template = templateOf(pair)
  const target = withHeader(pair, changes)
  const formsOf = formsFinder(pair)
  const wrap = idsAreFolded(target) ?? idsAreFolded(template) ?? true
  const isForeign = pair.catalog?.sourceIsTranslation ?? false
  const gone = unmatchedIn(target.active, template).filter((entry) => isGone(entry, pair))
  const edits = gone.map((entry) => retire(target, entry))

  const firstOwn = target.active.values().next().value
  let insertAt = target.header && (!firstOwn || target.header.start < firstOwn.start) ? target.header.end : undefined

  for (const entry of template.active.values()) {
    const own = target.active.get(entry.key) ?? target.obsolete.get(entry.key)
    const change = changes.get(entry.key) ?? revival(own, entry) ?? placeholder(pair, entry)

    if (change && (!holds(own, entry, change) || isGuess(target, own))) {
      const text = formatEntry({ entry, template, own, target, change, wrap, isForeign })
      edits.push(own ? { start: own.start, end: own.end, text } : insertion(target, insertAt, text))
    } else if (hasText(own)) {
      const flags = refreshedFlags(own, entry, () => formsOf(entry))
      if (flags) edits.push(reflag(target, own, flags))
    }
    if (own && !own.obsolete) insertAt = own.end
  }

  const hasPlurals = [...template.active.values()].some((entry) => entry.plural !== undefined)
  const header = changes.size > 0 ? mendHeader(pair, hasPlurals) : undefined
  return applyEdits(target.text, header ? [header, ...edits] : edits)
}

/** The catalog to edit. One without a header gets it with its first translation. */
function withHeader(pair: Pair<Catalog>, changes: ReadonlyMap<string, Change>): Catalog {
  const { target } = pair
  if (target && (target.header || changes.size === 0)) return target

  return parseCatalog(target?.text.trim() ? `${newHeader(pair)}\n${target.text}` : newHeader(pair))
}

function holds(own: PoEntry | undefined, { plural }: PoEntry, { forms, draft = false, keepDraft }: Change): boolean {
  if (!own || own.obsolete || own.plural !== plural || keepDraft) return false
  return own.flags.includes('fuzzy') === draft && isDeepStrictEqual(own.strings, forms)
}

/** A text that is written is no longer a tool's guess, even if it stays the same. */
function isGuess(catalog: Catalog, own: PoEntry | undefined): boolean {
  return Boolean(own?.flags.includes('fuzzy') && commentsOf(catalog, own).some((comment) => comment.startsWith('#|')))
}

/** A message that is back in the source gets its obsolete translation back. */
function revival(own: PoEntry | undefined, entry: PoEntry): Change | undefined {
  if (!hasText(own) || !own.obsolete || own.plural !== entry.plural) return undefined
  return { forms: own.strings, draft: own.flags.includes('fuzzy') }
}

/** A new catalog that is filled in place must list every message, or the untranslated ones would be forgotten. */
function placeholder({ catalog, target }: Pair<Catalog>, entry: PoEntry): Change | undefined {
  return catalog && !target ? { forms: entry.strings.map(() => '') } : undefined
}

/** `after` is the end of the entry to follow; undefined puts the new one before all others. */
function insertion({ text, active }: Catalog, after: number | undefined, entry: string): Edit {
  if (after !== undefined)
    return { start: after, end: after, text: `${text[after - 1] === '\n' ? '' : '\n'}\n${entry}` }

  const first = active.values().next().value
  const start = first?.start ?? text.length
  return { start, end: start, text: first ? `${entry}\n` : `\n${entry}` }
}
