import type { Check } from '../../contracts/index.js'
import { addTo, getOrCreate, groupBy } from '../../core/collections.js'
import type { Workspace } from '../../core/workspace.js'
import { distinctForms } from '../../project/locks/source-text.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import { stateOf } from '../../project/planning/tally.js'
import type { Target } from '../../project/targets/target.js'
import { loadChecks } from '../../translator/checks/plugin-checks.js'
import { applyInTarget, type ReviewAction, type ReviewOutcome } from '../review/apply.js'
import { type Editor, editOutputs } from '../review/changes.js'
import type { ChosenUnit } from '../review/choose.js'
import { editOf } from '../review/edit.js'
import { UnitMatcher } from '../review/matcher.js'
import { unitsToReview, viewOf } from '../review/units.js'
import { targetFinder } from './find-target.js'
import { type MatchingUnits, matchingUnits } from './matching-units.js'
import { type IdentifiedRow, mergeRows, type PresentUnit } from './merge.js'
import type { ImportInput, ImportResult } from './operations.js'
import { readRows } from './read-file.js'
import { conflict, notATarget, refusal, sourceChanged, withoutId } from './refusals.js'
import { parseRowId, type ReturnedRow } from './rows.js'

/** What one import works with, and what it has come to so far. */
interface Import {
  input: ImportInput
  editor: Editor
  matcher: UnitMatcher
  checks: readonly Check[]
  result: ImportResult
}

export async function importFile(workspace: Workspace, input: ImportInput): Promise<ImportResult> {
  const rows = readRows(input)
  const checks = await loadChecks(workspace)
  const result: ImportResult = {
    edited: 0,
    approved: 0,
    unchanged: 0,
    skipped: 0,
    refused: [],
    outdated: [],
    problems: [],
  }

  const changes = await editOutputs(workspace, input, async (editor) => {
    const context = { input, editor, matcher: new UnitMatcher(input), checks, result }
    const selected = new Set(editor.selected)

    for (const [target, own] of rowsByTarget(context, rows)) {
      const units = groupBy(own, ({ exported }) => exported.unit)

      if (selected.has(target)) await importTarget(context, target, units)
      else result.skipped += units.size
    }
  })
  return { ...result, ...changes }
}

function rowsByTarget({ input, editor, result }: Import, rows: readonly ReturnedRow[]): Map<Target, IdentifiedRow[]> {
  const findTarget = targetFinder(editor.targets)
  const found = new Map<string, Target | undefined>()
  const byTarget = new Map<Target, IdentifiedRow[]>()
  const strays = new Map<string, ReturnedRow[]>()

  for (const row of rows) {
    const exported = parseRowId(row.id)
    if (!exported) {
      // Any other is an empty line, or a remark.
      if (row.translation.trim() || row.isApproved) result.refused.push(withoutId(row, input.name))
      continue
    }

    const name = JSON.stringify([row.file, row.locale])
    const target = getOrCreate(found, name, () => findTarget(row.file, row.locale))
    if (target) addTo(byTarget, target, { ...row, exported })
    else addTo(strays, name, row)
  }

  for (const own of strays.values()) editor.problems.push(notATarget(own, input.name))
  return byTarget
}

async function importTarget(context: Import, target: Target, units: Map<string, IdentifiedRow[]>): Promise<void> {
  const { editor, matcher, checks, result } = context
  const found = await matchingUnits(editor.index, target, matcher)
  if ('code' in found) return void editor.problems.push(found)

  const { table } = found
  const changes = changesIn(context, found, units)
  const chosen = [...changes.values()].map(
    ({ row, forms }): ChosenUnit => ({ row, current: viewOf(target, table.factsAt(row)), text: forms, isNamed: true }),
  )
  if (chosen.length === 0) return

  const outcome: ReviewOutcome = { units: [], refused: [], problems: editor.problems }
  const action: ReviewAction = (own, inspected, { text = [] }) => editOf(own, inspected, [text].flat(), checks)
  await applyInTarget(editor, { target, table, chosen }, action, outcome)

  for (const { key } of outcome.units) result[changes.get(key)?.kind ?? 'edited']++
  result.unchanged += changes.size - outcome.units.length - outcome.refused.length

  for (const { file, line, locale, key, code, message, hint, text = [], current } of outcome.refused) {
    const versions = { inFile: [text].flat(), inProject: [current?.translation ?? []].flat() }
    result.refused.push({ ...refusal({ file, line, locale, key }, code, message, hint), ...versions })
  }
}

interface UnitChange {
  kind: 'edited' | 'approved'
  forms: string[]
  /** Of the target's table. */
  row: number
}

/** What is to be written, by key. All other units are counted or refused. */
function changesIn(
  { input, matcher, result }: Import,
  { inspection, rows: matching }: MatchingUnits,
  units: Map<string, IdentifiedRow[]>,
): Map<string, UnitChange> {
  const { output: file, locale } = inspection.target
  const present = unitsToReview(inspection)
  const byId = new Map(present.map((inspected) => [inspected.identity.id, inspected]))
  // Where the text is the key, a reworded unit has another id.
  const byFormerId = new Map(present.map((inspected) => [inspected.unit.formerId, inspected]))
  const changes = new Map<string, UnitChange>()

  for (const [id, rows] of units) {
    const inspected = byId.get(id)
    const { unit } = inspected ?? byFormerId.get(id) ?? {}
    const place = { file, line: unit?.translation?.line, locale, key: inspected?.unit.key ?? rows[0]?.key ?? id }

    // A unit that is gone has no state to leave it out by.
    if (inspected ? !matching.has(inspected) : !matcher.matchesKey(place.key)) {
      result.skipped++
      continue
    }

    const verdict = mergeRows(rows, inspected && presentUnit(inspection, inspected), input.overwrite)
    switch (verdict.kind) {
      case 'unchanged':
        result.unchanged++
        break
      case 'invalid':
        result.refused.push(refusal(place, 'ROW_INVALID', verdict.reason))
        break
      case 'conflict':
        result.refused.push(conflict(place, verdict.forms, [...(unit?.translation?.forms ?? [])], verdict.isEdited))
        break
      case 'source-changed': {
        const inFile = [...new Set(rows.map(({ source }) => source))]
        const inProject = unit && distinctForms(unit.forms).map(({ text }) => text)
        result[verdict.isLost ? 'refused' : 'outdated'].push(sourceChanged(place, inFile, inProject))
        break
      }
      default:
        changes.set(place.key, { ...verdict, row: matching.get(inspected as InspectedUnit) as number })
    }
  }
  return changes
}

function presentUnit({ format }: Inspection, { unit, decision }: InspectedUnit): PresentUnit {
  return {
    sources: unit.forms.map(({ text }) => text),
    translations: unit.translation?.forms ?? [],
    isApproved: stateOf(decision) === 'approved',
    normalise: format.normalise,
  }
}
