// Decides which fields of the front matter are written, and indents each for the place where it will stand.
import type { Orphan } from '../../../runtime/contracts/index.js'
import { blocksOf, type FieldMatch } from './fields.js'
import type { Field, Slot } from './page.js'
import type { SourceBlock, SourceText, TargetBlock } from './recognise.js'

export interface FieldLine<S extends Slot = Slot> {
  source?: SourceBlock<S>
  target?: TargetBlock<S>
  /** The indentation and dashes that it must start with. Undefined for a line that keeps its own. */
  lead?: string
  /** It is an item of a list, whose own dash is no part of the lead. */
  isItem: boolean
}

/** What the alignment has found so far. The sets and the orphans are added to. */
export interface FieldGround<S extends Slot> {
  sources: readonly SourceBlock<S>[]
  targets: readonly TargetBlock<S>[]
  /** The source's blocks that the lock knows and the target lacks. */
  omitted: Set<SourceBlock>
  dropped: Set<TargetBlock<S>>
  orphans: Orphan[]
}

export function fieldLines<S extends Slot>(root: FieldMatch, ground: FieldGround<S>): FieldLine<S>[] {
  const { sources, targets, omitted, dropped, orphans } = ground
  const lines: FieldLine<S>[] = []
  let dashes: number[] = []

  // A text that the source has moved to another key is neither deleted from the target nor a person's addition to it.
  const lacking = new Set(blocksOf(root.source, sources).flatMap((block) => (isInPlace(block) ? [] : contentOf(block))))
  const leftBehind = ({ source, knownInsertion, slots: [first] }: TargetBlock): SourceText[] => {
    const contents = knownInsertion || (source && isInPlace(source)) ? [] : [...(first?.wording.contents.keys() ?? [])]
    return contents.filter((content) => lacking.has(content))
  }
  const moved = new Set(blocksOf(root.target, targets).flatMap(leftBehind))

  const isDeleted = (block: SourceBlock): boolean =>
    block.copiedAs !== undefined || (omitted.has(block) && !contentOf(block).some((content) => moved.has(content)))
  const isGone = (block: TargetBlock): boolean =>
    leftBehind(block).length > 0 ||
    (!block.knownInsertion && block.slots.every(({ wording }) => wording.goneIds.length > 0))

  function drop(field: Field | undefined): void {
    for (const block of blocksOf(field, targets)) {
      dropped.add(block)
      for (const { slot, wording } of block.slots) {
        orphans.push({ id: wording.goneIds.pop() ?? [...wording.ids][0] ?? '', forms: [slot.text] })
      }
    }
  }

  /** A field is left out or dropped whole, or else what is inside it would lose its parent. */
  function isWritten({ source, target, winner }: FieldMatch): boolean {
    const own = blocksOf(source, sources)

    if (winner === 'source') drop(target)
    if (winner === 'target') for (const block of own) if (!block.target) omitted.add(block)
    if (target && winner !== 'source') {
      const isDropped = !source && !target.closes && blocksOf(target, targets).every(isGone)
      if (isDropped) drop(target)
      return !isDropped
    }

    const isLeftOut = !winner && targets.length > 0 && own.every(isDeleted)
    for (const block of own) {
      if (isLeftOut) omitted.add(block)
      else omitted.delete(block)
    }
    return !isLeftOut
  }

  function visit(match: FieldMatch, column: number | undefined, isDecided: boolean): void {
    if (!isDecided && !isWritten(match)) return

    const present = match.winner === 'source' ? undefined : match.target
    const field = present ?? match.source
    const target = targets[present?.block ?? -1]
    const source = target ? target.source : sources[present ? -1 : (field?.block ?? -1)]
    const isItem = field?.name === undefined

    if (source || target) {
      lines.push({ source, target, lead: column === undefined ? undefined : leadOf(column, dashes), isItem })
      if (column !== undefined) dashes = []
    } else if (isItem && column !== undefined) {
      dashes = [column]
    }

    const taken = present?.children.find((child) => child.column !== undefined)?.column
    for (const child of match.children) {
      const own = (child.target ?? child.source)?.column
      const inset = own === undefined ? undefined : (taken ?? (column ?? 0) + own - (field?.column ?? 0))
      visit(child, inset, !present || match.winner !== undefined)
    }
    if (isItem) dashes = []
  }

  if (root.source || root.target) visit(root, undefined, false)
  return lines
}

function contentOf({ slots }: SourceBlock): SourceText[] {
  return slots.map(({ content }) => content)
}

/** Whether the block that it is paired with holds its locked translation. */
function isInPlace(block: SourceBlock): boolean {
  return contentOf(block).every((content) => block.target?.slots[0]?.wording.contents.has(content))
}

function leadOf(column: number, dashes: readonly number[]): string {
  return Array.from({ length: column }, (_, at) => (dashes.includes(at) ? '-' : ' ')).join('')
}

/** A field's text with its lead. Its further lines move as far as the first does. */
export function withLead(text: string, { lead, isItem }: FieldLine): string {
  const present = (isItem ? /^ */ : /^ *(?:- +)?/).exec(text)?.[0] ?? ''
  if (lead === undefined || lead === present) return text

  const shift = lead.length - present.length
  const shifted = (indent: string): string => ' '.repeat(Math.max(0, indent.length + shift))
  return lead + text.slice(present.length).replace(/(?<=\n) *(?=[^\s])/g, shifted)
}
