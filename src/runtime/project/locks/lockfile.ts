// A lockfile records what each translation was made from, who made it, and whether it needs a person's eye. A unit may
// have several lines: those of earlier texts, and others after a merge or a crash. The line whose hash matches the text
// in the output is the true one.
import { DragomanError, type Unit } from '../../contracts/index.js'
import { digest } from '../../core/digest.js'

export type Author =
  | { kind: 'person' }
  /** The source's own text: right for a verbatim unit, and still to be translated for any other. */
  | { kind: 'copy' }
  | { kind: 'model' | 'pseudo'; model: string; guidance: string }

/** Who wrote a text, and what people have made of it. It goes wherever the text goes. */
export interface Standing {
  author: Author
  /** Why it needs a person's eye. */
  flag?: string
  /** A person accepted it with `review approve`. */
  approved?: boolean
  /** `review restore` put it there, so a second one has nothing to do. */
  restored?: boolean
}

export interface LockEntry extends Standing {
  /** Hashes of the unit's key, text with context, note and translation. */
  id: string
  input: string
  note: string
  translation: string
  /** The output bore its format's own review mark, so a person can approve the text by taking that off. */
  marked?: boolean
  /** Recorded just before its output was written, which may not have happened. */
  pending?: boolean
  /** Set once the text has left the output. The higher the number, the later that was. */
  former?: number
  /** A person deleted the text. */
  rejected?: boolean
  /** From `encodeSource`. Copies have none, and neither do the lines of version 1. */
  source?: string
}

export const PERSON: Author = { kind: 'person' }
/** The flag of a text that bears its format's review mark for no other known reason. */
export const MARKED = 'marked'

const VERSION = 2
const HEADER = `# dragoman lock ${VERSION}: unit, input, note, translation, author, state, source`
const NO_NOTE = '-'
const LINE = new RegExp(
  String.raw`^(\w{16}) (\w{16}) (\w{8}|-) (\w{16}) (?:(person|copy)|(model|pseudo):(\S+) (\w{8}))( approved)?( restored)?` +
    String.raw`(?: flag:([a-z-]+))?( flagged)?( pending)?(?: former:(\d+))?( rejected)?(?: (".*"|\[.*\]))?$`,
  's',
)
const IGNORED = /^(#|<{7}|={7}|>{7}|\|{7})/

export function hashInput({ forms, context }: Pick<Unit, 'forms' | 'context'>): string {
  const texts = forms.length === 1 ? forms[0]?.text : [...new Set(forms.map((form) => form.text))].join('\0')
  return digest(`${texts}\x04${context ?? ''}`)
}

export function hashNote({ note }: Unit): string {
  return note ? digest(note).slice(0, 8) : NO_NOTE
}

export function hashTranslation(forms: readonly string[]): string {
  if (forms.length === 1) return digest(forms[0] ?? '')

  // A locale that gains a plural form has not changed its translations.
  return digest(forms.slice(0, forms.findLastIndex(Boolean) + 1).join('\0'))
}

/** A person wrote the text, or accepted it. */
export function isPersons({ author, approved }: Standing): boolean {
  return author.kind === 'person' || Boolean(approved)
}

export function isSameText(one: readonly string[], other: readonly string[]): boolean {
  const covers = (forms: readonly string[], others: readonly string[]): boolean =>
    forms.every((text, index) => text === (others[index] ?? ''))

  return covers(one, other) && (other.length <= one.length || covers(other, one))
}

/** The line is of the text that the output held when the last run ended. */
export function isLive({ pending, former }: LockEntry): boolean {
  return !pending && former === undefined
}

/** Conflict markers are passed over, so both sides of a conflict count. */
export function parseLock(text: string, path: string): LockEntry[] {
  const entries: LockEntry[] = []

  if (Number(/^\uFEFF?# dragoman lock (\d+)/m.exec(text)?.[1]) > VERSION) {
    throw new DragomanError('LOCK_TOO_NEW', 'The lockfile was made by a newer release of Dragoman.', {
      file: path,
      line: 1,
      hint: 'Upgrade Dragoman.',
    })
  }

  const lines = text.split('\n')
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]?.trim()
    if (!line) continue

    const match = LINE.exec(line)
    if (match) entries.push(new ParsedEntry(match, entries.at(-1)))
    else if (!IGNORED.test(line)) {
      throw new DragomanError('LOCK_MALFORMED', 'This lockfile line cannot be read.', {
        file: path,
        line: index + 1,
        hint: 'Delete the lockfile: the next run takes it from git, or else counts every translation as a person’s.',
      })
    }
  }
  return entries
}

/** The readable lines of a lockfile that is not on disk to be corrected. */
export function salvageLock(text: string): LockEntry[] {
  const matches = text.split('\n').map((line) => LINE.exec(line.trim()))
  return matches.flatMap((match) => (match ? [new ParsedEntry(match)] : []))
}

export function inputsIn(lockText: string): string[] {
  return (lockText.match(/^\w{16} \w{16}/gm) ?? []).map(inputOfLine)
}

