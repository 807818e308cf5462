// Gathers cues into sentences. A source's are found by punctuation; a target's follow the source's and the lock.
import type { Locked } from '../../../runtime/contracts/index.js'
import { type Block, contentKey, type Page, type Slot, VERBATIM } from '../keyless/page.js'
import { isSpoken, joinTurns, masksOf, readBody, startsTurn, tagsIn, withoutTags } from './cue-text.js'
import { type Aside, type Cue, isCounter, isCue, type Syntax } from './parse.js'

export interface SpokenCue extends Cue {
  /** Its own text, without `frame`. */
  text: string
  /** Tags that stand around the whole text, such as italics, a voice or a position. */
  frame: [before: string, after: string]
}

export interface SentenceSlot extends Slot {
  /** None for a verbatim slot. */
  cues: SpokenCue[]
}

type Sentence = Block<SentenceSlot>

const MOST_CUES = 6
const LONGEST_PAUSE_MS = 2000
const SENTENCE_END = /[\p{Sentence_Terminal}…♪♫)\]]["'”’»」』\s]{0,4}$/u
const ELLIPSIS_END = /(\.\.\.|…)$/
const ELLIPSIS_START = /^(\.\.\.|…)/
const ABBREVIATION_END = /\b(Mr|Mrs|Ms|Dr|Prof|vs|e\.g|i\.e)\.$/

function spoken(cue: Cue, file: string, syntax: Syntax): SpokenCue {
  const body = file.slice(cue.body.start, cue.body.end).trim()
  const tags = tagsIn(body, syntax)
  const closers = tags.filter((tag) => tag.startsWith('</'))
  const frame: SpokenCue['frame'] = [tags.slice(0, tags.length - closers.length).join(''), closers.join('')]
  const isFramed = body.startsWith(frame[0]) && body.endsWith(frame[1])
  const inner = isFramed ? body.slice(frame[0].length, body.length - frame[1].length) : body

  return { ...cue, text: readBody(inner, syntax), frame: isFramed ? frame : ['', ''] }
}

/** A sentence that was too short for its cues is repeated in them. */
function sentenceText(cues: readonly SpokenCue[]): string {
  const isRepeat = ({ text }: SpokenCue, at: number): boolean => text === cues[at - 1]?.text && !text.includes(' ')
  return joinTurns(cues.filter((cue, at) => !isRepeat(cue, at)).flatMap(({ text }) => text.split('\n')))
}

/** Counters are left out: they change whenever a cue is added. */
function markupOf({ label, timing, frame }: SpokenCue, file: string): string {
  const name = label ? file.slice(label.start, label.end) : ''
  return [isCounter(name) ? '' : name, timing, ...frame].join(' ')
}

function sentenceOf(cues: SpokenCue[], file: string, syntax: Syntax): Sentence {
  const [first, last] = [cues[0] as SpokenCue, cues.at(-1) as SpokenCue]
  const text = sentenceText(cues)
  const verbatim = !isSpoken(text, syntax)
  const role = verbatim ? VERBATIM : 'cue'
  const slot = { start: first.body.start, end: last.body.end, role, text, verbatim, masks: masksOf(text, syntax), cues }
  const markup = cues.map((cue) => markupOf(cue, file)).join('\n')

  return {
    start: first.start,
    end: last.end,
    kind: 'cue',
    line: first.line,
    slots: [slot],
    markup,
    landmark: `${first.from}`,
  }
}

function copied(item: Cue | Aside, file: string): Sentence {
  const { start, end, line } = item
  const from = isCue(item) && item.label ? file.indexOf(item.timing, item.label.end) : start
  const slot = { start: from, end, role: VERBATIM, text: file.slice(from, end), verbatim: true, cues: [] }
  const kind = isCue(item) ? 'empty cue' : item.name

  return { start, end, kind, line, slots: [slot], markup: '', header: ['WEBVTT', 'STYLE', 'REGION'].includes(kind) }
}

/** Tags inside a cue tie its words to it, and so does a change of speaker. */
function continues(previous: SpokenCue, next: SpokenCue, syntax: Syntax): boolean {
  const isPlain = ({ text }: SpokenCue): boolean => isSpoken(text, syntax) && withoutTags(text, syntax) === text
  const pause = next.from - previous.to
  if (!isPlain(previous) || !isPlain(next) || pause > LONGEST_PAUSE_MS || next.from <= previous.from) return false
  if (startsTurn(next.text) || (next.frame[0] !== previous.frame[0] && startsTurn(next.frame[0]))) return false
  if (next.text === previous.text || /^[[(♪♫]/.test(next.text)) return false

  const ending = previous.text.slice(-20)
  if (ELLIPSIS_END.test(ending)) return ELLIPSIS_START.test(next.text) || /^\p{Ll}/u.test(next.text)
  return !SENTENCE_END.test(ending) || ABBREVIATION_END.test(ending)
}

export function gatherSentences(items: readonly (Cue | Aside)[], file: string, syntax: Syntax): Sentence[] {
  const groups: (SpokenCue[] | Sentence)[] = []

  for (const item of items) {
    const cue = isCue(item) ? spoken(item, file, syntax) : undefined
    const group = groups.at(-1)

    if (!cue?.text) groups.push(copied(item, file))
    else if (Array.isArray(group) && group.length < MOST_CUES && continues(group.at(-1) as SpokenCue, cue, syntax)) {
      group.push(cue)
    } else groups.push([cue])
  }
  return groups.map((group) => (Array.isArray(group) ? sentenceOf(group, file, syntax) : group))
}

export function cuesOf({ slots }: Sentence): SpokenCue[] {
  return slots[0]?.cues ?? []
}

/** Finds the source's sentence that each of the target's cues belongs to, by its times or else by its position. */
function ownersOf(source: Page<SentenceSlot>, cues: readonly SpokenCue[]): Map<SpokenCue, Sentence> {
  const originals = source.blocks.flatMap((sentence) => cuesOf(sentence).map((cue) => ({ cue, sentence })))
  const byTime = originals.toSorted((a, b) => a.cue.from - b.cue.from)
  const starts = new Set(originals.map(({ cue }) => cue.from))
  const retimed =
    originals.length === cues.length && cues.filter(({ from }) => starts.has(from)).length * 2 < cues.length
  const owners = new Map<SpokenCue, Sentence>()
  let at = 0

  for (const [index, cue] of (retimed ? cues : cues.toSorted((a, b) => a.from - b.from)).entries()) {
    const middle = (cue.from + cue.to) / 2
    const isPassed = (): boolean =>
      (byTime[at + 1]?.cue.from ?? Infinity) <= middle && byTime[at]?.cue.from !== cue.from
    while (isPassed()) at++

    const original = retimed ? originals[index] : byTime[at]
    if (original && (retimed || (original.cue.from <= cue.to && cue.from <= original.cue.to))) {
      owners.set(cue, original.sentence)
    }
    if (original?.cue.from === cue.from && byTime[at + 1]?.cue.from === cue.from) at++
  }
  return owners
}

export function regroup(
  target: Page<SentenceSlot>,
  source: Page<SentenceSlot>,
  locked: Locked,
  syntax: Syntax,
): Sentence[] {
  const items = target.blocks.flatMap((block): (SpokenCue | Sentence)[] =>
    cuesOf(block).length ? cuesOf(block) : [block],
  )
  const isSpokenCue = (item: SpokenCue | Sentence | undefined): item is SpokenCue =>
    item !== undefined && 'timing' in item
  const owners = ownersOf(source, items.filter(isSpokenCue))
  const known = new Map<string, boolean>()
  const isKnown = (cues: SpokenCue[]): boolean => {
    const text = sentenceText(cues)
    if (!known.has(text)) known.set(text, locked.idsTranslatedAs([text]).length > 0)
    return known.get(text) === true
  }
  const runFrom = (start: number, most: number): SpokenCue[] => {
    const run: SpokenCue[] = []
    for (let item = items[start]; isSpokenCue(item) && run.length < most; item = items[start + run.length])
      run.push(item)
    return run
  }

  const sentences: Sentence[] = []
  for (let at = 0; at < items.length; ) {
    const item = items[at] as SpokenCue | Sentence
    if (!isSpokenCue(item)) {
      sentences.push(item)
      at++
      continue
    }

    const owner = owners.get(item)
    const ahead = runFrom(at, 2 * MOST_CUES)
    const end = ahead.findIndex((cue) => owner === undefined || owners.get(cue) !== owner)
    const owned = ahead.slice(0, end < 0 ? undefined : Math.max(1, end))
    const runs = ahead.map((_, index) => ahead.slice(0, index + 1))

    // A person's edit of one cue leaves a sentence that the lock does not know, on the times of one that it does.
    const isEdit = (): boolean =>
      owner?.slots[0] !== undefined &&
      owner.landmark === `${item.from}` &&
      locked.has(locked.idOf(contentKey(owner.slots[0])))
    const cues = isKnown(owned)
      ? owned
      : (runs.findLast((run) => (run.length > 1 || !isEdit()) && isKnown(run)) ?? owned)

    sentences.push({ ...sentenceOf(cues, target.text, syntax), landmark: owner?.landmark })
    at += cues.length
  }
  return sentences
}
