// Decides what became of each block: translated, new, edited, moved, or added or taken out by a person.
import type { Locked, Orphan } from '../../../runtime/contracts/index.js'
import { type FieldLine, fieldLines } from './field-lines.js'
import { FieldMatcher } from './fields.js'
import { isKeyless, Matcher } from './match.js'
import { isLocked, markupMemo } from './memos.js'
import type { Page, Slot } from './page.js'
import {
  Recogniser,
  type SourceBlock,
  type SourceSlot,
  type SourceText,
  type TargetBlock,
  type TargetSlot,
} from './recognise.js'
import { joinEditedSplits, joinLockedSplits } from './splits.js'

/** A source's slot, and what the target has for it. */
export interface SlotMatch<S extends Slot = Slot> extends SourceSlot<S> {
  /** Where its translation goes. */
  place?: S
  /** The text in that place is a translation of something else. */
  displaced?: boolean
  formerId?: string
  omitted?: boolean
}

export interface BlockMatch<S extends Slot = Slot> {
  source: SourceBlock<S>
  slots: SlotMatch<S>[]
  /** A person took it out. */
  omitted: boolean
  /** The source's markup has changed, and the target still has the old one. */
  markupChanged: boolean
}

export interface Alignment<S extends Slot = Slot> {
  blocks: BlockMatch<S>[]
  targets: TargetBlock<S>[]
  /** The front matter, as it is to be written. */
  fields: FieldLine<S>[]
  /** Translations of blocks that have left the source. Every other unpaired block is a person's. */
  dropped: Set<TargetBlock<S>>
  orphans: Orphan[]
  /** Who put the blocks in another order, if anyone. */
  movedBy?: 'source' | 'person'
  doubt?: string
}

export function align<S extends Slot>(source: Page<S>, target: Page<S> | undefined, locked: Locked): Alignment<S> {
  const known = new Recogniser(source, locked)
  let targets = joinLockedSplits(target?.blocks ?? [], known)
  const matcher = new Matcher(known, targets)
  const fieldMatcher = new FieldMatcher(known.source, targets, (block) => known.hasMoved(block))
  const fieldMatch = fieldMatcher.match(source.fields, target?.fields)

  if (targets.length > 0) {
    matcher.match()
    targets = joinEditedSplits(targets)
    matcher.checkGuesses(targets)
  }

  const orphans: Orphan[] = []
  // A page that would be left with nothing is as good as deleted, and is made afresh.
  const omitted = targets.every(isLeftOver) ? new Set<SourceBlock>() : findOmitted(known.source)
  const slotMatches = known.source.map((block) => matchSlots(block, known, matcher.reviewId(block), orphans))
  const dropped = new Set<TargetBlock<S>>()
  const fields = fieldLines(fieldMatch, { sources: known.source, targets, omitted, dropped, orphans })

  const blocks = known.source.map((block): BlockMatch<S> => {
    const slots = slotMatches[block.index] ?? []
    const match = {
      source: block,
      slots,
      omitted: omitted.has(block),
      markupChanged: markupChanged(block, slots, locked),
    }

    if (isRebuilt(match)) orphans.push(...unplaced(match))
    return match
  })
  for (const block of findDropped(targets, orphans)) dropped.add(block)

  const movers = whoMoved(known)
  const doubt =
    movers.length > 1 ? 'Its blocks have been put in another order, and so have those of the source.' : undefined
  const movedBy = movers[0] ?? (fieldMatcher.reordered ? 'source' : undefined)

  return { blocks, targets, fields, dropped, orphans, movedBy, doubt: matcher.doubt ?? doubt }
}

/** Whether the block is written from the source's markup, and not edited where it stands. */
export function isRebuilt({ source, slots, markupChanged }: BlockMatch): boolean {
  return !source.target || markupChanged || slots.some(({ place, omitted }) => !place && !omitted)
}

/** The texts that a rebuilt block has no place for, such as the cells of a column that is gone. */
function unplaced({ source, slots }: BlockMatch): Orphan[] {
  const places = new Set(slots.map(({ place }) => place))
  const left = source.target?.slots.filter(({ slot }) => !places.has(slot) && slot.text !== '') ?? []

  return left.map(({ slot, wording }) => ({ id: [...wording.ids][0] ?? '', forms: [slot.text] }))
}

