// Puts a target together from its own blocks and, where it has none, from the source's.
import type { Change } from '../../../runtime/contracts/index.js'
import { applyEdits, type Edit } from '../splice.js'
import { type Alignment, type BlockMatch, isRebuilt, type SlotMatch } from './align.js'
import { withLead } from './field-lines.js'
import type { Block, Page, Slot } from './page.js'
import { type TargetBlock, unpairedBeside } from './recognise.js'

/** Gives the characters that stand for `text` in `host`, a slot of either file. */
export type Speller<S extends Slot> = (text: string, host: S, match: SlotMatch<S>) => string

export interface Writing<S extends Slot> {
  source: Page<S>
  target: Page<S> | undefined
  alignment: Alignment<S>
  changes: ReadonlyMap<string, Change>
  spell: Speller<S>
  /** Whether a translation must be spelled again although its text stays. */
  isStale(match: SlotMatch<S>): boolean
}

/** A block of the output, with its place in either file or in both. */
interface Piece {
  text: string
  kind: string
  inSource?: number
  inTarget?: number
  /** Its markup is the source's. */
  rebuilt?: boolean
  keyed?: boolean
}

/** One of the files, as a model for the space between blocks. */
interface Spacing {
  text: string
  blocks: readonly Block[]
}

export function writePage<S extends Slot>(writing: Writing<S>): string | undefined {
  const { source, target, alignment } = writing
  const pieces: Piece[] = []

  for (const line of alignment.fields) {
    const match = alignment.blocks[line.source?.index ?? -1]
    const piece = match ? translatedPiece(match, writing) : line.target && insertedPiece(line.target, target)
    if (piece === undefined) return undefined
    pieces.push({ ...piece, text: withLead(piece.text, line), keyed: true })
  }

  for (const entry of outputOrder(alignment)) {
    if (('markupChanged' in entry ? entry.source : entry).block.keyed) continue

    const piece = 'markupChanged' in entry ? translatedPiece(entry, writing) : insertedPiece(entry, target)
    if (piece === undefined) return undefined
    pieces.push(piece)
  }

  const own: Spacing = { text: target?.text ?? '', blocks: alignment.targets.map(({ block }) => block) }
  const { text, blocks } = own.blocks.length > 0 ? own : source
  if (pieces.length === 0) return source.blocks.length === 0 ? source.text : ''

  const body = pieces.map((piece, at) => {
    const previous = pieces[at - 1]
    return previous ? gapBetween(previous, piece, source, own) + piece.text : piece.text
  })
  return text.slice(0, blocks[0]?.start) + body.join('') + text.slice(blocks.at(-1)?.end)
}

/** A block that only one file has goes after the paired block that precedes it in that file. */
export function outputOrder<S extends Slot>(alignment: Alignment<S>): (BlockMatch<S> | TargetBlock<S>)[] {
  const { blocks, targets, dropped, movedBy } = alignment
  const paired = blocks.filter(({ source }) => source.target)
  if (movedBy === 'person') paired.sort((a, b) => (a.source.target?.index ?? 0) - (b.source.target?.index ?? 0))

  const sources = blocks.map(({ source }) => source)
  const order: (BlockMatch<S> | TargetBlock<S>)[] = []

  for (const match of [undefined, ...paired]) {
    const added = unpairedBeside(sources, match?.source.index ?? -1)
      .map(({ index }) => blocks[index] as BlockMatch<S>)
      .filter(({ omitted }) => !omitted)
    const inserted = unpairedBeside(targets, match?.source.target?.index ?? -1).filter((own) => !dropped.has(own))

    if (match) order.push(match)
    if (added.length + inserted.length === 0) continue

    // More rows or items belong with the earlier ones, not after a person's remark on them.
    const kind = match?.source.block.kind
    const continues = ({ block }: { block: Block }): boolean =>
      block.header === true || (block.kind === kind && !block.splittable)
    const [firstAdded, laterAdded] = splitWhile(added, ({ source }) => continues(source))
    const [firstInserted, laterInserted] = splitWhile(inserted, continues)

    for (const run of [firstInserted, firstAdded, laterInserted, laterAdded]) for (const own of run) order.push(own)
  }
  return order
}

