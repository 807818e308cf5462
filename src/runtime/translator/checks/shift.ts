// Finds replies that have slipped against their sources. Each is scored against its own source and against the
// neighbouring ones, by size, final punctuation, and what a translation carries over: placeholders, numbers and names.
import { sum } from '../../core/collections.js'
import type { Rendering } from './doubt.js'
import { numbersIn } from './numbers.js'
import type { Wording } from './wording.js'

/** Costs are roughly the logarithms of odds, so they add up. The values are tuned with `bench/playback.ts`. */
const COST = { size: 5, ending: 1.5, anchor: 3, stem: 1.5 }
const MOST_ANCHORS = 2
const MOST_STEMS = 3
/** How much better another order must fit. */
const SURE_GAIN = 6.5
/** The same, where a reply is also empty or repeats its neighbour, as fillers do that make up the count. */
const LIKELY_GAIN = 2.5
/** Short labels vary more in size than sentences do. */
const SIZE_ALLOWANCE = 8
const STEM_LENGTH = 4
const SHORTEST_STEM = 3

const ENDINGS: Record<string, string> = {
  '。': '.',
  '।': '.',
  '۔': '.',
  '！': '.',
  '!': '.',
  '？': '?',
  '؟': '?',
  '：': ':',
}

interface Profile {
  size: number
  ending: string
  anchors: readonly string[]
  stems: readonly string[]
}

/** `placeholders` are the spellings that the sources show. */
export function isShifted(renderings: readonly Rendering[], placeholders: readonly string[]): boolean {
  const sources = renderings.map(({ source }) => source)
  const replies = renderings.map(({ reply }) => reply)
  const ratio = sum(replies, ({ size }) => size) / sum(sources, ({ size }) => size) || 1
  const asked = sources.map((source) => profileOf(source, placeholders, ratio))
  const given = replies.map((reply) => profileOf(reply, placeholders, 1))
  const own = given.map((reply, at) => costOf(asked[at] as Profile, reply))

  /** How much better a reply fits another source. An empty one fits none. */
  const gain = (at: number, source: Profile | undefined): number =>
    source && replies[at]?.text ? (own[at] ?? 0) - costOf(source, given[at] as Profile) : 0

  // The best runs so far in which each reply answers the next source, and the previous one.
  let ahead = 0
  let behind = 0

  for (let at = 0; at + 1 < sources.length; at++) {
    const [source, nextSource] = asked.slice(at, at + 2) as [Profile, Profile]
    const [reply, nextReply] = given.slice(at, at + 2) as [Profile, Profile]

    const [forward, backward] = [gain(at, nextSource), gain(at + 1, source)]
    const merged = gain(at, joined(source, nextSource))
    const split = Math.min(own[at] ?? 0, own[at + 1] ?? 0) + (own[at] ?? 0) - costOf(source, joined(reply, nextReply))

    ahead = Math.max(Math.max(ahead, 0) + forward, merged)
    behind = Math.max(Math.max(behind, 0) + backward, replies[at]?.text && replies[at + 1]?.text ? split : 0)

    const needed = isFiller(sources, replies, at + 1) ? LIKELY_GAIN : SURE_GAIN
    if (Math.max(ahead, behind) >= needed || forward + backward >= SURE_GAIN) return true
  }
  return hasMovedAnchor(asked, given)
}

/** Whether a reply is empty, or repeats the end of the one before though their sources share no such end. */
function isFiller(sources: readonly Wording[], replies: readonly Wording[], at: number): boolean {
  const repeats = (all: readonly Wording[]): boolean =>
    (all[at - 1]?.text.toLowerCase() ?? '').endsWith(all[at]?.text.toLowerCase() ?? '')

  return repeats(replies) && !repeats(sources)
}

/** Whether one reply lacks what another has gained, however far apart they are. */
function hasMovedAnchor(asked: readonly Profile[], given: readonly Profile[]): boolean {
  const only = (these: readonly Profile[], those: readonly Profile[]): string[] =>
    these.flatMap(({ anchors }, at) => anchors.filter((anchor) => !those[at]?.anchors.includes(anchor)))
  const lost = only(asked, given)

  return lost.length > 0 && only(given, asked).some((anchor) => lost.includes(anchor))
}

function profileOf({ text, prose, words, size }: Wording, placeholders: readonly string[], scale: number): Profile {
  const last = prose.at(-1) ?? ''
  const ending = prose.endsWith('...') ? '…' : (ENDINGS[last] ?? ('.?:…'.includes(last) ? last : ''))
  // Small numbers come and go with the grammar.
  const numbers = numbersIn(prose)
    .filter((number) => !/^[012]$/.test(number))
    .map((number) => number.replace(/\D/g, ''))

  return {
    size: size * scale,
    ending,
    anchors: [...placeholders.filter((spelling) => text.includes(spelling)), ...numbers],
    stems: words.filter(({ length }) => length >= SHORTEST_STEM).map(stemOf),
  }
}

/** Names, and the words that two languages share, begin alike but for their accents. */
function stemOf(word: string): string {
  const start = word.slice(0, STEM_LENGTH)
  return /[\u00E0-\u017F]/.test(start) ? start.normalize('NFD').replace(/\p{M}/gu, '') : start
}

function joined(first: Profile, second: Profile): Profile {
  return {
    size: first.size + second.size + 1,
    ending: second.ending,
    anchors: [...first.anchors, ...second.anchors],
    stems: [...first.stems, ...second.stems],
  }
}

function costOf(source: Profile, reply: Profile): number {
  const sizes = Math.abs(Math.log((reply.size + SIZE_ALLOWANCE) / (source.size + SIZE_ALLOWANCE)))
  const unmatched =
    source.anchors.length -
    shared(source.anchors, reply.anchors) +
    reply.anchors.length -
    shared(reply.anchors, source.anchors)

  return (
    COST.size * sizes +
    COST.ending * Number(source.ending !== reply.ending) +
    COST.anchor * Math.min(unmatched, MOST_ANCHORS) -
    COST.stem * Math.min(shared(reply.stems, source.stems), MOST_STEMS)
  )
}

/** How many of `these` are among `those`. Only the start of a long text counts, which keeps the work linear. */
function shared(these: readonly string[], those: readonly string[]): number {
  let count = 0
  for (let at = 0; at < these.length; at++) if (at < 64 && those.includes(these[at] as string)) count++
  return count
}
