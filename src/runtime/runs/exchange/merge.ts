// What a unit's returned rows ask for, given what was exported and what the project has now.
import { asInCell, hashSource, hashText, type ReturnedRow, type RowId, withoutPictures } from './rows.js'

export interface IdentifiedRow extends ReturnedRow {
  exported: RowId
}

export interface PresentUnit {
  /** One for each form. */
  sources: readonly string[]
  translations: readonly string[]
  isApproved: boolean
  /** The format's one spelling for all that it may make of a text. */
  normalise?(text: string): string
}

export type Verdict =
  | { kind: 'unchanged' }
  | { kind: 'edited' | 'approved'; forms: string[] }
  /** `isLost`: the translator had done something to it. */
  | { kind: 'source-changed'; isLost: boolean }
  | { kind: 'conflict'; forms: string[]; isEdited: boolean }
  | { kind: 'invalid'; reason: string }

/** `unit` is undefined when the source no longer has it. `overwrites` lets an edit win over a change in the project. */
export function mergeRows(rows: readonly IdentifiedRow[], unit: PresentUnit | undefined, overwrites = false): Verdict {
  const fault = rows.find((row) => row.fault)?.fault
  if (fault) return { kind: 'invalid', reason: fault }

  const edited = rows.filter((row) => isEdited(row, unit))
  const marked = rows.filter(({ isApproved, exported }) => isApproved && !exported.wasApproved)
  const isTouched = edited.length + marked.length > 0

  if (!unit || !haveSourceOf(rows, unit)) return { kind: 'source-changed', isLost: isTouched }
  if (!isTouched) return { kind: 'unchanged' }

  const doubt = doubtAbout(edited)
  if (doubt) return { kind: 'invalid', reason: doubt }

  const hasMovedOn = rows.some(
    ({ exported }) => hashText(unit.translations[exported.form] ?? '') !== exported.translation,
  )
  const withEdits = formsWith(edited, unit)
  if (!hasMovedOn) return edited.length > 0 ? edit(withEdits) : approval(withEdits, marked, unit)

  const inFile = formsWith([...rows.filter(({ translation }) => translation.trim()), ...edited], unit)
  if (edited.length === 0) return { kind: 'conflict', forms: inFile, isEdited: false }

  // The project has the edits already, as after an earlier import of the same file.
  if (holds(unit, withEdits))
    return holds(unit, inFile) && !unit.isApproved ? { kind: 'approved', forms: inFile } : { kind: 'unchanged' }

  return overwrites ? edit(inFile) : { kind: 'conflict', forms: inFile, isEdited: true }
}

/** The unit's translation, with the texts of these rows in their places. */
function formsWith(rows: readonly IdentifiedRow[], { sources, translations }: PresentUnit): string[] {
  const texts = new Map(rows.map(({ exported, translation }) => [exported.form, translation]))

  return sources.map((source, form) => {
    const [text, present = ''] = [texts.get(form), translations[form]]
    return text === undefined ? present : withLineEndsOf(present || source, text)
  })
}

/** Why the edits may not be what the translator meant. */
function doubtAbout(edited: readonly IdentifiedRow[]): string | undefined {
  const texts = new Map(edited.map(({ exported, translation }) => [exported.form, translation]))
  if (edited.some(({ exported, translation }) => texts.get(exported.form) !== translation))
    return 'The file has it twice, with different translations.'

  if (edited.some(({ exported, translation }) => hashText(`'${translation}`) === exported.translation))
    return 'Only its leading apostrophe is gone, which a spreadsheet may have done. If that is meant, use `review edit`.'

  return undefined
}

function edit(forms: string[]): Verdict {
  const empty = forms.indexOf('')
  if (empty < 0) return { kind: 'edited', forms }

  return { kind: 'invalid', reason: `Form ${empty + 1} of its ${forms.length} plural forms is empty.` }
}

function approval(forms: string[], marked: readonly IdentifiedRow[], { isApproved }: PresentUnit): Verdict {
  if (isApproved) return { kind: 'unchanged' }
  if (!forms.some(Boolean)) return { kind: 'invalid', reason: 'It is marked as approved, but has no translation.' }

  const markedForms = new Set(marked.map(({ exported }) => exported.form))
  return markedForms.size < forms.length
    ? { kind: 'invalid', reason: 'Only some of its plural forms are marked as approved.' }
    : { kind: 'approved', forms }
}

function isEdited({ source, translation, exported }: IdentifiedRow, unit: PresentUnit | undefined): boolean {
  if (translation.trim() === '' || hashText(translation) === exported.translation) return false

  // A tool that has respaced the source has done the same to the translation.
  const [presentSource, present = ''] = [unit?.sources[exported.form], unit?.translations[exported.form]]
  const isRespaced = presentSource !== undefined && asInCell(source) !== asInCell(presentSource)
  return !(isRespaced && wordsOf(translation) === wordsOf(present))
}

/** The cell counts as well as the id: after a sort of only some columns, the two belong to different units. */
function haveSourceOf(rows: readonly IdentifiedRow[], { sources }: PresentUnit): boolean {
  const hash = hashSource(sources)
  const comparable = (text: string): string => wordsOf(text).replace(/^'+/, '')

  return rows.every(({ source, exported }) => {
    const present = sources[exported.form]
    return exported.source === hash && present !== undefined && comparable(source) === comparable(present)
  })
}

function holds({ translations, normalise = (text) => text }: PresentUnit, forms: readonly string[]): boolean {
  return forms.every((text, form) => normalise(text) === normalise(translations[form] ?? ''))
}

function wordsOf(text: string): string {
  return withoutPictures(text).replace(/\s+/g, ' ').trim()
}

/** A spreadsheet cannot keep the CRLF inside a text. */
function withLineEndsOf(model: string, text: string): string {
  return model.includes('\r\n') && !/(?<!\r)\n/.test(model) ? text.replace(/\r?\n/g, '\r\n') : text
}
