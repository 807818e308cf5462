// A cue's text, between the file's form and the one that is translated.

import type { Mask } from '../../../runtime/contracts/index.js'
import { widthOf } from '../../../runtime/contracts/text-width.js'
import { hasWords } from '../keyless/page.js'
import { breakPoints, cutAt, joinLines, wrap } from '../keyless/wrap.js'
import type { SubtitleKind } from './parse.js'

const TAG: Record<SubtitleKind, RegExp> = {
  srt: /<\/?(?:[biu]|font(?:\s[^<>]*)?)>|\{\\[^{}]*\}/gi,
  vtt: /<\/?(?:[biucv]|lang|ruby|rt)(?:[.\s][^<>]*)?>|<\d[\d:.]*>/g,
}
const SPEAKER = /^(?:<[^<>]*>|\{\\[^{}]*\})*(?:[-–—]|>>|&gt;&gt;|<v[ .]|\p{Lu}[\p{Lu} ]+:)/u
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' }
const LINE_WIDTH = 42
/** How far, as a share of a part, a cut moves to fall after punctuation. */
const PAUSE_PULL = 0.3

export const startsTurn = (line: string): boolean => SPEAKER.test(line)
export const tagsIn = (text: string, syntax: SubtitleKind): string[] => text.match(TAG[syntax]) ?? []
export const withoutTags = (text: string, syntax: SubtitleKind): string => text.replace(TAG[syntax], '')

/** Joins lines, except where another speaker starts. */
export function joinTurns(lines: readonly string[]): string {
  const turns: string[][] = []

  for (const line of lines.map((each) => each.trim()).filter(Boolean)) {
    if (turns.length === 0 || startsTurn(line)) turns.push([])
    turns.at(-1)?.push(line)
  }
  return turns.map(joinLines).join('\n')
}

export function readBody(body: string, syntax: SubtitleKind): string {
  const text = joinTurns(body.split(/[\r\n]/))
  if (syntax === 'srt') return text

  // An escaped tag stays escaped, or it would be written back as a real one.
  return text.replace(/&amp;(?!#?\w+;)|&lt;(?![/\w])|&gt;/g, (entity) => ENTITIES[entity] ?? entity)
}

export function spellBody(text: string, syntax: SubtitleKind): string {
  const turns = joinTurns(text.split(/[\r\n\u2028\u2029]/)).split('\n')
  const body = turns.flatMap((turn) => (turns.length > 1 ? turn : linesFor(turn, syntax))).join('\n')
  if (syntax === 'srt') return body

  const special = new RegExp(`${TAG.vtt.source}|&(?!#?\\w+;)|<|(?<=--)>`, 'g')
  return body.replace(special, (found) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[found] ?? found)
}

function linesFor(turn: string, syntax: SubtitleKind): string[] {
  const width = widthOf(withoutTags(turn, syntax))
  if (width <= LINE_WIDTH) return [turn]
  if (width > 2 * LINE_WIDTH + 16 && tagsIn(turn, syntax).length === 0) {
    const lines = wrap(turn, LINE_WIDTH)
    if (!lines.slice(1).some(startsTurn)) return lines
  }

  const points = safePoints(turn, syntax)
  return points.length > 0 ? cutAt(turn, choose(turn, points, [1, 1])) : [turn]
}

/** Break points outside tags, and not where a line would seem to start a new speaker. */
function safePoints(text: string, syntax: SubtitleKind): number[] {
  const hidden = text.replace(TAG[syntax], (tag) => 'x'.repeat(tag.length))
  return breakPoints(hidden).filter((point) => !startsTurn(text.slice(point, point + 40).trimStart()))
}

/** The points that share the text out in proportion to `weights`. There must be enough of them. */
function choose(text: string, points: readonly number[], weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  const pull = (PAUSE_PULL * text.length) / weights.length
  const chosen: number[] = []
  let [first, share] = [0, 0]

  for (const [part, weight] of weights.slice(0, -1).entries()) {
    share += weight / total
    const cost = (point = 0): number =>
      Math.abs(point - share * text.length) -
      (/[,;:.!?…、。，！？،؛\n]/.test(text.slice(point - 1, point + 1)) ? pull : 0)

    let best = first
    for (let at = first; at <= points.length - (weights.length - 1 - part); at++) {
      if (cost(points[at]) < cost(points[best])) best = at
    }
    chosen.push(points[best] ?? 0)
    first = best + 1
  }
  return chosen
}

/** Shares a sentence out over cues whose texts were this long. No cue is left empty. */
export function shareOut(text: string, lengths: readonly number[], syntax: SubtitleKind): string[] {
  if (lengths.length === 1) return [text]

  const turnEnds = [...text.matchAll(/\n/g)].map(({ index }) => index)
  const points = [...safePoints(text, syntax), ...turnEnds].sort((a, b) => a - b)
  if (points.length >= lengths.length - 1) return cutAt(text, choose(text, points, lengths))

  // With fewer words than cues, a word stays on the screen for several.
  const words = cutAt(text, points)
  return lengths.map((_, at) => words[Math.floor((at * words.length) / lengths.length)] ?? text)
}

export function tagMasks(text: string, syntax: SubtitleKind): Mask[] {
  const masks: Mask[] = []
  const open: { name: string; mask: Mask }[] = []

  for (const { 0: tag, index } of text.matchAll(TAG[syntax])) {
    const mask: Mask = { start: index, end: index + tag.length }
    const [, closing, name = ''] = /^<(\/?)([a-z]+)/.exec(tag.toLowerCase()) ?? []
    const last = open.at(-1)

    masks.push(mask)
    if (closing === '') open.push({ name, mask })
    else if (closing && last?.name === name) {
      last.mask.side = 'open'
      mask.side = 'close'
      open.pop()
    }
  }
  return masks
}

export function isSpoken(text: string, syntax: SubtitleKind): boolean {
  return hasWords(withoutTags(text, syntax).replace(/&\w+;/g, ''))
}
