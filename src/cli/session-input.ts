import { Args } from '@oclif/core'
import { LIMITS, UsageError } from '../runtime/contracts/index.js'
import { decodeText } from '../runtime/files/text.js'

export const sessionArgs = {
  session: Args.string({ required: true, ignoreStdin: true, description: "The session's name or id" }),
}

const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
])

/** Words such as `auto_translate=true`. The operation checks the names and values. */
export function parseAssignments(words: readonly unknown[]): Record<string, unknown> {
  return Object.fromEntries(
    words.map((word) => {
      const [, key, value] = /^([^=]+)=(.*)$/s.exec(String(word)) ?? []
      if (key !== undefined && value !== undefined) return [key.trim(), parseValue(key.trim(), value.trim())]

      throw new UsageError('USAGE', `Expected NAME=VALUE, not "${word}".`, {
        hint: 'Such as translation_language=de. Quote a value that holds spaces; an empty one unsets the setting.',
      })
    }),
  )
}

function parseValue(key: string, value: string): unknown {
  if (value === '') return null
  if (key === 'tags') return value.split(',').filter((tag) => tag.trim() !== '')
  if (key === 'auto_translate' || key === 'local_only') return BOOLEANS.get(value.toLowerCase()) ?? value
  if (key === 'retention_days') return Number.isFinite(Number(value)) ? Number(value) : value.toLowerCase()
  return value
}

/** The lines of standard input that are not blank. */
export async function readLines(input: NodeJS.ReadStream): Promise<string[]> {
  const chunks: Buffer[] = []
  let bytes = 0

  for await (const chunk of input.isTTY ? [] : input) {
    chunks.push(chunk)
    bytes += chunk.length
    if (bytes > LIMITS.fileBytes) {
      throw new UsageError('INPUT_TOO_LARGE', `The input is larger than ${LIMITS.fileBytes / 2 ** 20} MB.`, {
        hint: 'Split it.',
      })
    }
  }

  const lines = decodeText(Buffer.concat(chunks))
    .text.split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean)
  if (lines.length > 0) return lines

  throw new UsageError('TURN_EMPTY', 'There is no text to append.', {
    hint: 'Give it as an argument, or pipe in a line for each turn.',
  })
}
