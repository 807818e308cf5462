import { statSync } from 'node:fs'
import { DragomanError, FormatError, LIMITS } from '../../contracts/index.js'
import { readIfPresent } from './atomic.js'
import type { Located } from './inside.js'

/** How a file was saved, so that it can be saved the same way. */
export interface TextStyle {
  encoding: string
  bom: boolean
  crlf: boolean
}

export interface DecodedText {
  text: string
  style: TextStyle
}

const BOM = '\uFEFF'
const LATIN_1 = /^(iso[-_]?8859[-_]?1|latin-?1)$/i
const UTF16_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' }

/** Reads a text file of the project, unless it is too large to be one. */
export function readTextBytes(path: string): Buffer | undefined {
  return readLocated({ real: path, stats: statSync(path, { throwIfNoEntry: false }) })
}

export function readLocated({ real, stats }: Located): Buffer | undefined {
  if (stats === undefined) return undefined

  if (stats.size > LIMITS.fileBytes) {
    throw new DragomanError('FILE_TOO_LARGE', `The file is larger than ${LIMITS.fileBytes / 2 ** 20} MB.`, {
      hint: 'Split it, or leave it out with `exclude`.',
    })
  }
  return readIfPresent(real)
}

export function decodeText(bytes: Buffer, declared = 'utf-8'): DecodedText {
  const encoding = UTF16_MARKS[bytes.toString('hex', 0, 2)] ?? actualEncoding(bytes, declared)
  const decoded = decodeStrictly(bytes, encoding)
  const bom = decoded.startsWith(BOM)
  const text = bom ? decoded.slice(1) : decoded
  // Mixed line ends stay as they are, since they could not be put back.
  const crlf = text.includes('\r\n') && !/(?<!\r)\n|\r\r\n/.test(text)

  return { text: crlf ? text.replaceAll('\r\n', '\n') : text, style: { encoding, bom, crlf } }
}

export async function encodeText(text: string, { encoding, bom, crlf }: TextStyle): Promise<Buffer> {
  const whole = (bom ? BOM : '') + (crlf ? text.replaceAll('\n', '\r\n') : text)
  if (/^utf-?8$/i.test(encoding)) return Buffer.from(whole)

  const { default: iconv } = await import('iconv-lite')
  const lost = [...new Set(whole)].find(
    (character) => iconv.decode(iconv.encode(character, encoding), encoding, { stripBOM: false }) !== character,
  )
  if (lost !== undefined) {
    throw new DragomanError('ENCODING_TOO_NARROW', `The file's encoding, ${encoding}, cannot hold "${lost}".`, {
      hint: 'Convert the file to UTF-8, with its encoding declaration, and run again. The translations are saved.',
    })
  }
  return iconv.encode(whole, encoding)
}

/** A file that says Latin-1 and has bytes in the place of its control codes was saved by Windows, with ’ or € there. */
function actualEncoding(bytes: Buffer, declared: string): string {
  return LATIN_1.test(declared) && bytes.some((byte) => byte >= 0x80 && byte < 0xa0) ? 'windows-1252' : declared
}

function decodeStrictly(bytes: Buffer, encoding: string): string {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true })
    // Some releases of Node read Windows-1252 as Latin-1, unless it comes as a stream.
    return decoder.decode(bytes, { stream: decoder.encoding === 'windows-1252' })
  } catch (cause) {
    const hint = 'Save it as UTF-8.'
    if (cause instanceof RangeError)
      throw new FormatError(`The encoding "${encoding}" is not known.`, { line: 1, hint })

    const [readable = ''] = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1)
    throw new FormatError(`The file is not valid ${encoding.toUpperCase()}.`, {
      line: readable.split('\n').length,
      hint,
    })
  }
}
