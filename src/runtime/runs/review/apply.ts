// Carries out an action on the units that were chosen, with one save for each file.
import type { Workspace } from '../../core/workspace.js'
import type { Text } from '../../project/planning/decide.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import type { Result } from '../../project/planning/tasks.js'
import { type Editor, editOutputs } from './changes.js'
import {
  type ChosenInTarget,
  type ChosenUnit,
  chooseUnits,
  MOVED_ON,
  type Objection,
  refusalOf,
  type UnitChoice,
} from './choose.js'
import { rowOf } from './matcher.js'
import type { ReviewResult } from './schemas.js'
import { UnitTable } from './tables/unit-table.js'
import { factsOf, viewOf } from './units.js'

/** The text that a unit is to have, why it cannot have one, or undefined where there is nothing to do. */
export type ReviewAction = (
  inspection: Inspection,
  inspected: InspectedUnit,
  chosen: ChosenUnit,
) => Text | Objection | undefined

/** What has come of an action so far. */
export type ReviewOutcome = Pick<ReviewResult, 'units' | 'refused' | 'problems'>

export function applyAction(
  workspace: Workspace,
  choice: UnitChoice & { dryRun?: boolean },
  action: ReviewAction,
): Promise<ReviewResult> {
  return review(workspace, choice, async (editor, outcome) => {
    for await (const found of chooseUnits(editor, choice, outcome))
      await applyInTarget(editor, found, action, outcome, choice)
  })
}

/** Gives `work` an editor, and puts together what it has done. */
export async function review(
  workspace: Workspace,
  choice: UnitChoice & { dryRun?: boolean },
  work: (editor: Editor, outcome: ReviewOutcome) => Promise<void>,
): Promise<ReviewResult> {
  const units: ReviewOutcome['units'] = []
  const refused: ReviewOutcome['refused'] = []

  const changes = await editOutputs(workspace, choice, (editor) =>
    work(editor, { units, refused, problems: editor.problems }),
  )
  return withRefusals({ units, refused: [], ...changes }, refused)
}

/** Each refusal is a problem too, so that a caller who looks only at those misses none. */
export function withRefusals(result: ReviewResult, refused: ReviewResult['refused']): ReviewResult {
  const problems = refused.map(({ code, message, hint, file, line }) => ({ code, message, hint, file, line }))
  return { ...result, refused: [...refused, ...result.refused], problems: [...problems, ...result.problems] }
}

/** The chosen units as they are now. One that has changed since its table was made is refused. */
export async function inspectChosen(
  { index }: Pick<Editor, 'index'>,
  { target, chosen }: ChosenInTarget,
  { refused }: Pick<ReviewOutcome, 'refused'>,
): Promise<{ inspection: Inspection; inspected: InspectedUnit; unit: ChosenUnit }[]> {
  const inspection = await index.inspect(target)
  if (!('units' in inspection)) {
    for (const unit of chosen) refused.push(refusalOf(unit, inspection))
    return []
  }

  const byKey = new Map(inspection.units.map((inspected) => [inspected.unit.key, inspected]))

  return chosen.flatMap((unit) => {
    const inspected = byKey.get(unit.current.key)
    const { variables } = unit.current
    const current = inspected && viewOf(target, { ...factsOf(target, inspected), variables })
    if (inspected && current?.version === unit.current.version) return { inspection, inspected, unit }

    refused.push(refusalOf({ ...unit, current: current ?? unit.current }, MOVED_ON))
    return []
  })
}

export async function applyInTarget(
  editor: Editor,
  found: ChosenInTarget,
  action: ReviewAction,
  outcome: ReviewOutcome,
  { dryRun }: { dryRun?: boolean } = {},
): Promise<void> {
  const { target } = found
  const results = new Map<string, Result>()
  const changed: ChosenUnit[] = []
  const current = await inspectChosen(editor, found, outcome)

  for (const { inspection, inspected, unit } of current) {
    const text = action(inspection, inspected, unit)
    if (text && 'code' in text) outcome.refused.push(refusalOf(unit, text))
    if (!text || 'code' in text) continue

    const { identity, unit: own } = inspected
    results.set(own.key, { ...text, identity, over: own.translation?.forms ?? [] })
    changed.push(unit)
  }
  if (changed.length === 0) return

  if (!dryRun && current[0]) editor.inspector.keep(current[0].inspection)
  const [problem] = dryRun ? [] : await editor.trySaving(target, results)
  const table = await editor.index.noteSave(target)

  for (const unit of changed) {
    const row = table instanceof UnitTable ? rowOf(table, unit.current.key) : undefined
    const now = table instanceof UnitTable && row !== undefined ? viewOf(target, table.factsAt(row)) : undefined

    if (problem) outcome.refused.push(refusalOf({ ...unit, current: now ?? unit.current }, problem))
    // Copied text leaves the table with its flag.
    else outcome.units.push(now ?? asApproved(unit.current))
  }
}

export function asApproved(view: ReviewResult['units'][number]): ReviewResult['units'][number] {
  return { ...view, state: 'approved', flag: undefined, reason: undefined, earlier: undefined }
}
