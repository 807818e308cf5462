// From an upload or a file's bytes to its rows.
import { DragomanError, FormatError, UsageError } from '../../contracts/index.js'
import { declaredEncoding } from '../../contracts/xml.js'
import { decodeText } from '../../core/files/text.js'
import { readCsv } from './csv.js'
import type { ImportInput } from './operations.js'
import { readXliff } from './read-xliff.js'
import { hashText, parseRowId, type ReturnedRow } from './rows.js'

/** How the files of Excel and LibreOffice begin. */
const WORKBOOK_SIGNATURES = ['504b0304', 'd0cf11e0']

type Upload = Pick<ImportInput, 'content' | 'base64' | 'name'>

export function readRows(upload: Upload): ReturnedRow[] {
  try {
    const text = textOf(upload)
    if (text.trim() === '') throw new FormatError('The file is empty.', { line: 1 })

    return text.trimStart().startsWith('<') ? readXliff(text) : readCsv(text)
  } catch (error) {
    if (!(error instanceof DragomanError) || error instanceof UsageError) throw error
    throw new UsageError('IMPORT_INVALID', error.message, { file: upload.name, line: error.line, hint: error.hint })
  }
}

/** Whether the bytes are an export in which nobody has translated or approved anything. */
export function isUntouchedExport(bytes: Buffer): boolean {
  const isUntouched = ({ id, translation, isApproved }: ReturnedRow): boolean => {
    const exported = parseRowId(id)
    if (!exported || (isApproved && !exported.wasApproved)) return false
    return translation === '' || hashText(translation) === exported.translation
  }

  try {
    return readRows({ base64: bytes.toString('base64') }).every(isUntouched)
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    return false
  }
}

function textOf({ content, base64 }: Upload): string {
  if ((content === undefined) === (base64 === undefined))
    throw new UsageError('INPUT_INVALID', 'Give the file either as `content` or as `base64`.')
  if (content !== undefined) return content.replace(/^\uFEFF/, '')

  const bytes = Buffer.from(base64 ?? '', 'base64')
  if (WORKBOOK_SIGNATURES.includes(bytes.toString('hex', 0, 4)))
    throw new FormatError('The file is a workbook or an archive.', { line: 1, hint: 'Save it as "CSV UTF-8".' })

  return decodeText(bytes, declaredEncoding(bytes)).text
}
