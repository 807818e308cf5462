// Headings with an id whose brace is escaped, as in `## Title \{#id}`, which MDX would otherwise take for code.
import type { Locked, Pair } from '../../../runtime/contracts/index.js'
import { type Block, contentKey, mapSlots, type Page } from '../keyless/page.js'
import type { MarkdownSlot } from './slot.js'

type Pages = Pick<Pair<Page<MarkdownSlot>>, 'source' | 'target'>

/** With both braces escaped, which sets it apart from the ids that people usually write. */
const PINNING_ID = /^ \\\{#(\S+)\\\}$/

export function pinningId(id: string | undefined): string {
  return id === undefined ? '' : ` \\{#${id.replaceAll('_', '\\_')}\\}`
}

/** For a site that needs ids. One that only pins a translation is read as anchors are: it is no markup of the heading. */
export function withHeadingIds({ source, target }: Pages): Pages {
  const own = new Set(source.blocks.map(({ slots }) => slots[0]?.heading?.attributes))

  function readPin(block: Block<MarkdownSlot>): Block<MarkdownSlot> {
    const [slot] = block.slots
    const { attributes = '', pins = [] } = slot?.heading ?? {}
    const id = PINNING_ID.exec(attributes)?.[1]?.replaceAll('\\', '')
    if (!slot?.heading || id === undefined || own.has(attributes)) return block

    const heading = { ...slot.heading, pins: [...pins, id], pinnedById: true }
    const markup = block.markup.replace(attributes, '')
    return { ...block, markup, slots: [{ ...slot, end: slot.end + attributes.length, heading }] }
  }

  return {
    source: mapSlots(source, (slot) =>
      slot.heading ? { ...slot, heading: { ...slot.heading, pinnedById: true } } : slot,
    ),
    target: target && { ...target, blocks: target.blocks.map(readPin) },
  }
}

/**
 * The first release took the backslash for the end of the title, so a heading is read that way if the lockfile has it
 * so. The backslash stays outside the slot, and is never written over.
 */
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
  return mapSlots(page, asLocked)
}
