// A lockfile records what each translation was made from. A unit may have several lines, after a merge or a crash
// between two writes; the one whose hash matches the text in the output is the true one.

import { DragomanError, type Locked, type Unit } from '../../contracts/index.js'
import { addTo } from '../../core/collections.js'
import { digest } from '../../core/digest.js'

export type Author =
  | { kind: 'person' }
  /** The source's own text: right for a verbatim unit, and still to be translated for any other. */
  | { kind: 'copy' }
  | { kind: 'model' | 'pseudo'; model: string; guidance: string }

export interface LockEntry {
  /** Hashes of the unit's key, text with context, note and translation. */
  id: string
  input: string
  note: string
  translation: string
  author: Author
  /** Dragoman marked it for review. */
  flagged?: boolean
  /** Recorded just before its output was written, which may not have happened. */
  pending?: boolean
}

const VERSION = 1
const HEADER = `# dragoman lock ${VERSION}: unit, input, note, translation, author`
const NO_NOTE = '-'
const LINE = /^(\w{16}) (\w{16}) (\w{8}|-) (\w{16}) (person|copy|(model|pseudo):(\S+) (\w{8}))( flagged)?( pending)?$/
const IGNORED = /^(#|<{7}|={7}|>{7}|\|{7}|$)/

export function hashInput({ forms, context }: Unit): string {
  const texts = forms.length === 1 ? forms[0]?.text : [...new Set(forms.map((form) => form.text))].join('\0')
  return digest(`${texts}\x04${context ?? ''}`)
}

export function hashNote({ note }: Unit): string {
  return note ? digest(note).slice(0, 8) : NO_NOTE
}

export function hashTranslation(forms: readonly string[]): string {
  // A locale that gains a plural form has not changed its translations.
  return digest(forms.slice(0, forms.findLastIndex(Boolean) + 1).join('\0'))
}

export class Lock implements Locked {
  readonly entries: readonly LockEntry[]
  readonly #byId = new Map<string, LockEntry[]>()
  #byTranslation: Map<string, string[]> | undefined

  constructor(entries: readonly LockEntry[] = []) {
    this.entries = entries
    for (const entry of entries) addTo(this.#byId, entry.id, entry)
  }

  idOf(key: string): string {
    return digest(key)
  }

  entriesOf(id: string): readonly LockEntry[] {
    return this.#byId.get(id) ?? []
  }

  has(id: string): boolean {
    return this.entriesOf(id).some((entry) => !entry.pending)
  }

  idsTranslatedAs(forms: readonly string[]): readonly string[] {
    if (!this.#byTranslation) {
      this.#byTranslation = new Map()
      for (const { id, translation } of this.entries) addTo(this.#byTranslation, translation, id)
    }
    return [...new Set(this.#byTranslation.get(hashTranslation(forms)))]
  }
}

/** Conflict markers are passed over, so both sides of a conflict count. */
export function parseLock(text: string, path: string): Lock {
  const entries: LockEntry[] = []

  if (Number(/^# dragoman lock (\d+)/m.exec(text)?.[1]) > VERSION) {
    throw new DragomanError('LOCK_TOO_NEW', 'The lockfile was made by a newer release of Dragoman.', {
      file: path,
      line: 1,
      hint: 'Upgrade Dragoman.',
    })
  }

  for (const [index, raw] of text.split('\n').entries()) {
    const line = raw.trim()
    const match = LINE.exec(line)
    if (match) entries.push(entryOf(match))
    else if (!IGNORED.test(line)) {
      throw new DragomanError('LOCK_MALFORMED', 'This lockfile line cannot be read.', {
        file: path,
        line: index + 1,
        hint: 'Delete the lockfile: the next run takes it from git, or else counts every translation as a person’s.',
      })
    }
  }
  return new Lock(entries)
}

/** The readable lines of a lockfile that is not on disk to be corrected. */
export function salvageLock(text: string): Lock {
  const matches = text.split('\n').map((line) => LINE.exec(line.trim()))
  return new Lock(matches.flatMap((match) => (match ? [entryOf(match)] : [])))
}

export function inputsIn(lockText: string): string[] {
  return lockText.match(/(?<=^\w{16} )\w{16}/gm) ?? []
}

function entryOf(match: RegExpExecArray): LockEntry {
  const [, id = '', input = '', note = '', translation = '', plain, kind, model = '', guidance = '', flagged, pending] =
    match
  const author = (kind ? { kind, model, guidance } : { kind: plain }) as Author

  return { id, input, note, translation, author, flagged: Boolean(flagged), pending: Boolean(pending) }
}

/** A model's name as one word of a lockfile line. */
export function lockedModelName(modelId: string): string {
  return modelId.replace(/\s/g, '_')
}

function lineOf({ id, input, note, translation, author, flagged, pending }: LockEntry): string {
  const by = 'model' in author ? `${author.kind}:${author.model} ${author.guidance}` : author.kind
  // Joined, since a template would make a chain of pieces that sorting has to flatten.
  return [id, input, note, translation, by + (flagged ? ' flagged' : '') + (pending ? ' pending' : '')].join(' ')
}

/**
 * Sorting by hash scatters the units that two branches add, and the blank lines keep git from taking changes to
 * neighbouring units for a conflict.
 */
export function formatLock(entries: readonly LockEntry[]): string {
  return joinLines(new Set(entries.map(lineOf)))
}

function joinLines(lines: ReadonlySet<string>): string {
  return `${[HEADER, ...[...lines].sort()].join('\n\n')}\n`
}

/** The lock to write before an output: true of the old output and of the new one. */
export function formatInterimLock(before: readonly LockEntry[], after: readonly LockEntry[]): string {
  const lines = new Set(before.map(lineOf))
  const written = new Set(before)
  const added = after.filter((entry) => !written.has(entry) && !lines.has(lineOf(entry)))

  for (const entry of added) lines.add(lineOf({ ...entry, pending: true }))
  return joinLines(lines)
}

/** Git may check a lockfile out with CRLF. */
export function lockTextOf(bytes: Buffer | undefined): string | undefined {
  return bytes?.toString().replaceAll('\r\n', '\n')
}
