// What a cue says, apart from its tags, its place on the picture and what it only repeats.
import type { Span } from '../../../runtime/contracts/index.js'
import { joinTurns, readLines, startsTurn, tagsIn, trimmedLines, withoutTags } from './cue-text.js'
import { type Aside, isCue, type ParsedCue, type SubtitleKind, settingsOf } from './parse.js'

export interface SpokenCue extends ParsedCue {
  /** Its own text, without `frame`. Only a change of speaker breaks it. */
  text: string
  lines: string[]
  /** Tags that stand around the whole text, such as italics, a voice or a position. */
  frame: [before: string, after: string]
  /** It is one of automatic captions that roll up the screen. */
  rolls?: boolean
  /** In those, the cue of a few milliseconds that follows it and shows its words again. */
  echo?: { timing: string; body: Span }
}

export type CueItem = SpokenCue | Aside

const LONGEST_ECHO_MS = 20
const WORD_TIME = /<\d[\d:.]*>/
const WORD_TAGS = /<\d[\d:.]*>|<\/?c(?:\.[^<>]*)?>/g

const AT_A_POINT = /\{[^{}]*\\(?:pos|move)\(/
const ALIGNED = /\\an?\d+/
const PLACING_SETTINGS = /\b(?:line|position|region|vertical|[XY][12]):\S+/g
/** With fewer cues, a place that most of them share is no sign of the file's habit. */
const FEWEST_FOR_A_HABIT = 4

export const isSpokenCue = (item: CueItem): item is SpokenCue => isCue(item)

function spoken(cue: ParsedCue, body: string, syntax: SubtitleKind): SpokenCue {
  const tags = tagsIn(body, syntax)
  const closers = tags.filter((tag) => tag.startsWith('</'))
  const frame: SpokenCue['frame'] = [tags.slice(0, tags.length - closers.length).join(''), closers.join('')]
  const isFramed = body.startsWith(frame[0]) && body.endsWith(frame[1])
  const lines = readLines(isFramed ? body.slice(frame[0].length, body.length - frame[1].length) : body, syntax)

  return { ...cue, text: joinTurns(lines), lines, frame: isFramed ? frame : ['', ''] }
}

function bodyOf({ body }: ParsedCue, file: string): string {
  return file.slice(body.start, body.end).trim()
}

export function readCues(items: readonly (ParsedCue | Aside)[], file: string, syntax: SubtitleKind): CueItem[] {
  return items.map((item) => (isCue(item) ? spoken(item, bodyOf(item, file), syntax) : item))
}

function isEcho(cue: ParsedCue, previous: ParsedCue | Aside | undefined): previous is ParsedCue {
  return previous !== undefined && isCue(previous) && cue.from === previous.to && cue.to - cue.from <= LONGEST_ECHO_MS
}

/** YouTube's automatic captions time each word, and show each line three times: as it is said, alone, and above the next. */
export function areRolling(items: readonly (ParsedCue | Aside)[], file: string): boolean {
  return WORD_TIME.test(file) && items.some((item, at) => isCue(item) && isEcho(item, items[at - 1]))
}

/** Reads each line of rolling captions once. The times of words are left out, since a translation has other words. */
export function readRollingCues(items: readonly (ParsedCue | Aside)[], file: string): CueItem[] {
  const read: CueItem[] = []
  let shown = ''

  for (const item of items) {
    const last = read.at(-1)
    const lines = isCue(item) ? trimmedLines(bodyOf(item, file).replace(WORD_TAGS, '')) : []

    if (!isCue(item)) read.push(item)
    else if (lines.length > 0 && isEcho(item, last) && last.text !== '') {
      Object.assign(last, { end: item.end, echo: { timing: item.timing, body: item.body } })
    } else {
      const own = (lines.length > 1 && lines[0] === shown ? lines.slice(1) : lines).join('\n')
      read.push({ ...spoken(item, own, 'vtt'), rolls: true })
      shown = own || shown
    }
  }
  return read
}

/**
 * The cues that translate writing in the picture, whose lines are no sentence. Speech is placed too, to keep it clear
 * of such writing or in every cue of a file, and then it is wrapped like any other.
 */
export function findSigns(cues: readonly SpokenCue[], syntax: SubtitleKind): Set<SpokenCue> {
  const placeOf = (cue: SpokenCue): string =>
    [ALIGNED.exec(cue.frame[0])?.[0], ...(settingsOf(cue).match(PLACING_SETTINGS) ?? [])].join('')
  const places = cues.map(placeOf)
  const counts = new Map<string, number>()
  for (const place of places) counts.set(place, (counts.get(place) ?? 0) + 1)

  function isSign({ frame, lines, rolls }: SpokenCue, at: number): boolean {
    if (AT_A_POINT.test(frame[0] + lines[0])) return true

    const place = places[at] ?? ''
    const isHabit = cues.length >= FEWEST_FOR_A_HABIT && 2 * (counts.get(place) ?? 0) > cues.length
    const isSpeech = lines.slice(1).some((line) => startsTurn(line) || /^\p{Ll}/u.test(withoutTags(line, syntax)))
    return place !== '' && !isHabit && !rolls && lines.length > 1 && !isSpeech
  }

  return new Set(cues.filter(isSign))
}
