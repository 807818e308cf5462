import { DragomanError, type Format, FormatError } from '../../contracts/index.js'
import { conflictLineIn } from '../../core/files/conflict-markers.js'
import { decodeText, type TextStyle } from '../../core/files/text.js'

export interface ParsedFile {
  bytes: Buffer
  parsed: unknown
  style: TextStyle
  isEmpty: boolean
}

export function parseFile(
  format: Format,
  bytes: Buffer,
  path: string,
  locale: string,
  earlier?: ParsedFile,
): ParsedFile {
  const { text, style } = decodeText(bytes, format.encodingOf?.(bytes))

  try {
    return { bytes, style, isEmpty: !/\S/.test(text), parsed: format.parse(text, { path, locale }, earlier?.parsed) }
  } catch (cause) {
    // A parser only tells which character it did not expect.
    const line = cause instanceof DragomanError ? conflictLineIn(bytes) : undefined
    if (line === undefined) throw cause

    const hint = 'Resolve it, keeping what you need of both sides.'
    throw new FormatError('The file has a merge conflict.', { line, hint, cause })
  }
}
