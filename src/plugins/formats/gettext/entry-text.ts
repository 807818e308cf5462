// The text of one entry: translated, with other flags, or obsolete.
import { isDeepStrictEqual } from 'node:util'
import type { Change } from '../../../runtime/contracts/index.js'
import type { Edit } from '../splice.js'
import { flagsForTranslation } from './format-flags.js'
import { type Catalog, commentsOf, hasText, type PoEntry } from './parse.js'
import { formatField } from './strings.js'

const FROM_THE_CODE = /^#[.:]/
const NOT_A_TRANSLATORS = /^#([.:,|]|~\|)/

interface EntryParts {
  /** The message, in its template. */
  entry: PoEntry
  template: Catalog
  /** What the target has for it so far. */
  own: PoEntry | undefined
  target: Catalog
  change: Change
  wrap: boolean
  /** The template may be another language's catalog, whose translator's comments do not apply here. */
  isForeign: boolean
}

export function formatEntry(parts: EntryParts): string {
  const { entry, template, own, target, change, wrap } = parts
  const keepsIds = own && !own.obsolete && own.plural === entry.plural
  const keepsStrings = keepsIds && isDeepStrictEqual(own.strings, change.forms)
  const comments = commentsFor(parts)
  const keepsComments = keepsIds && isDeepStrictEqual(commentsOf(target, own).sort(), comments.toSorted())

  const keyword = (index: number): string => (entry.plural === undefined ? 'msgstr' : `msgstr[${index}]`)
  const ids = keepsIds
    ? target.text.slice(own.idStart, own.stringsStart)
    : template.text.slice(entry.idStart, entry.stringsStart).replaceAll('\r\n', '\n')

  return [
    keepsComments ? target.text.slice(own.start, own.idStart) : asLines(comments),
    ids.endsWith('\n') || keepsStrings ? ids : `${ids}\n`,
    keepsStrings
      ? target.text.slice(own.stringsStart, own.end)
      : change.forms.map((form, index) => formatField(keyword(index), form, wrap)).join(''),
  ].join('')
}

/** The translator's comments are the target's. Notes, references and flags are the source's. */
function commentsFor({ entry, template, own, target, change, isForeign }: EntryParts): string[] {
  const inTemplate = commentsOf(template, entry)
  const inTarget = own ? commentsOf(target, own) : isForeign ? [] : inTemplate
  const drafts = change.keepDraft && own ? own.strings.filter((text, at) => text && text !== change.forms[at]) : []
  const isFuzzy = change.draft || (hasUnevenEnds(entry) && change.forms.some(Boolean))
  const wanted = change.forms.some(Boolean) ? flagsForTranslation(entry) : entry.flags
  const flags = [...(isFuzzy ? ['fuzzy'] : []), ...wanted.filter((flag) => flag !== 'fuzzy')]

  const comments = [
    ...inTarget.filter((comment) => !NOT_A_TRANSLATORS.test(comment)),
    ...drafts.map((text) => `# Earlier draft: ${JSON.stringify(text)}`),
    ...inTemplate.filter((comment) => /^#[.:,]/.test(comment)),
  ]
  return flags.join() === entry.flags.join() ? comments : withFlags(comments, flags)
}

/** `msgfmt` refuses any translation of such a message, unless it is fuzzy. */
function hasUnevenEnds({ id, plural = id }: PoEntry): boolean {
  return id.startsWith('\n') !== plural.startsWith('\n') || id.endsWith('\n') !== plural.endsWith('\n')
}

/** Makes an entry obsolete where it stands. One that was never translated has nothing to keep. */
export function retire(target: Catalog, entry: PoEntry): Edit {
  const { text } = target
  const { start, end } = entry
  if (!hasText(entry)) return { start, end: text[end] === '\n' ? end + 1 : end, text: '' }

  const comments = commentsOf(target, entry)
    .filter((comment) => !FROM_THE_CODE.test(comment))
    .map((comment) => comment.replace(/^#\|/, '#~|'))
  const body = text
    .slice(entry.idStart, end)
    .split('\n')
    .filter((line) => line.trim() !== '')

  return { start, end, text: asLines([...comments, ...body.map((line) => `#~ ${line.trimStart()}`)]) }
}

/** Rewrites the flags of an entry, and no other line of it. */
export function reflag(target: Catalog, entry: PoEntry, flags: readonly string[]): Edit {
  return { start: entry.start, end: entry.idStart, text: asLines(withFlags(commentsOf(target, entry), flags)) }
}

/** These comments with one line for these flags, in the place where gettext writes it. */
function withFlags(comments: readonly string[], flags: readonly string[]): string[] {
  const others = comments.filter((comment) => !comment.startsWith('#,'))
  const at = comments.findIndex((comment) => /^#[,|]/.test(comment))

  return flags.length === 0 ? others : others.toSpliced(at < 0 ? others.length : at, 0, `#, ${flags.join(', ')}`)
}

function asLines(comments: readonly string[]): string {
  return comments.map((comment) => `${comment}\n`).join('')
}
