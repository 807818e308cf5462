// The rows as XLIFF 1.2, which more CAT tools take than 2.0.
import { languageTag, type Span } from '../../contracts/index.js'
import { escapeAttribute, escapeXml, NOT_XML } from '../../contracts/xml.js'
import { groupBy } from '../../core/collections.js'
import type { UnitState } from '../../project/planning/tally.js'
import type { ExportedRow } from './rows.js'

/** Starts the `ctype` of a placeholder for a character that XML cannot hold. Its code follows, in hexadecimal. */
export const CHARACTER_TYPE = 'x-char-'

const EVERY_NON_XML = new RegExp(NOT_XML, 'gu')
const TARGET_STATES: Record<UnitState, string> = {
  missing: 'needs-translation',
  stale: 'needs-translation',
  machine: 'needs-review-translation',
  flagged: 'needs-review-translation',
  approved: 'signed-off',
}

interface Code extends Span {
  id: number
}

export function writeXliff(rows: readonly ExportedRow[]): string {
  const files = groupBy(rows, ({ file, locale }) => `${locale} ${file}`)

  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">',
    ...Array.from(files.values(), fileElement),
    '</xliff>\n',
  ].join('\n')
}

function fileElement(rows: readonly ExportedRow[]): string {
  const { file, sourceLocale, locale } = rows[0] as ExportedRow
  const attributes = attributesOf({
    original: file,
    'source-language': languageTag(sourceLocale),
    'target-language': languageTag(locale),
    datatype: 'plaintext',
  })

  return [`  <file${attributes}>`, '    <body>', ...rows.map(unitElement), '    </body>', '  </file>'].join('\n')
}

function unitElement(row: ExportedRow): string {
  const { id, key, form, source, translation, state, notes, maxLength, placeholders } = row
  const attributes = attributesOf({
    id,
    resname: form ? `${key} [${form}]` : key,
    approved: state === 'approved' ? 'yes' : undefined,
    maxwidth: maxLength?.toString(),
    'size-unit': maxLength ? 'char' : undefined,
    'xml:space': 'preserve',
  })
  const targetAttributes = attributesOf({
    state: TARGET_STATES[state],
    'state-qualifier': state === 'machine' ? 'mt-suggestion' : undefined,
  })
  const codes = placeholders
    .filter(({ start, end }) => !NOT_XML.test(source.slice(start, end)))
    .map((span, index) => ({ ...span, id: index + 1 }))

  const children = [
    `<source>${inline(source, codes)}</source>`,
    `<target${targetAttributes}>${inline(translation, codesIn(translation, source, codes))}</target>`,
    ...[...(form ? [`Plural form: ${form}`] : []), ...notes].map((note) => `<note>${escapeXml(storable(note))}</note>`),
  ]
  return [
    `      <trans-unit${attributes}>`,
    ...children.map((child) => `        ${child}`),
    '      </trans-unit>',
  ].join('\n')
}

/** Where the translation repeats the source's codes. A tool pairs them by their ids. */
function codesIn(translation: string, source: string, codes: readonly Code[]): Code[] {
  const found: Code[] = []
  let free = translation

  // The longest first, so that * is not found inside **.
  for (const { id, start, end } of codes.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    const at = free.indexOf(source.slice(start, end))
    if (at < 0) continue

    const length = end - start
    found.push({ id, start: at, end: at + length })
    free = free.slice(0, at) + '\0'.repeat(length) + free.slice(at + length)
  }
  return found.sort((a, b) => a.start - b.start)
}

/** A placeholder holds its own spelling, so that translators see it, and a tool that drops the tags keeps the text. */
function inline(text: string, codes: readonly Code[]): string {
  let characters = 0
  const spell = (piece: string): string =>
    escapeXml(piece).replace(EVERY_NON_XML, (character) => {
      const code = character.charCodeAt(0).toString(16).padStart(4, '0')
      return `<ph id="c${++characters}" ctype="${CHARACTER_TYPE}${code}">U+${code}</ph>`
    })

  let xml = ''
  let offset = 0
  for (const { id, start, end } of codes) {
    xml += `${spell(text.slice(offset, start))}<ph id="${id}">${escapeXml(text.slice(start, end))}</ph>`
    offset = end
  }
  return xml + spell(text.slice(offset))
}

function attributesOf(values: Record<string, string | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escapeAttribute(storable(value))}"`))
    .join('')
}

/** For text that is only shown, and never read back. */
function storable(text: string): string {
  return text.replace(EVERY_NON_XML, ' ')
}