/** Whether a translation's current line is of version 1, and so has no source. */
export function lacksSources(lockText: string): boolean {
  return linesOfLock(lockText).some((line) => !/["\]]$| copy\b| former:/.test(line))
}

export function idOfLine(line: string): string {
  return line.slice(0, 16)
}

export function inputOfLine(line: string): string {
  return line.slice(17, 33)
}

/** It remembers its line, which need not be printed again. A changed copy, made with a spread, does not. */
class ParsedEntry implements LockEntry {
  readonly #line: string
  readonly id: string
  readonly input: string
  readonly note: string
  readonly translation: string
  readonly author: Author
  readonly approved: boolean
  readonly restored: boolean
  readonly flag: string | undefined
  readonly marked: boolean
  readonly pending: boolean
  readonly former: number | undefined
  readonly rejected: boolean
  readonly source: string | undefined

  constructor(match: RegExpExecArray, previous?: LockEntry) {
    const { 1: id = '', 2: input = '', 3: note = '', 4: translation = '', 16: source } = match
    const { 9: approved, 10: restored, 11: flag, 12: marked, 13: pending, 14: former, 15: rejected } = match

    this.#line = match.input
    this.id = id
    this.input = input
    this.note = note
    this.translation = translation
    this.author = authorOf(match, previous?.author)
    this.approved = Boolean(approved)
    this.restored = Boolean(restored)
    this.flag = flag ?? (marked && MARKED)
    this.marked = Boolean(marked)
    this.pending = Boolean(pending)
    this.former = former === undefined ? undefined : Number(former)
    this.rejected = Boolean(rejected)
    this.source = source
  }

  static lineOf(entry: LockEntry): string | undefined {
    return #line in entry ? entry.#line : undefined
  }
}

/** Most lines have the author of the one before, and share that object. */
function authorOf({ 5: plain, 6: kind, 7: model, 8: guidance }: RegExpExecArray, previous?: Author): Author {
  if (plain) return plain === 'person' ? PERSON : { kind: 'copy' }

  const isSame = previous && 'model' in previous && previous.kind === kind && previous.model === model
  return isSame && previous.guidance === guidance ? previous : ({ kind, model, guidance } as Author)
}

/** A model's name as one word of a lockfile line. */
export function lockedModelName(modelId: string): string {
  return modelId.replace(/\s/g, '_')
}

export function lineOf(entry: LockEntry): string {
  return ParsedEntry.lineOf(entry) ?? print(entry)
}

function print(entry: LockEntry): string {
  const { author } = entry
  const words = [entry.id, entry.input, entry.note, entry.translation]

  words.push('model' in author ? `${author.kind}:${author.model} ${author.guidance}` : author.kind)
  if (entry.approved) words.push('approved')
  if (entry.restored) words.push('restored')
  if (entry.flag && entry.flag !== MARKED) words.push(`flag:${entry.flag}`)
  if (entry.marked) words.push('flagged')
  if (entry.pending) words.push('pending')
  if (entry.former !== undefined) words.push(`former:${entry.former}`)
  if (entry.rejected) words.push('rejected')
  if (entry.source) words.push(entry.source)
  return words.join(' ')
}

/**
 * Sorting by hash scatters the units that two branches add, and the blank lines keep git from taking changes to
 * neighbouring units for a conflict. `others` are lines that have not been parsed.
 */
export function formatLock(entries: readonly LockEntry[], others: readonly string[] = []): string {
  const lines = others.concat(entries.map(lineOf)).sort()
  const distinct = lines.filter((line, index) => line !== lines[index - 1])

  return `${[HEADER, ...distinct].join('\n\n')}\n`
}

/** Of a text that `formatLock` made. */
export function linesOfLock(lockText: string): string[] {
  return lockText.trimEnd().split('\n\n').slice(1)
}

/** Whether a lockfile holds just these lines. The header does not count, so a new version alone rewrites nothing. */
export function lockHolds(
  lockText: string | undefined,
  entries: readonly LockEntry[],
  others?: readonly string[],
): boolean {
  if (lockText === undefined) return entries.length === 0

  const body = (text: string): string => text.slice(text.indexOf('\n'))
  return lockText.startsWith('# dragoman lock ') && body(lockText) === body(formatLock(entries, others))
}

/** The lock to write before an output: true of the old output and of the new one. */
export function formatInterimLock(
  before: readonly LockEntry[],
  after: readonly LockEntry[],
  others?: readonly string[],
): string {
  const written = new Set(before)
  const unwritten = after.filter((entry) => !written.has(entry))
  const ids = new Set(unwritten.map(({ id }) => id))
  const lines = new Set(before.filter(({ id }) => ids.has(id)).map(lineOf))
  const added = unwritten.filter((entry) => lines.size === 0 || !lines.has(lineOf(entry)))

  return formatLock([...before, ...added.map((entry) => Object.assign({}, entry, { pending: true }))], others)
}

/** Git may check a lockfile out with CRLF, and an editor may add a byte order mark. */
export function lockTextOf(bytes: Buffer | undefined): string | undefined {
  return bytes
    ?.toString()
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
}
