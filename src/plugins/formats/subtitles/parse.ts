// SubRip and WebVTT. The libraries for these keep no positions and drop notes, so the cues are found here.
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import { paragraphsOf } from '../keyless/page.js'
import { type Line, lineFinder, linesIn } from '../lines.js'

export type SubtitleKind = 'srt' | 'vtt'

export interface ParsedCue extends Span {
  line: number
  /** A SubRip counter or a WebVTT identifier. */
  label?: Span
  /** The line with the times and settings. */
  timing: string
  /** In milliseconds. */
  from: number
  to: number
  /** Empty if the cue has no text. */
  body: Span
}

/** WebVTT's header, a NOTE, STYLE or REGION block, or a SubRip counter that no cue follows. */
export interface Aside extends Span {
  line: number
  name: string
}

const TIME = String.raw`(-?)(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,3})\d{0,3})?`
const TIMING = new RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}(?:\s|$)`)
/** Also times that have run into a line of text. */
const BROKEN_TIMING = /^\s*\d+:\d[\d:.,]*\s*[-–—]+>|:\d\d[.,]\d{1,3} ?--> ?\d/
const STARTS_LIKE_TIME = /^\s*\d+:\d/
const EMPTY_LINE = /\n\r?\n|\r\r/
const ASIDE = /^(WEBVTT|NOTE|STYLE|REGION)(?:\s|$)/
const EXAMPLE: Record<SubtitleKind, string> = {
  srt: '00:01:02,500 --> 00:01:04,000',
  vtt: '00:01:02.500 --> 00:01:04.000',
}

/** What follows the times, such as a position. */
export const settingsOf = ({ timing }: ParsedCue): string => timing.replace(TIMING, '').trim()
export const isCue = (item: ParsedCue | Aside): item is ParsedCue => 'timing' in item
export const isCounter = (text: string): boolean => /^\s*\d+\s*$/.test(text)

/** A file that was shifted may begin before zero. */
function milliseconds([sign, hours = '0', minutes, seconds, fraction = '']: (string | undefined)[]): number {
  if (sign) return 0
  return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(fraction.padEnd(3, '0'))
}

/** Whether a line is meant as a cue's times, readable or not. */
function isTiming(line: Line | undefined, syntax: SubtitleKind): boolean {
  return line !== undefined && (BROKEN_TIMING.test(line.text) || (syntax === 'vtt' && line.text.includes('-->')))
}

class CueReader {
  readonly items: (ParsedCue | Aside)[] = []
  private readonly lineAt: (offset: number) => number
  private lastCounter = Number.NaN

  constructor(
    text: string,
    private readonly syntax: SubtitleKind,
  ) {
    this.lineAt = lineFinder(text)
  }

  /** `followsEmptyLine` is false after a line of spaces, which ends no cue of WebVTT. */
  readParagraph(lines: readonly Line[], followsEmptyLine: boolean): void {
    const { items, syntax } = this
    let label: Line | undefined

    for (const [at, line] of lines.entries()) {
      const last = items.at(-1)
      const next = lines[at + 1]
      const opensVttBlock = at === 0 && syntax === 'vtt'
      const name = opensVttBlock ? ASIDE.exec(line.text.trimStart())?.[1] : undefined
      // A note may hold an arrow.
      const isNoteText = at > 0 && !label && last !== undefined && !isCue(last) && !TIMING.test(line.text)

      if (name !== undefined && (name === 'WEBVTT' || !isTiming(next, syntax))) {
        items.push({ start: line.start, end: line.end, line: this.lineAt(line.start), name })
      } else if (isTiming(line, syntax) && !isNoteText) {
        items.push(this.cueAt(line, label))
        this.lastCounter = Number(label?.text)
        label = undefined
      } else if (isTiming(next, syntax) && (opensVttBlock || isCounter(line.text))) {
        label = line
      } else if (last && syntax === 'srt' && lines.length === 1 && Number(line.text) === this.lastCounter + 1) {
        items.push({ start: line.start, end: line.end, line: this.lineAt(line.start), name: 'counter' })
      } else if (last === undefined || (at === 0 && this.lacksTimes(line, next, followsEmptyLine))) {
        throw this.fault('This cue has no times.', isCounter(line.text) ? (next ?? line) : line)
      } else {
        // SubRip players take text after a blank line as more of the same cue.
        extend(last, line)
      }
    }
  }

  /** For the first line of a paragraph that has no times: whether it cannot be more of the text before it. */
  private lacksTimes(line: Line, next: Line | undefined, followsEmptyLine: boolean): boolean {
    if (this.syntax === 'vtt') return followsEmptyLine
    if (!isCounter(line.text)) return false

    const number = Number(line.text)
    return number === this.lastCounter + 1 || STARTS_LIKE_TIME.test(next?.text ?? '')
  }

  private cueAt(line: Line, label: Line | undefined): ParsedCue {
    const times = TIMING.exec(line.text)
    if (!times) throw this.fault('These times cannot be read.', line)

    const { start } = label ?? line
    return {
      start,
      end: line.end,
      line: this.lineAt(start),
      label,
      timing: line.text.trim(),
      from: milliseconds(times.slice(1, 6)),
      to: milliseconds(times.slice(6)),
      body: { start: line.end, end: line.end },
    }
  }

  private fault(message: string, { start }: Span): FormatError {
    const hint = `A cue starts with its times, such as ${EXAMPLE[this.syntax]}.`
    return new FormatError(message, { line: this.lineAt(start), hint })
  }
}

function extend(item: ParsedCue | Aside, line: Line): void {
  item.end = line.end
  if (!isCue(item)) return

  const { start, end } = item.body
  item.body = { start: start < end ? start : line.start, end: line.end }
}

export function parseCues(text: string, syntax: SubtitleKind): (ParsedCue | Aside)[] {
  if (syntax === 'vtt' && text.trim() !== '' && !/^WEBVTT(\s|$)/.test(text.trimStart())) {
    throw new FormatError('A WebVTT file starts with "WEBVTT".', { line: 1 })
  }

  const reader = new CueReader(text, syntax)
  const paragraphs = paragraphsOf(text).map((paragraph) => linesIn(text, paragraph))
  let readUpTo = 0

  for (const [at, lines] of paragraphs.entries()) {
    const [first, next] = [lines[0] as Line, paragraphs[at + 1]]
    // Some files have a blank line after every line, and so between a counter and its times.
    const isLoneCounter = syntax === 'srt' && lines.length === 1 && isCounter(first.text)

    if (isLoneCounter && isTiming(next?.[0], syntax)) next?.unshift(first)
    else reader.readParagraph(lines, EMPTY_LINE.test(text.slice(readUpTo, first.start)))
    readUpTo = (lines.at(-1) as Line).end
  }
  return reader.items
}
