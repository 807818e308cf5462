// A file for a translator has one row for each form of a unit. Its id says what the row held when it was exported.
import type { Span } from '../../contracts/index.js'
import { digest } from '../../core/digest.js'
import type { UnitState } from '../../project/planning/tally.js'

interface RowTexts {
  /** The output. */
  file: string
  locale: string
  key: string
  source: string
  /** Empty where there is none. */
  translation: string
}

export interface ExportedRow extends RowTexts {
  id: string
  sourceLocale: string
  /** Names a plural form, such as "few (for 2, 3, 22)". */
  form?: string
  state: UnitState
  notes: string[]
  maxLength?: number
  /** The source's variables and markup, in order. */
  placeholders: Span[]
}

/** A row as it came back. Nothing in it can be trusted to be as it was exported. */
export interface ReturnedRow extends RowTexts {
  id: string
  /** Such as "Row 12". */
  place: string
  isApproved: boolean
  /** Why the row cannot be used, as a sentence. */
  fault?: string
}

export interface RowId {
  /** The unit's id in the lockfile. */
  unit: string
  form: number
  /** From `hashSource`. */
  source: string
  /** From `hashText`. */
  translation: string
  wasApproved: boolean
}

const ID = /^u([\da-f]{16})-(\d{1,4})-([\da-f]{8})-([\da-f]{8})(-a)?$/
const HASH_LENGTH = 8
/** Unicode has a symbol for each control character, in their order. */
const FIRST_PICTURE = 0x2400

export function formatRowId({ unit, form, source, translation, wasApproved }: RowId): string {
  return `u${unit}-${form}-${source}-${translation}${wasApproved ? '-a' : ''}`
}

export function parseRowId(id: string): RowId | undefined {
  const [, unit, form, source = '', translation = '', approved] = ID.exec(id.trim().toLowerCase()) ?? []
  return unit ? { unit, form: Number(form), source, translation, wasApproved: approved !== undefined } : undefined
}

/** Of the source of each of a unit's forms, so that it also changes when the locale's plural forms do. */
export function hashSource(sources: readonly string[]): string {
  return digest(JSON.stringify(sources)).slice(0, HASH_LENGTH)
}

/** The same for a text and for what comes back from a spreadsheet. */
export function hashText(text: string): string {
  return digest(asInCell(text)).slice(0, HASH_LENGTH)
}

/** A spreadsheet turns every line end into a line feed, and drops control characters unless they are pictured. */
export function asInCell(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\n -\uFFFF]/g, (control) => String.fromCharCode(FIRST_PICTURE + control.charCodeAt(0)))
}

/** Turns ␉ back into a tab, and so on. */
export function withoutPictures(cell: string): string {
  return cell.replace(/[\u2400-\u241F]/g, (picture) => String.fromCharCode(picture.charCodeAt(0) - FIRST_PICTURE))
}
