import type { Change, Pair } from '../../../runtime/contracts/index.js'
import { applyEdits, type Edit } from '../splice.js'
import { mendHeader, newHeader } from './header.js'
import { type Catalog, type Entry, parseCatalog } from './parse.js'
import { hasText, templateOf } from './read.js'
import { formatField, isUnfolded } from './strings.js'

const FROM_THE_CODE = /^#[.:]/
const NOT_A_TRANSLATORS = /^#([.:,|]|~\|)/

export function writeCatalog(pair: Pair<Catalog>, changes: ReadonlyMap<string, Change>): string {
  const template = templateOf(pair)
  const target = pair.target ?? parseCatalog(newHeader(pair))
  const wrap = (idsAreFolded(target) ?? idsAreFolded(template)) !== false
  const edits: Edit[] = []
  const firstOwn = target.active.values().next().value
  const headerIsFirst = target.header && (!firstOwn || target.header.start < firstOwn.start)
  let insertAt = headerIsFirst ? target.header?.end : undefined

  for (const entry of template.active.values()) {
    const own = target.active.get(entry.key) ?? target.obsolete.get(entry.key)
    const change = changes.get(entry.key) ?? revival(own, entry) ?? placeholder(pair, entry)
    const text =
      change &&
      formatEntry({ entry, template, own, target, change, wrap, isForeign: pair.catalog?.sourceIsTranslation ?? false })

    if (own && text !== undefined) edits.push({ start: own.start, end: own.end, text })
    else if (text !== undefined) edits.push(insertion(target, insertAt, text))
    if (own && !own.obsolete) insertAt = own.end
  }

  for (const entry of target.active.values()) {
    if (!template.active.has(entry.key)) edits.push(retire(target, entry))
  }

  const hasPlurals = [...template.active.values()].some((entry) => entry.plural !== undefined)
  const header = changes.size > 0 ? mendHeader(pair, target, hasPlurals) : undefined
  return applyEdits(target.text, header ? [header, ...edits] : edits)
}

/** Undefined when no id is long enough to tell. */
function idsAreFolded({ text, active }: Catalog): boolean | undefined {
  let folded = 0
  let unfolded = 0

  for (const entry of active.values()) {
    const lines = text.slice(entry.idStart, entry.stringsStart).split('\n')
    if (lines.some(isUnfolded)) unfolded++
    else if (lines.some((line) => line.startsWith('"') && line.endsWith(' "'))) folded++
  }
  return folded + unfolded === 0 ? undefined : folded >= unfolded
}

/** A message that has come back takes up its obsolete translation again. */
function revival(own: Entry | undefined, entry: Entry): Change | undefined {
  if (!hasText(own) || !own.obsolete || own.plural !== entry.plural) return undefined
  return { forms: own.strings, draft: own.flags.includes('fuzzy') }
}

/** A new catalog that is filled in place must list every message, or the untranslated ones would be forgotten. */
function placeholder({ catalog, target }: Pair<Catalog>, entry: Entry): Change | undefined {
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

interface EntryParts {
  /** The message, in its template. */
  entry: Entry
  template: Catalog
  /** What the target has for it so far. */
  own: Entry | undefined
  target: Catalog
  change: Change
  wrap: boolean
  /** The template may be another language's catalog, whose translator's comments do not apply here. */
  isForeign: boolean
}

function formatEntry(parts: EntryParts): string {
  const { entry, template, own, target, change, wrap } = parts
  const keepsIds = own && !own.obsolete && own.plural === entry.plural
  const keepsStrings = keepsIds && JSON.stringify(own.strings) === JSON.stringify(change.forms)
  const comments = commentsFor(parts)
  const keepsComments = keepsIds && JSON.stringify(own.comments.toSorted()) === JSON.stringify(comments.toSorted())

  const keyword = (index: number): string => (entry.plural === undefined ? 'msgstr' : `msgstr[${index}]`)
  const ids = keepsIds
    ? target.text.slice(own.idStart, own.stringsStart)
    : template.text.slice(entry.idStart, entry.stringsStart).replaceAll('\r\n', '\n')

  return [
    keepsComments ? target.text.slice(own.start, own.idStart) : comments.map((comment) => `${comment}\n`).join(''),
    ids.endsWith('\n') || keepsStrings ? ids : `${ids}\n`,
    keepsStrings
      ? target.text.slice(own.stringsStart, own.end)
      : change.forms.map((form, index) => formatField(keyword(index), form, wrap)).join(''),
  ].join('')
}

/** The translator's comments are the target's. Notes, references and flags are the source's. */
function commentsFor({ entry, own, change, isForeign }: EntryParts): string[] {
  const translators = (own?.comments ?? (isForeign ? [] : entry.comments)).filter(
    (comment) => !NOT_A_TRANSLATORS.test(comment),
  )
  const draft =
    change.keepDraft && own ? own.strings.filter((text, index) => text !== '' && text !== change.forms[index]) : []
  const flags = [...(change.draft ? ['fuzzy'] : []), ...entry.flags.filter((flag) => flag !== 'fuzzy')]
  const sameFlags = flags.join() === entry.flags.join()

  return [
    ...translators,
    ...draft.map((text) => `# Earlier draft: ${JSON.stringify(text)}`),
    ...entry.comments.filter((comment) => FROM_THE_CODE.test(comment) || (sameFlags && comment.startsWith('#,'))),
    ...(sameFlags || flags.length === 0 ? [] : [`#, ${flags.join(', ')}`]),
  ]
}

/** Makes an entry obsolete where it stands. One that was never translated has nothing to keep. */
function retire({ text }: Catalog, entry: Entry): Edit {
  const { start, end } = entry
  if (!hasText(entry)) return { start, end: text[end] === '\n' ? end + 1 : end, text: '' }

  const comments = entry.comments
    .filter((comment) => !FROM_THE_CODE.test(comment))
    .map((comment) => comment.replace(/^#\|/, '#~|'))
  const body = text
    .slice(entry.idStart, end)
    .split('\n')
    .filter((line) => line.trim() !== '')

  return { start, end, text: [...comments, ...body.map((line) => `#~ ${line.trimStart()}`), ''].join('\n') }
}