/** A locked block that the target lacks was deleted by a person. Further repeats of a locked text are new instead. */
function findOmitted(blocks: readonly SourceBlock[]): Set<SourceBlock> {
  const accounted = new Map<SourceText, number>()
  const account = ({ slots }: SourceBlock): void => {
    for (const { content } of slots) accounted.set(content, (accounted.get(content) ?? 0) + 1)
  }
  for (const block of blocks) if (block.target) account(block)

  const omitted = new Set<SourceBlock>()
  for (const block of blocks.filter(({ target }) => !target).sort((a, b) => b.oldNeighbours - a.oldNeighbours)) {
    const isLocked = block.slots.every(({ content }) => content.inLock > (accounted.get(content) ?? 0))
    if (!isLocked && block.copiedAs === undefined) continue

    omitted.add(block)
    account(block)
  }

  for (const ordered of omitted.size > 0 ? [blocks, blocks.toReversed()] : []) omitRepeats(ordered, omitted)
  return omitted
}

/** A new block beside an equal one that was taken out stays out too. Written, it would be read as that one. */
function omitRepeats(blocks: readonly SourceBlock[], omitted: Set<SourceBlock>): void {
  const justOmitted = new Set<string>()

  for (const block of blocks) {
    if (!block.target && justOmitted.has(block.signature)) omitted.add(block)

    if (omitted.has(block)) justOmitted.add(block.signature)
    else justOmitted.clear()
  }
}

function matchSlots<S extends Slot>(
  block: SourceBlock<S>,
  known: Recogniser<S>,
  reviewId: string | undefined,
  orphans: Orphan[],
): SlotMatch<S>[] {
  const { target, copiedAs } = block
  if (target === undefined)
    return copiedAs ? block.slots.map((own) => ({ ...own, formerId: copiedAs.id })) : block.slots

  const places = placesOf(block.slots, target.slots)
  const unchanged = !known.hasHistory || (block.locked && isInOldPlace(block, known.locked))

  return block.slots.map((source, at): SlotMatch<S> => {
    const found = places[at]
    if (found === undefined) return { ...source, omitted: unchanged }

    const { slot: place, wording } = found
    // Nearly every slot ends here, and spreading an object is slow.
    if (wording.ids.has(source.id))
      return { slot: source.slot, key: source.key, id: source.id, content: source.content, place }

    // An untranslated copy of the source. Its links differ from the target's own, so it would pass for a translation.
    const { text, localText, verbatim } = source.slot
    const isCopy = place.text === text && !verbatim
    if (isCopy && (localText !== undefined || copiedAs !== undefined)) return { ...source, place, displaced: true }
    if (copiedAs !== undefined && !wording.ids.has(copiedAs.id)) return { ...source, place, formerId: copiedAs.id }

    // Repeated texts are numbered, and the numbers shift when one is added or removed.
    const isLocked = known.locked.has(source.id)
    const twinId = wording.contents.get(source.content)
    if (twinId !== undefined) return { ...source, place, formerId: twinId }
    if (unchanged && source.content.inSource <= source.content.inLock && !wording.gone) return { ...source, place }
    if (wording.ids.size === 0) {
      // A paragraph that has only taken on another role says what it said, so a person's edit needs no review.
      return {
        ...source,
        place,
        formerId: isLocked ? undefined : (known.retiredId({ role: 'text', text }) ?? reviewId),
      }
    }

    const formerId = wording.goneIds.pop()
    if (formerId !== undefined && !isLocked) return { ...source, place, formerId }
    orphans.push({ id: formerId ?? ([...wording.ids][0] as string), forms: [place.text] })
    return { ...source, place, displaced: true }
  })
}

/** A value's place is its key, which is part of its markup. That cannot tell apart the items that repeat a text. */
function isInOldPlace({ block, slots: [first], oldNeighbours }: SourceBlock, locked: Locked): boolean {
  if (!block.keyed || !first || block.markup === '') return oldNeighbours > 0
  return first.content.inSource === 1 && isLocked(locked, markupMemo(first.content.id, block.markup))
}