function splitWhile<T>(items: T[], holds: (item: T) => boolean): [T[], T[]] {
  const at = items.findIndex((item) => !holds(item))
  return at < 0 ? [items, []] : [items.slice(0, at), items.slice(at)]
}

function insertedPiece({ block, index }: TargetBlock, target: Page | undefined): Piece {
  return { text: target?.text.slice(block.start, block.end) ?? '', kind: block.kind, inTarget: index }
}

function translatedPiece<S extends Slot>(match: BlockMatch<S>, writing: Writing<S>): Piece | undefined {
  const { source, target, changes, spell, isStale } = writing
  const present = match.source.target
  const rebuilt = isRebuilt(match)
  const [page, block] = rebuilt || !target || !present ? [source, match.source.block] : [target, present.block]
  const edits: Edit[] = []

  for (const slotMatch of match.slots) {
    const host = rebuilt ? slotMatch.slot : slotMatch.place
    const text = textFor(slotMatch, changes)
    if (text === undefined) return undefined
    if (host === undefined || isLeftAlone(match, slotMatch, text, isStale)) continue

    const spelled = text === '' ? '' : spell(text, host, slotMatch)
    edits.push({ start: host.start - block.start, end: host.end - block.start, text: spelled })
  }

  const text = applyEdits(page.text.slice(block.start, block.end), edits)
  return { text, kind: block.kind, inSource: match.source.index, inTarget: present?.index, rebuilt }
}

/** Undefined while the slot has no translation. */
export function textFor(
  { key, place, displaced, omitted }: SlotMatch,
  changes: ReadonlyMap<string, Change>,
): string | undefined {
  return omitted ? '' : (changes.get(key)?.forms[0] ?? (displaced ? undefined : place?.text))
}

/** Whether the target's own characters stay in a slot that is to hold `text`. */
export function isLeftAlone<S extends Slot>(
  block: BlockMatch<S>,
  slot: SlotMatch<S>,
  text: string,
  isStale: Writing<S>['isStale'],
): boolean {
  return !isRebuilt(block) && text === slot.place?.text && !isStale(slot)
}

function gapAfter({ text, blocks }: Spacing, index: number): string | undefined {
  const [before, after] = [blocks[index], blocks[index + 1]]
  return before && after ? text.slice(before.end, after.start) : undefined
}

function gapBetween(first: Piece, second: Piece, source: Spacing, target: Spacing): string {
  const shared = (file: Spacing, a: number | undefined, b: number | undefined): string | undefined =>
    a !== undefined && b === a + 1 ? gapAfter(file, a) : undefined
  const inSource = shared(source, first.inSource, second.inSource)
  const inTarget = shared(target, first.inTarget, second.inTarget)
  const known = first.rebuilt || second.rebuilt ? (inSource ?? inTarget) : (inTarget ?? inSource)
  if (known !== undefined) return known
  if (second.keyed) return '\n'

  // They are neighbours in neither file. Without a blank line they could merge, unless they are of one kind and had
  // none before.
  const gaps = [ownGap(first, 0, source, target), ownGap(second, -1, source, target)].filter((gap) => gap !== undefined)
  const isTight = ({ text }: { text: string }): boolean => text.indexOf('\n') === text.lastIndexOf('\n')
  const tight = gaps.find((gap) => isTight(gap) && gap.kinds === `${first.kind} ${second.kind}`)
  const loose = gaps.filter((gap) => !isTight(gap)).sort((a, b) => a.text.length - b.text.length)

  return (tight ?? loose[0])?.text ?? '\n\n'
}

/** The gap after a piece (`side` 0) or before it (-1) in the file that it comes from. */
function ownGap(
  piece: Piece,
  side: 0 | -1,
  source: Spacing,
  target: Spacing,
): { text: string; kinds: string } | undefined {
  const [file, index = 0] = piece.rebuilt ? [source, piece.inSource] : [target, piece.inTarget]
  const text = gapAfter(file, index + side)
  const kinds = `${file.blocks[index + side]?.kind} ${file.blocks[index + side + 1]?.kind}`

  return text === undefined ? undefined : { text, kinds }
}
