// Reads a PO file into entries with offsets, so that changes can be spliced into the file's own text.
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import { refuseTooManyLines, refuseTooManyMatches } from '../limits.js'
import { refuseBareReturns } from '../lines.js'
import { fieldsIn, type PoField } from './fields.js'

/** From its first comment to the end of its last line. */
export interface PoEntry extends Span {
  key: string
  /** Of its first keyword. */
  line: number
  /** Entries with the same flags share one array. */
  flags: readonly string[]
  /** Where its `msgctxt` or `msgid` starts, and where its `msgstr` does. */
  idStart: number
  stringsStart: number
  context?: string
  id: string
  plural?: string
  strings: readonly string[]
  obsolete: boolean
}

export interface Catalog {
  text: string
  header?: PoEntry
  /** The entries in use, in order, without the header. */
  active: Map<string, PoEntry>
  obsolete: Map<string, PoEntry>
}

const FIRST_STRING = /\bmsgstr(?:\[0\])?\s*"/g
/** Spaces part flags as commas do, except in `range: 1..9` and between quotes. */
const FLAG = /(?:range:[ \t]*)?(?:"[^"\n]{0,200}"|[^\s,]){1,1000}/g

export function parseCatalog(text: string): Catalog {
  refuseBareReturns(text)
  refuseTooManyMatches('entries', text, FIRST_STRING)
  refuseTooManyLines(text)

  const catalog: Catalog = { text, active: new Map(), obsolete: new Map() }
  const reader = new EntryReader(text)
  for (let entry = reader.read(); entry; entry = reader.read()) register(catalog, entry)

  return catalog
}

export function hasText(entry: PoEntry | undefined): entry is PoEntry {
  return entry?.strings.some(Boolean) ?? false
}

/** Whole lines, without their ends. They are cut out when needed, since few ever are. */
export function commentsOf({ text }: Catalog, { start, idStart }: PoEntry): string[] {
  const lines = text.slice(start, idStart).split(/\r?\n/)
  return lines.map((line) => line.slice(line.search(/#(?!~(?!\|))|$/))).filter(Boolean)
}

function register(catalog: Catalog, entry: PoEntry): void {
  if (entry.obsolete) {
    catalog.obsolete.set(entry.key, entry)
    return
  }

  const twin = entry.key === '' ? catalog.header : catalog.active.get(entry.key)
  if (twin) {
    throw new FormatError(`This message is already defined on line ${twin.line}.`, {
      line: entry.line,
      hint: 'Remove one of the two, or give one a msgctxt. `msguniq` merges duplicates.',
    })
  }

  if (entry.key === '') catalog.header = entry
  else catalog.active.set(entry.key, entry)
}

class EntryReader {
  private readonly fields: Iterator<PoField, undefined>
  private readonly flagLists = new Map<string, readonly string[]>()
  private next: PoField | undefined

  constructor(text: string) {
    this.fields = fieldsIn(text)
    this.next = this.fields.next().value
  }

  /** Undefined at the end of the file. */
  read(): PoEntry | undefined {
    const first = this.next
    if (!first) return undefined

    const context = this.take('msgctxt', first)?.value
    const id = this.take('msgid', first)?.value
    if (id === undefined) throw expected('msgid', first)

    const plural = this.take('msgid_plural', first)?.value
    const strings = this.takeStrings(first, plural !== undefined)

    return {
      key: context === undefined ? id : `${context}\x04${id}`,
      line: first.line,
      start: first.commentsStart,
      idStart: first.start,
      stringsStart: strings[0].start,
      end: (strings.at(-1) ?? strings[0]).end,
      flags: this.flagsOf(first),
      context,
      id,
      plural,
      strings: strings.map(({ value }) => value),
      obsolete: first.obsolete,
    }
  }

  private takeStrings(first: PoField, isPlural: boolean): [PoField, ...PoField[]] {
    const keyword = isPlural ? 'msgstr[0]' : 'msgstr'
    const firstString = this.take(keyword, first)
    if (!firstString) throw expected(keyword, first)

    const strings: [PoField, ...PoField[]] = [firstString]
    while (this.next?.keyword.startsWith('msgstr')) {
      const wanted = `msgstr[${strings.length}]`
      const string = isPlural && this.take(wanted, first)
      if (!string) throw expected(isPlural ? wanted : 'one msgstr', first)
      strings.push(string)
    }
    return strings
  }

  /** The next field, if it has this keyword. `first` is the one that opens its entry. */
  private take(keyword: string, first: PoField): PoField | undefined {
    const field = this.next
    if (field?.keyword !== keyword) return undefined

    if (field.obsolete !== first.obsolete) throw expected('#~ on every line or on none', first)
    if (field !== first && field.commentsStart < field.start)
      throw expected('its comments before its first keyword', first)

    this.next = this.fields.next().value
    return field
  }

  private flagsOf({ flags }: PoField): readonly string[] {
    const list = this.flagLists.get(flags) ?? flags.match(FLAG) ?? []
    this.flagLists.set(flags, list)
    return list
  }
}

function expected(what: string, { line }: PoField): FormatError {
  return new FormatError(`Expected ${what} in this entry.`, {
    line,
    hint: 'An entry is: msgctxt (optional), msgid, then msgstr; or msgid, msgid_plural, then msgstr[0], msgstr[1] and so on.',
  })
}
