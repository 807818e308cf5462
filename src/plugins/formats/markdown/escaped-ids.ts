// The first release took the backslash of `## Title \{#id}` for the end of the title, and its lockfiles say so.
import type { Locked } from '../../../runtime/contracts/index.js'
import { contentKey, type Page } from '../keyless/page.js'
import type { MarkdownSlot } from './slot.js'

/** Reads such a heading as the lockfile knows it. The backslash stays outside the slot, so it is never written over. */
export function withLockedHeadings(
  page: Page<MarkdownSlot>,
  locked: Locked,
  side: 'source' | 'target',
): Page<MarkdownSlot> {
  if (!page.text.includes('\\{#')) return page

  function asLocked(slot: MarkdownSlot): MarkdownSlot {
    const text = slot.heading?.formerText
    if (text === undefined) return slot

    const isLocked =
      side === 'source'
        ? locked.has(locked.idOf(contentKey({ role: slot.role, text })))
        : locked.idsTranslatedAs([text]).length > 0
    return isLocked ? { ...slot, text } : slot
  }
  return { ...page, blocks: page.blocks.map((block) => ({ ...block, slots: block.slots.map(asLocked) })) }
}
