import type { Locked, Reading, Translation, Unit, VariableSyntax } from '../../../runtime/contracts/index.js'
import type { Alignment, BlockMatch, SlotMatch } from './align.js'
import { findLeftovers } from './leftovers.js'
import { insertionMemo, isLocked, type Memo, markupMemo, orderMemo, PAGE_START } from './memos.js'
import { type SourceBlock, type TargetBlock, textOf } from './recognise.js'
import { findRivals } from './rivals.js'

type Rivals = ReadonlySet<SourceBlock | TargetBlock>

export function readingOf(alignment: Alignment, locked: Locked, variables: VariableSyntax): Reading {
  const { blocks, targets, orphans, movedBy, doubt } = alignment
  const sources = blocks.map(({ source }) => source)
  const rivals = findRivals(sources, targets)
  const leftovers = findLeftovers(alignment, locked)
  const units = blocks.flatMap((block) => {
    const own = block.slots.map((slot) => unitOf(slot, block, variables, rivals))
    if (own[0] && leftovers.has(block.source)) own[0].flag = 'left-beside'
    return own
  })
  const outdated = movedBy === 'source' || blocks.some(({ markupChanged }) => markupChanged)

  return { units: units.concat(memoUnits(alignment, locked, rivals)), orphans, keyless: true, outdated, doubt }
}

function unitOf(match: SlotMatch, block: BlockMatch, variables: VariableSyntax, rivals: Rivals): Unit {
  const { key, slot, formerId } = match
  const { copiedAs } = block.source
  const formerForm = copiedAs && block.source.block.keyed ? { text: copiedAs.text } : slot.formerForm

  return {
    key,
    line: block.source.block.line,
    forms: [{ text: slot.localText ?? slot.text, masks: slot.masks }],
    formerForms: formerForm && [formerForm],
    variables,
    verbatim: slot.verbatim,
    translation: translationOf(match, block),
    formerId,
    flag: rivals.has(block.source) ? 'doubled' : slot.holdsWords ? 'copied-code' : undefined,
  }
}

function translationOf({ place, displaced, omitted }: SlotMatch, block: BlockMatch): Translation | undefined {
  if (omitted || block.omitted) return { forms: [''], omitted: true }
  if (place === undefined || displaced) return undefined

  return { forms: [place.text], line: block.source.target?.block.line }
}

/** A memo is locked by giving it a translation, which it gets only once it is true of the target too. */
function memoUnits({ blocks, targets, dropped, movedBy }: Alignment, locked: Locked, rivals: Rivals): Unit[] {
  const units = new Map<string, Unit>()
  const add = (memo: Memo, line: number, holds: boolean): void => {
    const translation = holds || (targets.length > 0 && isLocked(locked, memo)) ? { forms: [memo.text] } : undefined
    units.set(memo.key, { key: memo.key, line, forms: [{ text: memo.text }], verbatim: true, translation })
  }
  const isPlaced = ({ source, omitted, slots }: BlockMatch): boolean =>
    omitted || (source.target !== undefined && !slots.some(({ displaced }) => displaced))

  for (const [at, match] of blocks.entries()) {
    const { block, signature, slots } = match.source
    const previous = blocks[at - 1]
    const inPlace = isPlaced(match) && (!previous || isPlaced(previous)) && movedBy !== 'source'

    add(orderMemo(previous?.source.signature ?? PAGE_START, signature), block.line, inPlace)
    if (slots[0] && (block.markup !== '' || slots[0].content.inSource > 1)) {
      add(markupMemo(slots[0].content.id, block.markup), block.line, isPlaced(match) && !match.markupChanged)
    }
  }

  for (const target of targets) {
    if (!target.source && !dropped.has(target)) add(insertionMemo(textOf(target.block)), 1, !rivals.has(target))
  }
  return [...units.values()]
}
