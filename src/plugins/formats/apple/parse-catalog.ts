// A string catalog is large, so the version that is read back after a write takes over the strings that have not changed.
import { FormatError } from '../../../runtime/contracts/index.js'
import { type JsonEntry, parseJson, stringAt } from '../json/tree.js'
import { childOf } from '../keyed/outline.js'
import { indentOf } from '../keyed/spacing.js'
import { refuseTooMany, refuseTooManyLines, refuseTooManyMatches } from '../limits.js'
import { lineFinder, malformed } from '../lines.js'

/** A member of `strings`. */
export interface CatalogString {
  entry: JsonEntry
  /** What the entry was parsed from, and its offsets refer to. */
  text: string
  /** Added to those offsets, it gives the catalog's. */
  shift: number
}

export interface StringCatalog {
  text: string
  sourceLanguage: string
  /** In the file's order. A key may stand twice. */
  members: CatalogString[]
  /** That of the members. */
  indent: string
  lineAt(offset: number): number
}

/** A catalog holds every locale, with four keys or more for each translation. */
const KEYS = 'keys in a string catalog'

export function parseStringCatalog(text: string, earlier?: StringCatalog): StringCatalog {
  refuseTooManyLines(text)
  refuseTooManyMatches(KEYS, text, /" ?:/g)

  const members = earlier && membersAfterEdit(text, earlier)
  if (members) return { ...earlier, text, members, lineAt: lineFinder(text) }

  const { root } = parseJson(text, { counted: KEYS })
  const sourceLanguage = stringAt(root, 'sourceLanguage')
  const strings = childOf(root, 'strings')
  if (!sourceLanguage || !strings?.children || strings.list)
    throw malformed('The file is not a string catalog: it needs "sourceLanguage" and "strings".', text, root.start)

  refuseTooMany('entries', strings.children.length)
  return {
    text,
    sourceLanguage,
    members: strings.children.map((entry) => ({ entry, text, shift: 0 })),
    indent: indentOf(text, strings) ?? indentOf(text, root) ?? '',
    lineAt: lineFinder(text),
  }
}

/** Undefined unless the text differs from the earlier one only inside its members. */
function membersAfterEdit(text: string, earlier: StringCatalog): CatalogString[] | undefined {
  const members: CatalogString[] = []
  let earlierEnd = 0
  let end = 0

  const holds = (at: number, piece: string): boolean => text.slice(at, at + piece.length) === piece

  for (const old of earlier.members) {
    const gap = earlier.text.slice(earlierEnd, old.entry.start + old.shift)
    if (!holds(end, gap)) return undefined

    const start = end + gap.length
    const isSame = old.entry.children && holds(start, old.text.slice(old.entry.start, old.entry.end))
    const member = isSame ? { ...old, shift: start - old.entry.start } : parseMember(text, start)
    if (!member) return undefined

    members.push(member)
    earlierEnd = old.entry.end + old.shift
    end = member.entry.end + member.shift
  }
  return text.slice(end) === earlier.text.slice(earlierEnd) ? members : undefined
}

/** Undefined for anything but a key with an object. Parsing the whole file then says what is wrong, if anything is. */
function parseMember(catalog: string, start: number): CatalogString | undefined {
  const end = endOfObject(catalog, start)
  if (end === undefined) return undefined

  try {
    const text = `{${catalog.slice(start, end)}}`
    const [entry, another] = parseJson(text, { counted: KEYS }).root.children ?? []
    return entry?.start === 1 && !another ? { entry, text, shift: start - 1 } : undefined
  } catch (error) {
    if (error instanceof FormatError) return undefined
    throw error
  }
}

/** Where the first object after `start` closes. */
function endOfObject(text: string, start: number): number | undefined {
  let depth = 0
  let isInString = false

  for (let at = start; at < text.length; at++) {
    const character = text[at]
    if (character === '"') isInString = !isInString
    else if (isInString) at += Number(character === '\\')
    else if (character === '{') depth++
    else if (character === '}' && --depth <= 0) return at + 1
  }
  return undefined
}
