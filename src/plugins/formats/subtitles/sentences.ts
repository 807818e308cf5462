// Gathers cues into sentences, by punctuation and pauses.
import { type Block, type Slot, VERBATIM } from '../keyless/page.js'
import { isSpoken, joinTurns, startsTurn, tagMasks, withoutTags } from './cue-text.js'
import { isCounter, isCue, type SubtitleKind } from './parse.js'
import { type CueItem, isSpokenCue, type SpokenCue } from './spoken-cue.js'

export interface SentenceSlot extends Slot {
  /** None for a verbatim slot. */
  cues: SpokenCue[]
  isSign?: boolean
}

export type SubtitleSentence = Block<SentenceSlot>

export const MOST_CUES = 6
const LONGEST_PAUSE_MS = 2000
const SENTENCE_END = /[\p{Sentence_Terminal}…♪♫)\]]["'”’»」』\s]{0,4}$/u
const ELLIPSIS_END = /(\.\.\.|…)$/
const ELLIPSIS_START = /^(\.\.\.|…)/
const ABBREVIATION_END = /\b(Mr|Mrs|Ms|Dr|Prof|vs|e\.g|i\.e)\.$/

/** A sentence that was too short for its cues is repeated in them. */
export function sentenceText(cues: readonly SpokenCue[]): string {
  const isRepeat = ({ text }: SpokenCue, at: number): boolean => text === cues[at - 1]?.text && !text.includes(' ')
  return joinTurns(cues.filter((cue, at) => !isRepeat(cue, at)).flatMap(({ text }) => text.split('\n')))
}

/** Counters are left out: they change whenever a cue is added. */
function markupOf({ label, timing, frame, echo }: SpokenCue, file: string): string {
  const name = label ? file.slice(label.start, label.end) : ''
  return [isCounter(name) ? '' : name, timing, ...frame, ...(echo ? [echo.timing] : [])].join(' ')
}

export function sentenceOf(cues: SpokenCue[], file: string, syntax: SubtitleKind, isSign = false): SubtitleSentence {
  const [first, last] = [cues[0] as SpokenCue, cues.at(-1) as SpokenCue]
  const text = isSign ? cues.flatMap(({ lines }) => lines).join('\n') : sentenceText(cues)
  const verbatim = !isSpoken(text, syntax)
  const role = verbatim ? VERBATIM : 'cue'
  const slot = {
    start: first.start,
    end: last.end,
    role,
    text,
    verbatim,
    masks: tagMasks(text, syntax),
    cues,
    isSign,
  }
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

function copied(item: CueItem, file: string): SubtitleSentence {
  const { start, end, line } = item
  const from = isCue(item) && item.label ? file.indexOf(item.timing, item.label.end) : start
  const slot = { start: from, end, role: VERBATIM, text: file.slice(from, end), verbatim: true, cues: [] }
  const kind = isCue(item) ? 'empty cue' : item.name

  return { start, end, kind, line, slots: [slot], markup: '', header: ['WEBVTT', 'STYLE', 'REGION'].includes(kind) }
}

/** Tags inside a cue tie its words to it, and so does a change of speaker. */
function continues(previous: SpokenCue, next: SpokenCue, syntax: SubtitleKind): boolean {
  const isPlain = ({ text }: SpokenCue): boolean => isSpoken(text, syntax) && withoutTags(text, syntax) === text
  const pause = next.from - previous.to
  if (!isPlain(previous) || !isPlain(next) || pause > LONGEST_PAUSE_MS || next.from <= previous.from) return false
  if (startsTurn(next.text) || (next.frame[0] !== previous.frame[0] && startsTurn(next.frame[0]))) return false
  if (next.text === previous.text || /^[[(♪♫]/.test(next.text)) return false

  const ending = previous.text.slice(-20)
  if (ELLIPSIS_END.test(ending)) return ELLIPSIS_START.test(next.text) || /^\p{Ll}/u.test(next.text)
  return !SENTENCE_END.test(ending) || ABBREVIATION_END.test(ending)
}

/** Each of `signs` stands alone, and keeps its lines. */
export function gatherSentences(
  items: readonly CueItem[],
  file: string,
  syntax: SubtitleKind,
  signs: ReadonlySet<SpokenCue> = new Set(),
): SubtitleSentence[] {
  const groups: (SpokenCue[] | SubtitleSentence)[] = []

  for (const item of items) {
    const group = groups.at(-1)

    if (!isSpokenCue(item) || item.text === '') groups.push(copied(item, file))
    else if (signs.has(item)) groups.push(sentenceOf([item], file, syntax, true))
    else if (Array.isArray(group) && group.length < MOST_CUES && continues(group.at(-1) as SpokenCue, item, syntax)) {
      group.push(item)
    } else groups.push([item])
  }
  return groups.map((group) => (Array.isArray(group) ? sentenceOf(group, file, syntax) : group))
}

export function cuesOf({ slots }: SubtitleSentence): SpokenCue[] {
  return slots[0]?.cues ?? []
}
