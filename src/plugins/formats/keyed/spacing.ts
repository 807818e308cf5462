// The white space, commas and loose comments between a group's entries.

import { indentAt } from '../lines.js'
import type { Entry, Outline } from './outline.js'

export type Shift = (text: string) => string

export const unshifted: Shift = (text) => text

/** A child of a group, as it will be written. */
export interface WrittenChild {
  /** What stands before it. Undefined takes the group's usual gap. */
  gap?: string
  /** With its comments above. Undefined for a child that is left out. */
  body: string | undefined
  beforeComma?: string
  afterComma?: string
}

/** What a group has around and between its children. */
export interface Frame {
  head: string
  usualGap: string
  tail: string
  commas?: boolean
  trailingComma?: boolean
}

const startOf = (entry: Entry): number => entry.lead ?? entry.start
const endOf = (entry: Entry): number => entry.after ?? entry.end
const trailingSpace = (text: string): string => text.slice(text.trimEnd().length)

/** A piece for the child at `index`, with the text around it as it stands. */
export function pieceOf(
  text: string,
  siblings: readonly Entry[],
  index: number,
  body: string | undefined,
): WrittenChild {
  const entry = siblings[index]
  const previous = siblings[index - 1]
  if (!entry) return { body }

  return {
    gap: previous && text.slice(endOf(previous), startOf(entry)),
    body,
    beforeComma: entry.comma === undefined ? '' : text.slice(entry.end, entry.comma),
    afterComma: text.slice(entry.comma === undefined ? entry.end : entry.comma + 1, endOf(entry)),
  }
}

/** The indentation of a group's children. Undefined if they share a line with what is before them. */
export function indentOf(text: string, group: Entry): string | undefined {
  const first = group.children?.[0]
  return group.indent ?? (first && indentAt(text, first.start))
}

/** One level of a file's indentation. */
export function stepOf(text: string): string | undefined {
  return /^[ \t]+(?=["<][^!])/m.exec(text)?.[0]
}

/** Moves lines from one indentation to another. Deeper levels change from one step to another, if those are given. */
export function shiftBetween(from: string, to: string, fromStep?: string, toStep?: string): Shift {
  const restep = fromStep && toStep && fromStep !== toStep
  if (from === to && !restep) return unshifted

  return (text) =>
    text.replace(/\n([ \t]*)(?![ \t\r\n])/g, (whole, indent: string) => {
      if (!indent.startsWith(from)) return whole

      const deeper = indent.slice(from.length)
      return `\n${to}${restep ? deeper.replaceAll(fromStep, toStep) : deeper}`
    })
}

/** The commonest gap between a group's children, if it has more than one. */
export function usualGapIn(text: string, { children = [], glue }: Entry): string | undefined {
  const counts = new Map<string, number>()
  let usual = glue
  if (usual !== undefined) return usual

  for (const [index, entry] of children.entries()) {
    const previous = children[index - 1]
    if (!previous) continue

    const gap = trailingSpace(text.slice(endOf(previous), startOf(entry)))
    counts.set(gap, (counts.get(gap) ?? 0) + 1)
    if (usual === undefined || (counts.get(gap) ?? 0) > (counts.get(usual) ?? 0)) usual = gap
  }
  return usual
}

/** The frame of a group that has children. */
export function frameOf(text: string, group: Entry, usualGap = usualGapIn(text, group)): Frame {
  const { children = [], inner = group, commas } = group
  const [first] = children
  const last = children.at(-1)
  const indent = indentOf(text, group)

  return {
    head: text.slice(inner.start, first ? startOf(first) : inner.end),
    usualGap: usualGap ?? (indent === undefined ? ' ' : `\n${indent}`),
    tail: last ? text.slice(endOf(last), inner.end) : '',
    commas,
    trailingComma: last?.comma !== undefined,
  }
}

/** The frame for the first children of a target's empty group: its own comments, and the source's spacing. */
export function borrowFrame(source: Outline, model: Entry, target: Outline, found: Entry, shift: Shift): Frame {
  const { head, usualGap, tail, trailingComma } = frameOf(source.text, model)
  const held = frameOf(target.text, found).head
  const comments = held.trimEnd()
  const opening = shift(trailingSpace(head))
  // Spaces that end a comment's line would become part of a value.
  const closing = comments ? trailingSpace(held).replace(/^[ \t]+/, '') : held

  return {
    head: comments && !opening.includes('\n') ? `${comments}\n\n` : comments + opening,
    usualGap: shift(usualGap),
    tail: shift(trailingSpace(tail)) || closing,
    commas: found.commas,
    trailingComma,
  }
}

/** Joins pieces. The loose comments before one that is left out stay, and so does a blank line. */
export function layOut(pieces: readonly WrittenChild[], frame: Frame): string {
  if (pieces.length === 0) return frame.head + frame.tail

  const last = pieces.findLast(({ body }) => body !== undefined)
  const parts = [frame.head]
  let comments = ''
  let space: string | undefined

  for (const piece of pieces) {
    const { gap = frame.usualGap, body, beforeComma = '', afterComma = '' } = piece
    const loose = gap.trimEnd()
    const wider = space === undefined || (comments === '' && gap.length > space.length)

    if (loose || wider) space = gap.slice(loose.length)
    comments += loose
    if (body === undefined) continue

    const before = parts.length > 1 ? comments + space : comments && (comments + space).trimStart()
    const comma = frame.commas && (piece !== last || frame.trailingComma) ? ',' : ''
    parts.push(before + body + beforeComma + comma + afterComma)
    comments = ''
    space = undefined
  }

  return (last ? parts.join('') : frame.head.trimEnd()) + comments + frame.tail
}
