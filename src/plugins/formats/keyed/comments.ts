// The comments that belong to an entry. They move with it, and are its note for the model.
import type { Span } from '../../../runtime/contracts/index.js'
import { indentAt } from '../lines.js'
import type { Entry } from './outline.js'

export interface Comment extends Span {
  /** Without its delimiters. */
  text: string
}

const FILE_NOTICE = /copyright|licen[cs]ed?\b|SPDX-/i
const SAME_LINE = /^[ \t]*$/
const NEXT_LINE = /^[ \t\r]*(\n[ \t]*)?$/

/** Gives siblings the comments right above them and at the end of their line, as their notes. Both are in order. */
export function attachComments(text: string, entries: readonly Entry[], comments: readonly Comment[]): void {
  if (comments.length === 0) return
  let next = 0

  for (const [index, entry] of entries.entries()) {
    const first = next
    while ((comments[next]?.start ?? Number.POSITIVE_INFINITY) < entry.start) next++

    const own: Comment[] = []
    for (const comment of comments.slice(first, next).reverse()) {
      const adjacent = NEXT_LINE.test(text.slice(comment.end, entry.lead ?? entry.start))
      if (!adjacent || indentAt(text, comment.start) === undefined) break

      entry.lead = comment.start
      own.push(comment)
    }
    own.reverse()

    if (index === 0 && own.some((comment) => FILE_NOTICE.test(comment.text))) {
      entry.lead = undefined
      own.length = 0
    }

    const end = entry.after ?? entry.end
    while ((comments[next]?.start ?? Number.POSITIVE_INFINITY) < end) next++

    const trailing = comments[next]
    if (trailing && SAME_LINE.test(text.slice(end, trailing.start))) {
      entry.after = trailing.end
      own.push(trailing)
      next++
    }

    if (own.length > 0) entry.note ??= noteOf(own.map((comment) => comment.text))
  }
}

export function noteOf(parts: readonly (string | undefined)[]): string | undefined {
  return parts.join(' ').replace(/\s+/g, ' ').trim() || undefined
}