/** With a column added or removed, cells are found by their locked hashes, and the others follow on from those. */
function placesOf<S extends Slot>(sources: SourceSlot<S>[], targets: TargetSlot<S>[]): (TargetSlot<S> | undefined)[] {
  if (sources.length === targets.length) return targets

  const REACH = 8
  let next = 0
  return sources.map(({ content, slot }, at) => {
    const found = targets.slice(next, next + REACH).findIndex(({ wording }) => wording.contents.has(content))
    if (found >= 0) next += found

    const candidate = targets[next]
    const later = sources.slice(at + 1, at + REACH)
    if (found < 0 && later.some((other) => candidate?.wording.contents.has(other.content))) return undefined
    if (found < 0 && candidate?.slot.verbatim !== slot.verbatim) return undefined

    next++
    return candidate
  })
}

function markupChanged({ block, target }: SourceBlock, [first]: SlotMatch[], locked: Locked): boolean {
  if (!target || !first || block.keyed || target.block.markup === block.markup) return false

  if (first.displaced) return true

  const wording = target.slots[0]?.wording
  const ids = wording?.ids.size ? wording.firstIds : [first.content.id]
  const had = (markup: string): boolean => ids.some((id) => isLocked(locked, markupMemo(id, markup)))
  if (had(target.block.markup)) return true

  // Empty markup is usually not recorded. So a locked block without markup is outdated if the source's markup is new.
  return target.block.markup === '' && (wording?.ids.size ?? 0) > 0 && !had(block.markup)
}

/** Whether the block translates texts that have left the source, and that no other block has accounted for yet. */
function isLeftOver({ source, knownInsertion, slots }: TargetBlock): boolean {
  const isKnown = slots.every(({ wording }) => wording.ids.size > 0)
  return !source && !knownInsertion && isKnown && slots.some(({ wording }) => wording.goneIds.length > 0)
}

function findDropped<S extends Slot>(targets: readonly TargetBlock<S>[], orphans: Orphan[]): Set<TargetBlock<S>> {
  const unpaired = (index: number): number => (targets[index] && !targets[index].source ? 1 : 0)
  const company = ({ index }: TargetBlock): number => unpaired(index - 1) + unpaired(index + 1)
  const dropped = new Set<TargetBlock<S>>()

  // Drop only as many copies of a repeated text as the source has lost, starting with those beside other unpaired
  // blocks.
  const candidates = targets.filter(isKeyless).filter(isLeftOver)
  for (const target of candidates.sort((a, b) => company(b) - company(a))) {
    if (!isLeftOver(target)) continue

    dropped.add(target)
    for (const { slot, wording } of target.slots) {
      const id = wording.goneIds.pop()
      if (id !== undefined) orphans.push({ id, forms: [slot.text] })
    }
  }
  return dropped
}

function isRepeated({ slots }: SourceBlock): boolean {
  return slots.every(({ content }) => content.inSource > 1 || content.inLock > 1)
}

/** Finds who reordered the blocks, by whether the lockfile's order agrees with the source's or the target's. */
function whoMoved(known: Recogniser<Slot>): ('source' | 'person')[] {
  // Keys may stand in any order. The last block of the front matter is the first other block's predecessor.
  const paired = known.source.filter(({ target, index }) => target && !known.source[index + 1]?.block.keyed)
  const inTargetOrder = paired.toSorted((a, b) => (a.target?.index ?? 0) - (b.target?.index ?? 0))
  if (paired.every((block, at) => block === inTargetOrder[at])) return []

  const targetPrevious = new Map(inTargetOrder.map((block, at) => [block, inTargetOrder[at - 1]]))
  const movers = new Set<'source' | 'person'>()

  for (const block of paired) {
    const previous = known.source[block.index - 1]
    if (previous === targetPrevious.get(block) || !block.locked || (previous && !previous.locked)) continue
    if (block.block.keyed || (previous && !previous.target)) continue

    if (isRepeated(block) || (previous && isRepeated(previous))) continue

    const formerPrevious = targetPrevious.get(block)
    if (known.wereNeighbours(previous, block)) movers.add('person')
    else if (known.wereNeighbours(formerPrevious, block)) movers.add('source')
  }
  return movers.size > 0 ? [...movers] : ['source']
}
