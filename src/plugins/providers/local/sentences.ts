// The model was trained on single sentences, and given several it leaves some out.
import { type Passage, slice } from './passage.js'

const SENTENCE_END =
  /(?<=[.!?]["'”’)\]]{0,2}\uE001{0,20})(?<!\b(?:[A-Za-z]|Mrs?|Ms|Dr|St|No|vs|cf|approx)\.) (?!\p{Ll})/u
const COLUMN_GAP = /\t| {2}| \| /
/** A line break, unless it only wraps a sentence: three words and then a small letter, or a full line. */
const LINE_END = /\n(?<!(?:\S [^\n ]{1,40} [^\n ]{0,40}[^\s.!?:]|[^\n]{60}[^\s.!?:]) ?\r?\n(?= {0,8}[\p{Ll}\uE000]))/u
const BOUNDARY = new RegExp(
  `\\uE002+|${SENTENCE_END.source}|(?<!\\n {0,8})(?:${COLUMN_GAP.source})|${LINE_END.source}`,
  'gu',
)

/** Bullets, list numbers, symbols and tags around a sentence, which stay where they are. */
const LEADING = /^(?:[\s\-–—*•>#_&|,;:.!?)]|\d{1,3}[.)]\s|\uE001+(?![\uE000\uE001]))*/u
const TRAILING = /(?<=((?:[\s\-–—*_|,;(]|\.{2,}|(?<![\uE000\uE001])\uE001+)*))$/uy

/** Where a sentence may be cut, best first. */
const DIVISIONS = [/[;:] | [-–—] /g, /, /g, /[\uE000\uE001]+/g, /\s/g]

/** Cuts a passage into sentences. Joined again, the pieces give the passage. */
export function splitSentences(passage: Passage): Passage[] {
  const pieces: Passage[] = []
  let start = 0

  for (const { index, 0: boundary } of passage.shape.matchAll(BOUNDARY)) {
    pieces.push(slice(passage, start, index), slice(passage, index, index + boundary.length))
    start = index + boundary.length
  }
  return [...pieces, slice(passage, start)]
}

export function hasWords({ shape }: Passage): boolean {
  return /\p{L}/u.test(shape)
}

/** Takes what is not prose off both ends of a sentence that has words. */
export function peel(sentence: Passage): { before: string; core: Passage; after: string } {
  TRAILING.lastIndex = sentence.shape.length
  const start = LEADING.exec(sentence.shape)?.[0].length ?? 0
  const end = sentence.shape.length - (TRAILING.exec(sentence.shape)?.[1]?.length ?? 0)

  return { before: sentence.text.slice(0, start), core: slice(sentence, start, end), after: sentence.text.slice(end) }
}

/** Cuts a sentence that the model cannot manage into smaller pieces, at the best place near its middle. */
export function divide(sentence: Passage): Passage[] | undefined {
  for (const division of DIVISIONS) {
    const place = nearest([...sentence.shape.matchAll(division)], sentence.shape.length / 2)
    if (!place) continue

    const end = place.index + place[0].length
    return [slice(sentence, 0, place.index), slice(sentence, place.index, end), slice(sentence, end)]
  }
  return undefined
}

/** Gives a translation the line breaks of its source, each about as far along as it was there. */
export function rewrap(translation: Passage, source: Passage): string {
  const scale = translation.text.length / source.text.length
  // Only before a letter: a line that starts with a dash or a number could turn into a list.
  let spaces = [...translation.shape.matchAll(/ (?=\p{L})/gu)]
  let wrapped = ''
  let start = 0

  for (const { index, 0: lineBreak } of source.shape.matchAll(/ ?\r?\n */g)) {
    const space = nearest(spaces, index * scale)
    if (!space) break

    wrapped += translation.text.slice(start, space.index) + lineBreak
    start = space.index + 1
    spaces = spaces.filter((later) => later.index > space.index)
  }
  return wrapped + translation.text.slice(start)
}

function nearest(matches: RegExpExecArray[], offset: number): RegExpExecArray | undefined {
  const distance = ({ index }: RegExpExecArray): number => Math.abs(index - offset)
  return matches.toSorted((a, b) => distance(a) - distance(b))[0]
}
