// People's texts that Dragoman has taken out of an output. An archive is a set of lines, so any merge of two is sound,
// and a line that cannot be read is kept as it is.
import { posix } from 'node:path'
import * as z from 'zod'
import { localeKey } from '../../contracts/index.js'
import { LOCKS_FOLDER, RECORDS_FOLDER, type Target } from '../targets/target.js'

export const ARCHIVE_FOLDER = `${RECORDS_FOLDER}/archive`
const EXTENSION = '.jsonl'
const CONFLICT_MARKER = /^(<{7}|={7}|>{7}|\|{7})/

const archivedSchema = z.object({
  key: z.string().optional(),
  /** One for each wording of the source. Left out where nothing has recorded it. */
  source: z.array(z.string()).optional(),
  translation: z.array(z.string()),
  /** The hash of the source, by which the text comes back. A text that never had a source has none. */
  input: z.string().optional(),
  flag: z
    .string()
    .regex(/^[a-z-]+$/)
    .optional(),
  approved: z.literal(true).optional(),
  /** Who wrote an approved text, if no person did. Both go into a lockfile's line. */
  author: z.object({ model: z.string().regex(/^\S+$/), guidance: z.string().regex(/^\w{8}$/) }).optional(),
  /** Of two texts for one key and source, the one with the higher number left the output later. */
  order: z.number().default(0),
})

export type Archived = z.output<typeof archivedSchema>

/** A text on its way into the archive. */
export type Displaced = Omit<Archived, 'order'>

export function archivePath({ lock }: Pick<Target, 'lock'>): string {
  return ARCHIVE_FOLDER + lock.slice(LOCKS_FOLDER.length, -'.lock'.length) + EXTENSION
}

export function lockOfArchive(path: string): string {
  return `${LOCKS_FOLDER}${path.slice(ARCHIVE_FOLDER.length, -EXTENSION.length)}.lock`
}

/** The paths of a locale's archives, or of all. Those of sources that are gone are among them. */
export function archivesOf(destination: { list(folder: string): string[] }, locale?: string): string[] {
  const isWanted = (path: string): boolean =>
    !locale || localeKey(posix.basename(path, EXTENSION)) === localeKey(locale)
  return destination
    .list(ARCHIVE_FOLDER)
    .filter((path) => path.endsWith(EXTENSION) && isWanted(path))
    .sort()
}

/** The latest first. */
export function parseArchive(bytes: Buffer | undefined): Archived[] {
  return linesOf(bytes)
    .flatMap((line) => parseLine(line) ?? [])
    .sort((a, b) => b.order - a.order)
}

/** The archive with these texts in it. Undefined if it holds them already, each as the latest of its key and source. */
export function withArchived(bytes: Buffer | undefined, texts: readonly Displaced[]): Buffer | undefined {
  const held = parseArchive(bytes)
  const placeOf = ({ key, input }: Displaced): string => JSON.stringify([key, input])
  const latest = new Map(held.toReversed().map((text) => [placeOf(text), text]))
  const latestOfSource = new Map(held.toReversed().map((text) => [text.input, text]))
  const order = (held[0]?.order ?? 0) + 1

  const added = texts.filter((text) => {
    // After a crash, a page's text may have lost the key under which it was archived.
    const before = text.key === undefined && text.input ? latestOfSource.get(text.input) : latest.get(placeOf(text))
    return !before || lineOf({ ...text, key: before.key }, before.order) !== lineOf(before, before.order)
  })
  return added.length > 0 ? joinLines([...linesOf(bytes), ...added.map((text) => lineOf(text, order))]) : undefined
}

/** Every line of either side, without those that one side has pruned. */
export function mergeArchives(...[ancestor, ours, theirs]: (Buffer | undefined)[]): Buffer | undefined {
  const [old, our, their] = [new Set(linesOf(ancestor)), new Set(linesOf(ours)), new Set(linesOf(theirs))]
  const kept = [...our, ...their].filter((line) => !old.has(line) || (our.has(line) && their.has(line)))

  return kept.length > 0 ? joinLines(kept) : undefined
}

function linesOf(bytes: Buffer | undefined): string[] {
  // Windows PowerShell writes UTF-16, as when it saves what git shows.
  const encoding = bytes?.toString('hex', 0, 2) === 'fffe' ? 'utf16le' : 'utf8'
  const lines = (bytes?.toString(encoding) ?? '').split('\n').map((line) => line.trim())
  return lines.filter((line) => line !== '' && !CONFLICT_MARKER.test(line))
}

function parseLine(line: string): Archived | undefined {
  try {
    return archivedSchema.parse(JSON.parse(line))
  } catch {
    return undefined
  }
}

function lineOf({ key, source, translation, input, flag, approved, author }: Displaced, order: number): string {
  return JSON.stringify({ key, source, translation, input, flag, approved, author, order })
}

/** The blank lines keep git from taking additions near each other for a conflict. */
function joinLines(lines: readonly string[]): Buffer {
  return Buffer.from(`${[...new Set(lines)].sort().join('\n\n')}\n`)
}
