import type { Problem } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { describeFlag } from '../../project/planning/flags.js'
import type { InspectedUnit } from '../../project/planning/inspect.js'
import { distinct } from '../../project/planning/plan.js'
import type { Target } from '../../project/targets/target.js'
import { UnitMatcher } from '../review/matcher.js'
import { openReview } from '../review/open-review.js'
import type { UnitFacts } from '../review/units.js'
import { writtenKey } from '../review/written-key.js'
import { LONGEST_CELL, writeCsv } from './csv.js'
import { matchingUnits } from './matching-units.js'
import type { ExportInput, ExportResult } from './operations.js'
import { describePluralForm, outlineSource } from './placeholders.js'
import { type ExportedRow, formatRowId, hashSource, hashText } from './rows.js'
import { writeXliff } from './write-xliff.js'

const FILE_TYPES = {
  xliff: { extension: 'xlf', mediaType: 'application/xliff+xml' },
  csv: { extension: 'csv', mediaType: 'text/csv' },
}

export async function exportFile(workspace: Workspace, input: ExportInput): Promise<ExportResult> {
  const { format, delimiter } = input
  const { index, selected } = await openReview(workspace, input, { readOnly: true })
  const matcher = new UnitMatcher(input)
  const problems: Problem[] = []
  const units: ExportedRow[][] = []

  for (const target of selected) {
    const found = await matchingUnits(index, target, matcher)
    if ('code' in found) {
      problems.push(found)
      continue
    }

    for (const [inspected, row] of found.rows) {
      const rows = rowsOf(target, inspected, found.table.factsAt(row))

      if (format === 'csv' && rows.some(isTooLongForCell)) problems.push(tooLong(target, inspected))
      else units.push(rows)
    }
  }

  const rows = units.flat()
  const locales = [...new Set(rows.map(({ locale }) => locale))]
  const { extension, mediaType } = FILE_TYPES[format]

  return {
    content: format === 'csv' ? writeCsv(rows, delimiter) : writeXliff(rows),
    name: `translations${locales.length === 1 ? `-${locales[0]}` : ''}.${extension}`,
    mediaType,
    units: units.length,
    locales,
    problems: distinct(problems),
  }
}

function rowsOf(target: Target, { unit, identity }: InspectedUnit, facts: UnitFacts): ExportedRow[] {
  const { output: file, locale, policy, syntax } = target
  const { state, flag, plurals } = facts
  const earlier = [facts.earlier?.translation ?? []].flat()
  const unitSyntax = syntax.of(unit, locale)
  const source = hashSource(unit.forms.map(({ text }) => text))

  return unit.forms.map((form, index) => {
    const translation = unit.translation?.forms[index] ?? ''
    const plural = plurals?.[index]
    const { placeholders, notes: pluralNotes } = outlineSource(unitSyntax, form, locale)
    const wasApproved = state === 'approved'
    const notes = [
      unit.context && `Context: ${unit.context}`,
      unit.note,
      ...pluralNotes,
      unit.maxLength && `At most ${unit.maxLength} characters.`,
      state === 'stale' ? 'The translation may be out of date.' : flag && describeFlag(flag),
      earlier[index] && `Earlier translation: ${earlier[index]}`,
    ]

    return {
      id: formatRowId({ unit: identity.id, form: index, source, translation: hashText(translation), wasApproved }),
      file,
      locale,
      sourceLocale: policy.brief.sourceLocale,
      // Gettext joins a context to its message with a control character.
      key: writtenKey(unit.key),
      form: plural && describePluralForm(plural.label, plural.numbers),
      source: form.text,
      translation,
      state,
      notes: notes.filter((note): note is string => Boolean(note)),
      maxLength: unit.maxLength,
      placeholders,
    }
  })
}

function isTooLongForCell({ source, translation }: ExportedRow): boolean {
  return Math.max(source.length, translation.length) > LONGEST_CELL
}

function tooLong(target: Target, { unit }: InspectedUnit): Problem {
  return {
    code: 'STRING_TOO_LARGE',
    message: `${JSON.stringify(unit.key.slice(0, 60))} was left out: it is too long for a spreadsheet's cell.`,
    file: target.output,
    line: unit.translation?.line,
    hint: 'Export it as XLIFF.',
  }
}
