// A cue's text, between the file's form and the one that is translated.

import type { Mask } from '../../../runtime/contracts/index.js'
import { joinLines } from '../../../runtime/contracts/writing-systems.js'
import { hasWords } from '../keyless/page.js'
import type { SubtitleKind } from './parse.js'

const TAG: Record<SubtitleKind, RegExp> = {
  srt: /<\/?(?:[biu]|font(?:\s[^<>]*)?)>|\{\\[^{}]*\}/gi,
  vtt: /<\/?(?:[biucv]|lang|ruby|rt)(?:[.\s][^<>]*)?>|<\d[\d:.]*>/g,
}
const SPEAKER = /^(?:<[^<>]*>|\{\\[^{}]*\})*(?:[-–—]|>>|&gt;&gt;|<v[ .]|\p{Lu}[\p{Lu} ]+:)/u
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' }
/** Also inside the brackets of the pseudo-locale. */
const DASH = /^\p{Ps}?[-–—]/u

export const startsTurn = (line: string): boolean => SPEAKER.test(line)
export const tagsIn = (text: string, syntax: SubtitleKind): string[] => text.match(TAG[syntax]) ?? []
export const hideTags = (text: string, syntax: SubtitleKind): string =>
  text.replace(TAG[syntax], (tag) => 'x'.repeat(tag.length))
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

export function readLines(body: string, syntax: SubtitleKind): string[] {
  const lines = trimmedLines(body)
  if (syntax === 'srt') return lines

  // An escaped tag stays escaped, or it would be written back as a real one.
  return lines.map((line) =>
    line.replace(/&amp;(?!#?\w+;)|&lt;(?![/\w])|&gt;/g, (entity) => ENTITIES[entity] ?? entity),
  )
}

export function trimmedLines(text: string): string[] {
  return text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean)
}

export function spellLines(lines: readonly string[], syntax: SubtitleKind): string {
  const body = lines.join('\n')
  if (syntax === 'srt') return body

  const special = new RegExp(`${TAG.vtt.source}|&(?!#?\\w+;)|<|(?<=--)>`, 'g')
  return body.replace(special, (found) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[found] ?? found)
}

/** Says why a translation does not have the lines of a sign, or the lines and dashes of several speakers. */
export function whyLinesDiffer(text: string, source: string, syntax: SubtitleKind): string | undefined {
  const dashesOf = (of: string): boolean[] => trimmedLines(withoutTags(of, syntax)).map((line) => DASH.test(line))
  const [wanted, found] = [dashesOf(source), dashesOf(text)]
  if (wanted.length < 2 || (wanted.length === found.length && wanted.every((dash, at) => !dash || found[at]))) return

  const dashes = wanted.includes(true) ? ", and each speaker's dash" : ''
  return `it must keep the ${wanted.length} lines of the source${dashes}`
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
