import { extname } from 'node:path'
import { UsageError } from '../../contracts/index.js'
import { formatTimestamp } from '../../contracts/timestamps.js'
import { type Cue, type CueOptions, layOutCues, type TimedTurn } from './cues.js'
import { oneLine } from './split-words.js'

export const TRANSCRIPT_FORMATS = ['txt', 'srt', 'vtt', 'json'] as const

export type TranscriptFormat = (typeof TRANSCRIPT_FORMATS)[number]

const WORD_JOINER = '\u2060'

export function formatNamedBy(path: string): TranscriptFormat | undefined {
  return TRANSCRIPT_FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`)
}

/** Throws unless the file's extension names one. */
export function formatOfPath(path: string): TranscriptFormat {
  const format = formatNamedBy(path)
  if (format) return format

  throw new UsageError('OUTPUT_FORMAT_UNKNOWN', 'The extension names no transcript format.', {
    file: path,
    hint: 'End the name with .txt, .srt, .vtt or .json.',
  })
}

export interface RenderOptions extends Omit<CueOptions, 'namesSpeakers'> {
  /** The fields that come before `turns` in JSON. */
  header?: object
}

/** A whole file. */
export function renderTranscript(
  format: TranscriptFormat,
  turns: readonly TimedTurn[],
  { header, ...options }: RenderOptions = {},
): string {
  switch (format) {
    case 'txt':
      return turns.map((turn) => plainTurn(turn, options)).join('')
    case 'srt':
      return layOutCues(turns, { ...options, namesSpeakers: true })
        .map(srtCue)
        .join('')
    case 'vtt':
      return `WEBVTT\n\n${layOutCues(turns, options).map(vttCue).join('')}`
    case 'json':
      return `${JSON.stringify({ ...header, turns }, null, 2)}\n`
  }
}

function plainTurn({ speaker, text, translation }: TimedTurn, { translationOnly }: CueOptions): string {
  const name = speaker ? `${oneLine(speaker)}: ` : ''

  if (translationOnly) return translation === '' ? '' : `${name}${translation ?? text}\n`
  return translation ? `${name}${text}\n${translation}\n\n` : `${name}${text}\n`
}

function srtCue(cue: Cue, index: number): string {
  return `${index + 1}\n${timesOf(cue, ',')}\n${cue.lines.map(inertInSrt).join('\n')}\n\n`
}

function vttCue(cue: Cue): string {
  // A name that ends in "--" would make an arrow of the tag's end.
  const voice = cue.speaker ? `<v ${escapeVtt(cue.speaker).replace(/--$/, '-- ')}>` : ''
  return `${timesOf(cue, '.')}\n${voice}${cue.lines.map(escapeVtt).join('\n')}\n\n`
}

function timesOf({ startMs, endMs }: Cue, decimalMark: string): string {
  return `${formatTimestamp(startMs, decimalMark)} --> ${formatTimestamp(endMs, decimalMark)}`
}

function escapeVtt(line: string): string {
  return line.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/** SRT has no escapes. An invisible character keeps text from being read as a tag or as a line of times. */
function inertInSrt(line: string): string {
  return line.replace(/<(?=[a-z/])|\{(?=\\)|--(?=>)/gi, `$&${WORD_JOINER}`)
}
