import { Args } from '@oclif/core'
import { LIMITS, UsageError } from '../runtime/contracts/index.js'
import { decodeText } from '../runtime/core/files/text.js'
import { parseInput } from '../runtime/core/operation.js'
import { MOST_TURNS } from '../runtime/speech/sessions/operations.js'
import { type MetadataWrite, metadataWriteSchema } from '../runtime/speech/tracks/metadata.js'
import { grouped } from './terminal.js'

export const sessionArgs = {
  session: Args.string({ required: true, ignoreStdin: true, description: "The session's name or id" }),
}

const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
])

/** Words such as `auto_translate=true`. They are checked here, so that an error names a setting as it was typed. */
export function parseAssignments(words: readonly unknown[]): MetadataWrite {
  const assignments = words.map((word) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(String(word)) ?? []
    if (key !== undefined && value !== undefined) return [key.trim(), parseValue(key.trim(), value.trim())]

    throw new UsageError('USAGE', `Expected NAME=VALUE, not "${word}".`, {
      hint: 'Such as translation_language=de. Quote a value that holds spaces; an empty one unsets the setting.',
    })
  })
  return parseInput({ input: metadataWriteSchema }, Object.fromEntries(assignments))
}

function parseValue(key: string, value: string): unknown {
  if (value === '') return null
  if (key === 'tags') return value.split(',').filter((tag) => tag.trim() !== '')
  if (key === 'auto_translate' || key === 'local_only') return BOOLEANS.get(value.toLowerCase()) ?? value
  if (key === 'retention_days') return Number.isFinite(Number(value)) ? Number(value) : value.toLowerCase()
  return value
}

/** The lines of standard input that are not blank. */
export async function readLines(input: AsyncIterable<Buffer> & { isTTY?: boolean }): Promise<string[]> {
  const { text } = decodeText(await readAll(input.isTTY ? [] : input))
  const lines: string[] = []

  for (const [line] of text.matchAll(/\S[^\r\n]*/g)) {
    if (lines.push(line.trimEnd()) > MOST_TURNS) throw tooLarge(`The input has more than ${grouped(MOST_TURNS)} lines.`)
    if (Buffer.byteLength(line) > LIMITS.stringBytes) throw tooLarge('A line of the input is longer than 1 MB.')
  }
  if (lines.length > 0) return lines

  throw new UsageError('TURN_EMPTY', 'There is no text to append.', {
    hint: 'Give it as an argument, or pipe in a line for each turn.',
  })
}

async function readAll(input: AsyncIterable<Buffer> | Buffer[]): Promise<Buffer> {
  const chunks: Buffer[] = []
  let bytes = 0

  for await (const chunk of input) {
    chunks.push(chunk)
    bytes += chunk.length
    if (bytes > LIMITS.fileBytes) throw tooLarge(`The input is larger than ${LIMITS.fileBytes / 2 ** 20} MB.`)
  }
  return Buffer.concat(chunks)
}

function tooLarge(message: string): UsageError {
  return new UsageError('INPUT_TOO_LARGE', message, { hint: 'Split it. Nothing was appended.' })
}
