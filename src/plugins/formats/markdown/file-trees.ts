// A file tree is a list in which each item starts with a file's name, and may go on with a remark.
import type { Mask, Span } from '../../../runtime/contracts/index.js'
import type { Line } from '../lines.js'
import { type MarkdownSlot, proseSlot } from './slot.js'

/** Starlight's component and its Markdoc tag, and the container of VuePress and VitePress themes. */
const TREES: [opens: RegExp, closes: RegExp][] = [
  [/^[\s>]*<FileTree(?:\s[^>]*)?(?<!\/)>\s*$/, /<\/FileTree>/],
  [/^[\s>]*\{% *filetree\b/, /\{% *\/filetree/],
  [/^[\s>]*:{3,} *file-?tree\b/, /^[\s>]*:{3,}\s*$/],
]

/** Tells, for offsets in rising order, whether they are in a tree. `lines` are those outside fenced code. */
export function fileTreeFinder(lines: readonly Line[]): (offset: number) => boolean {
  const trees: Span[] = []
  let open: { start: number; closes: RegExp } | undefined

  for (const { text, start } of lines) {
    if (open?.closes.test(text)) {
      trees.push({ start: open.start, end: start })
      open = undefined
    } else if (!open && /tree/i.test(text)) {
      const closes = TREES.find(([opens]) => opens.test(text))?.[1]
      open = closes && { start, closes }
    }
  }

  let next = 0
  return (offset) => {
    while ((trees[next]?.end ?? Infinity) <= offset) next++
    return offset > (trees[next]?.start ?? Infinity)
  }
}

/** Masks the name, with all the markup that is in or around it. */
export function fileSlot(slot: MarkdownSlot): MarkdownSlot {
  const { text, masks = [] } = slot
  const wordEnd = (from: number): number => from + text.slice(from).search(/\s|$/)
  let [end, depth, used] = [wordEnd(0), 0, 0]

  for (let mask = masks[0]; mask && (mask.start < end || depth > 0); mask = masks[++used]) {
    if (mask.side) depth += mask.side === 'open' ? 1 : -1
    end = Math.max(end, wordEnd(mask.end))
  }

  const name: Mask = { start: 0, end }
  return proseSlot('file', slot, { text, masks: [name, ...masks.slice(used)] })
}
