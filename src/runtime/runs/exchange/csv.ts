// The rows as a table for a spreadsheet, and back.
import { CsvError, parse } from 'csv-parse/sync'
import { stringify } from 'csv-stringify/sync'
import { FormatError } from '../../contracts/index.js'
import { asInCell, type ExportedRow, type ReturnedRow, withoutPictures } from './rows.js'
import { guarded, needsGuard, unguarded } from './text-guard.js'

/** Excel's limit. A spreadsheet cuts a longer text short, which would then pass for a person's edit. */
export const LONGEST_CELL = 32_766

/** No legacy encoding has it, so the heading that holds it shows whether the file has been through one. */
const CHECK_MARK = '✓'
const HEADINGS = [
  'File',
  'Locale',
  'Key',
  'Form',
  'Source',
  'Translation',
  `Approved (${CHECK_MARK})`,
  'State',
  'Notes',
  'ID',
]
const REQUIRED = ['file', 'locale', 'source', 'translation', 'id'] as const
const COLUMNS = [...REQUIRED, 'key', 'approved', 'state'] as const
type Column = (typeof COLUMNS)[number]

/** Ends the id of a row that showed a guard, which a translator may keep or imitate whatever they type after it. */
const GUARD_SHOWN = '-g'
const HEADING_ROW = /^(?=.*\bsource\b)(?=.*\btranslation\b).*$/im
const FAILED_FORMULA = /^(?:#[\p{Lu}/0]+[!?]|(?:Err|Fehler):\d{3})$/u
const YES = /^(?:x|[✓✔☑✅]\uFE0F?|1|ok|y|yes|true|approved|ja|wahr|oui|vrai|s[iíì])$/i
const NO = /^(?:|-|0|n|no|false|nein|falsch|non|faux)$/i

export function writeCsv(rows: readonly ExportedRow[], delimiter = ','): string {
  const records = rows.map(({ id, file, locale, key, form = '', source, translation, state, notes }) => {
    const texts = [source, translation].map(asInCell)
    const showsGuard = texts.some(needsGuard) && !texts.some((text) => text.startsWith("'"))
    const cells = [file, locale, key, form, source, translation, '', state, notes.join('\n')]

    return [...cells.map((cell) => guarded(asInCell(cell))), showsGuard ? id + GUARD_SHOWN : id]
  })

  // Excel needs the byte order mark. LibreOffice can take it for text, and then misreads a quoted heading after it.
  const heading = `\uFEFF${HEADINGS.join(delimiter)}\r\n`
  return heading + stringify(records, { delimiter, quoted_string: true, record_delimiter: 'windows' })
}

export function readCsv(text: string): ReturnedRow[] {
  const table = text.replace(/\r\n?/g, '\n')
  const found = HEADING_ROW.exec(table)
  if (!found) throw notAnExport('It has no heading row with the columns Source and Translation.')

  const headingLine = table.slice(0, found.index).split('\n').length
  const [headings = [], ...records] = parseRecords(table.slice(found.index), delimitersOf(found[0]), headingLine)
  assertEncodingKept(headings, headingLine)
  const columns = findColumns(headings, headingLine)

  return records.map((record, index) => {
    const cell = (column: Column): string => record[columns.get(column) ?? -1] ?? ''
    return rowOf(cell, `Row ${headingLine + index + 1}`)
  })
}

function delimitersOf(headingRow: string): string[] {
  const countOf = (delimiter: string): number => headingRow.split(delimiter).length
  const delimiter = [',', ';', '\t', '|'].reduce((best, own) => (countOf(own) > countOf(best) ? own : best))

  // Where the headings have a space after each delimiter, that space is no part of a text either.
  return countOf(`${delimiter} `) === countOf(delimiter) ? [`${delimiter} `, delimiter] : [delimiter]
}

function parseRecords(table: string, delimiter: string[], firstLine: number): string[][] {
  try {
    return parse(table, { delimiter, record_delimiter: '\n', relax_column_count: true })
  } catch (error) {
    if (!(error instanceof CsvError)) throw error

    throw new FormatError('The file is not valid CSV: a quotation mark is out of place, or is never closed.', {
      line: firstLine + Number(error.lines ?? 1) - 1,
      hint: 'Save it from a spreadsheet again. By hand, put such a cell in quotation marks, and double those inside it.',
    })
  }
}

function findColumns(headings: readonly string[], line: number): Map<Column, number> {
  const names = headings.map((heading) =>
    heading
      .trim()
      .toLowerCase()
      .replace(/^approved\b.*/s, 'approved'),
  )
  const columns = new Map(COLUMNS.map((column) => [column, names.indexOf(column)]))

  const absent = REQUIRED.find((column) => !names.includes(column))
  if (absent) throw notAnExport(`It has no column "${absent}".`, line)

  const doubled = COLUMNS.find((column) => names.indexOf(column) !== names.lastIndexOf(column))
  if (doubled) throw new FormatError(`Two columns are called "${doubled}".`, { line, hint: 'Rename one of them.' })

  return columns
}

function assertEncodingKept(headings: readonly string[], line: number): void {
  const mark = /approved \(([^\w()]+)\)/i.exec(headings.join())?.[1]
  if (mark === undefined || mark === CHECK_MARK) return

  throw new FormatError(
    `The file was opened or saved in another encoding than UTF-8. That turned ${CHECK_MARK} into ${mark}, and may have damaged its texts.`,
    { line, hint: 'Open the export as UTF-8, and save it as "CSV UTF-8".' },
  )
}

function rowOf(cell: (column: Column) => string, place: string): ReturnedRow {
  const id = cell('id').trim().toLowerCase()
  const showedGuard = id.endsWith(GUARD_SHOWN)
  const mark = unguarded(cell('approved')).trim()
  const translation = cell('translation')

  return {
    id: showedGuard ? id.slice(0, -GUARD_SHOWN.length) : id,
    place,
    file: unguarded(cell('file')).trim(),
    locale: cell('locale').trim(),
    key: withoutPictures(unguarded(cell('key'))),
    source: withoutPictures(unguarded(cell('source'))),
    translation: withoutPictures(showedGuard ? translation.replace(/^'/, '') : unguarded(translation)),
    isApproved: YES.test(mark) || cell('state').trim().toLowerCase() === 'approved',
    fault: faultOf(mark, translation),
  }
}

function faultOf(mark: string, translation: string): string | undefined {
  if (FAILED_FORMULA.test(translation))
    return `The spreadsheet took its translation for a formula, and saved ${translation}. Type an apostrophe before the text.`

  return YES.test(mark) || NO.test(mark) ? undefined : `Its Approved cell says "${mark}". Put an x there, or nothing.`
}

function notAnExport(message: string, line = 1): FormatError {
  return new FormatError(message, {
    line,
    hint: 'Import a file that `dragoman review export` wrote, with its columns.',
  })
}
