// A translation's punctuation need not follow its source's, so its sentences are found by the lock, then by times.
import type { Locked } from '../../../runtime/contracts/index.js'
import type { Page } from '../keyless/page.js'
import { findOpenings } from './openings.js'
import type { SubtitleKind } from './parse.js'
import { cuesOf, MOST_CUES, type SentenceSlot, type SubtitleSentence, sentenceOf, sentenceText } from './sentences.js'
import type { SpokenCue } from './spoken-cue.js'

interface Evidence {
  locked: Locked
  syntax: SubtitleKind
  /** Whether these cues are what cutting their text anew for a sentence of the source gives. */
  isCutFrom(sentence: SubtitleSentence, text: string, cues: SpokenCue[]): boolean
  /** Whether its translation may have been made to begin a little earlier or later. */
  mayBeShifted(sentence: SubtitleSentence): boolean
}

/** The source's sentence that a cue of the target belongs to, or begins. */
type Owners = Map<SpokenCue, SubtitleSentence>

/** Longest first. A person may have cut a sentence into more cues than the source's. */
const LENGTHS = Array.from({ length: 2 * MOST_CUES }, (_, at) => 2 * MOST_CUES - at)

/** Finds the source's sentence that each of the target's cues belongs to, by its times or else by its position. */
function ownersOf(source: Page<SentenceSlot>, cues: readonly SpokenCue[], openings: Owners): Owners {
  const originals = source.blocks.flatMap((sentence) => cuesOf(sentence).map((cue) => ({ cue, sentence })))
  const byTime = originals.toSorted((a, b) => a.cue.from - b.cue.from)
  const starts = new Set(originals.map(({ cue }) => cue.from))
  const inTarget = new Set(cues.map(({ from }) => `${from}`))
  const opened = new Set(openings.values())
  const isRecut = source.blocks.every(({ landmark }) => landmark === undefined || inTarget.has(landmark))
  const retimed =
    !isRecut && originals.length === cues.length && cues.filter(({ from }) => starts.has(from)).length * 2 < cues.length
  const owners: Owners = new Map()
  let previous: SpokenCue | undefined
  let at = 0

  for (const [index, cue] of (retimed ? cues : cues.toSorted((a, b) => a.from - b.from)).entries()) {
    const middle = (cue.from + cue.to) / 2
    const isPassed = (): boolean =>
      (byTime[at + 1]?.cue.from ?? Infinity) <= middle && byTime[at]?.cue.from !== cue.from
    while (isPassed()) at++

    const original = retimed ? originals[index] : byTime[at]
    const overlaps = original !== undefined && original.cue.from <= cue.to && cue.from <= original.cue.to
    const before = previous && owners.get(previous)
    // A longer translation runs on into the pause after its source.
    const runsOn = isRecut && previous?.to === cue.from && before === original?.sentence
    const spokenThen = retimed || overlaps || runsOn ? original?.sentence : undefined

    // Between two openings, a cue belongs to the first, even in time that it has borrowed.
    const isBorrowing =
      before && opened.has(before) && (spokenThen ? opened.has(spokenThen) : previous?.to === cue.from)
    const owner = retimed ? spokenThen : (openings.get(cue) ?? (isBorrowing ? before : spokenThen))

    if (owner) owners.set(cue, owner)
    previous = cue
    if (original?.cue.from === cue.from && byTime[at + 1]?.cue.from === cue.from) at++
  }
  return owners
}

/** For each cue that starts a sentence which the lock knows, the number of its cues. */
function lockedLengths(
  cues: readonly SpokenCue[],
  owners: Owners,
  beginsOwner: (cue: SpokenCue) => boolean,
  { locked, isCutFrom }: Evidence,
): Map<SpokenCue, number> {
  const lengths = new Map<SpokenCue, number>()
  const known = new Map<string, boolean>()

  for (let at = 0; at < cues.length; ) {
    const cue = cues[at] as SpokenCue
    const owner = owners.get(cue)
    const isKnown = (length: number): boolean => {
      if (at + length > cues.length) return false

      const text = sentenceText(cues.slice(at, at + length))
      if (!known.has(text)) known.set(text, locked.idsTranslatedAs([text]).length > 0)
      return known.get(text) === true
    }
    // A cue that repeats the one before adds no text, so it would match the same locked sentence.
    const endsNew = (length: number): boolean =>
      length === 1 || cues[at + length - 1]?.text !== cues[at + length - 2]?.text
    const expectedLength = (sentence: SubtitleSentence): number | undefined => {
      const expected = cuesOf(sentence).length
      let owned = 1
      while (owners.get(cues[at + owned] as SpokenCue) === sentence) owned++

      const group = cues.slice(at, at + owned)
      if (owned !== expected && (isKnown(owned) || isCutFrom(sentence, sentenceText(group), group))) return owned
      return isKnown(expected) ? expected : undefined
    }
    const length =
      (owner && beginsOwner(cue) ? expectedLength(owner) : undefined) ??
      LENGTHS.find((each) => endsNew(each) && isKnown(each))

    if (length !== undefined) lengths.set(cue, length)
    at += length ?? 1
  }
  return lengths
}

export function regroup(
  target: Page<SentenceSlot>,
  source: Page<SentenceSlot>,
  evidence: Evidence,
): SubtitleSentence[] {
  const items = target.blocks.flatMap((block) =>
    (cuesOf(block).length > 0 ? cuesOf(block) : [undefined]).map((cue) => ({ cue, block })),
  )
  const cues = target.blocks.flatMap(cuesOf)
  const openings = findOpenings(source.blocks.filter(evidence.mayBeShifted), target.blocks)
  const owners = ownersOf(source, cues, openings)
  const beginsOwner = (cue: SpokenCue): boolean => openings.has(cue) || owners.get(cue)?.landmark === `${cue.from}`
  const lengths = lockedLengths(cues, owners, beginsOwner, evidence)
  const sentences: SubtitleSentence[] = []

  for (let at = 0; at < items.length; ) {
    const { cue, block } = items[at++] as (typeof items)[number]
    if (cue === undefined) {
      sentences.push(block)
      continue
    }

    // If the source was retimed after the target was locked, times prove nothing, and the target's punctuation decides.
    const owner = owners.get(cue)
    const byTime = owner !== undefined && (lengths.size === 0 || beginsOwner(cue))
    const length = lengths.get(cue)
    const group = [cue]

    for (let next = items[at]; next?.cue; next = items[++at]) {
      const belongs = byTime ? owners.get(next.cue) === owner : next.block === block
      if (length === undefined ? !belongs || lengths.has(next.cue) : group.length === length) break
      group.push(next.cue)
    }
    sentences.push({
      ...sentenceOf(group, target.text, evidence.syntax, owner?.slots[0]?.isSign),
      landmark: owner?.landmark,
    })
  }
  return sentences
}
