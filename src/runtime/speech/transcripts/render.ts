import { extname } from 'node:path'
import { UsageError } from '../../contracts/index.js'
import { layOutCues, type TimedTurn } from './cues.js'
import { formatTimestamp } from './timestamps.js'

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

/** A whole file. `header` holds the fields that come before `turns` in JSON, where turns appear as they are given. */
export function renderTranscript(format: TranscriptFormat, turns: readonly TimedTurn[], header: object = {}): string {
  switch (format) {
    case 'txt':
      return turns.map(({ text, translation }) => (translation ? `${text}\n${translation}\n\n` : `${text}\n`)).join('')
    case 'srt':
      return renderCues(turns, ',', inertInSrt)
        .map((cue, index) => `${index + 1}\n${cue}`)
        .join('')
    case 'vtt':
      return `WEBVTT\n\n${renderCues(turns, '.', escapeVtt).join('')}`
    case 'json':
      return `${JSON.stringify({ ...header, turns }, null, 2)}\n`
  }
}

function renderCues(turns: readonly TimedTurn[], decimalMark: string, asText: (line: string) => string): string[] {
  return layOutCues(turns).map(({ startMs, endMs, lines }) => {
    const times = `${formatTimestamp(startMs, decimalMark)} --> ${formatTimestamp(endMs, decimalMark)}`
    return `${times}\n${lines.map(asText).join('\n')}\n\n`
  })
}

function escapeVtt(line: string): string {
  return line.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/** SRT has no escapes. An invisible character keeps text from being read as a tag or as a line of times. */
function inertInSrt(line: string): string {
  return line.replace(/<(?=[a-z/])|\{(?=\\)|--(?=>)/gi, `$&${WORD_JOINER}`)
}
