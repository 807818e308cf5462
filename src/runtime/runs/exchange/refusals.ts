// Says why a unit of an imported file stays as it is.
import type { Problem } from '../../contracts/index.js'
import type { ImportRefusal } from './operations.js'
import type { ReturnedRow } from './rows.js'

type Place = Pick<ImportRefusal, 'file' | 'line'> & { locale: string; key: string }

const LONGEST_KEY_SHOWN = 80

export function refusal(place: Place, code: string, reason: string, hint?: string): ImportRefusal {
  const { key, locale } = place
  const name = JSON.stringify(key.length > LONGEST_KEY_SHOWN ? `${key.slice(0, LONGEST_KEY_SHOWN)}…` : key)

  return { ...place, code, message: `${name} in ${locale}: ${reason}`, hint }
}

/** `inProject` is undefined when the source no longer has the unit. */
export function sourceChanged(place: Place, inFile: string[], inProject: string[] | undefined): ImportRefusal {
  const reason = inProject ? "Its source is no longer the project's." : 'Its source has been reworded or removed.'
  const hint = 'Export again to have the present source translated.'

  return withVersions(refusal(place, 'SOURCE_CHANGED', reason, hint), inFile, inProject)
}

export function conflict(place: Place, inFile: string[], inProject: string[], isEdited: boolean): ImportRefusal {
  const [reason, hint] = isEdited
    ? ['Its translation has changed both in the file and in the project.', "--overwrite takes the file's."]
    : ['The translation that was approved has since changed in the project.', 'Export again to have the new one read.']

  return withVersions(refusal(place, 'EDIT_CONFLICT', reason, hint), inFile, inProject)
}

export function withoutId({ place, key, locale }: ReturnedRow, name: string | undefined): ImportRefusal {
  return {
    code: 'ROW_INVALID',
    message: `${place} has no ID that an export gave it.`,
    file: name,
    locale,
    key,
    hint: 'Add no rows, and leave the IDs as they are. In CSV, a cell that holds the delimiter needs quotation marks.',
  }
}

/** The rows name one file and locale. */
export function notATarget(rows: readonly ReturnedRow[], name: string | undefined): Problem {
  const { file, locale } = rows[0] as ReturnedRow
  const subject = rows.length === 1 ? '1 row is' : `${rows.length} rows are`

  return {
    code: 'PATH_NOT_A_TARGET',
    message: `${subject} for ${JSON.stringify(file)} in ${JSON.stringify(locale)}, which is none of the project's outputs.`,
    file: name,
    hint: 'If the output has moved since the export, correct its path in the file. `dragoman status --files` lists them.',
  }
}

function withVersions(refused: ImportRefusal, inFile: string[], inProject: string[] | undefined): ImportRefusal {
  const quoted = (forms: string[]): string => forms.map((text) => JSON.stringify(text)).join(' / ')
  const lines = [refused.message, `In the file:    ${quoted(inFile)}`]
  if (inProject) lines.push(`In the project: ${quoted(inProject)}`)

  return { ...refused, message: lines.join('\n'), inFile, inProject }
}
