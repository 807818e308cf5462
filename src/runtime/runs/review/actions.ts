// What `review approve` and `review restore` make of each unit.
import type { Problem } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { formatLock, isPersons, PERSON } from '../../project/locks/lockfile.js'
import type { Text } from '../../project/planning/decide.js'
import { EarlierTexts } from '../../project/planning/earlier-texts.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import type { Result } from '../../project/planning/tasks.js'
import { loadSyntax, whyUnsound } from '../../project/syntax/faults.js'
import { transcriptStates } from '../../project/transcript-state.js'
import { type Editor, editOutputs } from './changes.js'
import type { ReviewResult } from './operations.js'
import { matcherOf, type UnitFilter, type UnitView, unitsToReview, viewOf, viewOfSubtitles } from './units.js'

/** The text that a unit is to have, why it cannot have one, or undefined where there is nothing to do. */
type Action = (inspection: Inspection, inspected: InspectedUnit) => Text | Problem | undefined

export async function approve(workspace: Workspace, filter: UnitFilter): Promise<ReviewResult> {
  const units: UnitView[] = []

  const changes = await editOutputs(workspace, filter, async (editor) => {
    await approveSubtitles(workspace, editor, filter, units)

    await applyToEach(editor, filter, units, (_, { unit, decision }) => {
      const { origin, state, accepted } = decision
      const forms = unit.translation?.forms ?? []
      const isWhole = unit.forms.every((_, index) => forms[index])
      if (!origin || origin.author.kind === 'pseudo' || !isWhole || (accepted && !decision.flag)) return undefined

      // A text that is out of date is accepted only when it is asked for. A pattern may take it in unnoticed.
      const isAskedFor = filter.keys.includes(unit.key) || filter.states.length > 0
      if (state !== 'translated' && !isAskedFor) return undefined

      return { forms, author: origin.author.kind === 'model' ? origin.author : PERSON, approved: true }
    })
  })
  return { units, ...changes }
}

export async function restore(workspace: Workspace, filter: UnitFilter): Promise<ReviewResult> {
  const units: UnitView[] = []
  const isFiltered = filter.keys.length > 0 || filter.states.length > 0

  const changes = await editOutputs(workspace, filter, async (editor) => {
    const earlierTexts = new EarlierTexts(editor.destination)

    await applyToEach(editor, filter, units, (inspection, inspected) => {
      const { unit, decision } = inspected
      const holdsPersonsText = decision.origin && isPersons(decision.origin)
      // A person's later text gives way to an earlier one only under its very key.
      const isAskedFor = holdsPersonsText ? filter.keys.includes(unit.key) : isFiltered
      if (decision.flag !== 'source-changed' && !isAskedFor) return undefined

      // Before the next run, the person's text is still in the output.
      const isInPlace = decision.state === 'stale' && holdsPersonsText
      const forms = isInPlace ? unit.translation?.forms : earlierTexts.of(inspection, inspected)?.forms
      if (!forms) return undefined

      const isWhole = unit.forms.every((_, index) => forms[index])
      const fault = !isWhole
        ? 'it lacks a plural form'
        : unit.verbatim
          ? undefined
          : whyUnsound(inspection.target, unit, forms)
      return fault ? unfit(inspection, inspected, fault) : { forms, author: PERSON }
    })
  })
  return { units, ...changes }
}

/** Adds the units that were changed to `done`, as they now are. */
async function applyToEach(editor: Editor, filter: UnitFilter, done: UnitView[], action: Action): Promise<void> {
  const matches = matcherOf(filter)

  for await (const inspection of editor.inspections()) {
    const results = new Map<string, Result>()
    await loadSyntax(inspection)

    for (const inspected of unitsToReview(inspection, matches)) {
      const { unit, identity } = inspected
      const outcome = action(inspection, inspected)

      if (outcome && 'code' in outcome) editor.problems.push(outcome)
      else if (outcome) results.set(unit.key, { ...outcome, identity, over: unit.translation?.forms ?? [] })
    }
    if (results.size === 0 || !(await editor.save(inspection.target, results))) continue

    const after = await editor.inspector.inspect(inspection.target)
    for (const inspected of after.units) if (results.has(inspected.unit.key)) done.push(viewOf(after, inspected))
  }
}

async function approveSubtitles(
  workspace: Workspace,
  editor: Editor,
  filter: UnitFilter,
  done: UnitView[],
): Promise<void> {
  const { destination, selected } = editor

  for (const state of (await transcriptStates(workspace, destination, selected)).values()) {
    const view = viewOfSubtitles(state)
    if (!view || !state.kept || !matcherOf(filter)(view)) continue

    const text = formatLock([{ ...state.kept, flag: undefined }])
    const lock = { path: state.lock, text, interim: text }
    await destination.save({ locale: state.locale, archive: undefined, lock }, () => {})
    done.push({ ...view, state: 'approved', flag: undefined, reason: undefined })
  }
}

function unfit({ target }: Inspection, { unit }: InspectedUnit, fault: string): Problem {
  return {
    code: 'TRANSLATION_BROKEN',
    message: `The earlier text does not fit the new source: ${fault}.`,
    file: target.output,
    line: unit.translation?.line,
    hint: '`dragoman review list` shows it. Correct the file by hand.',
  }
}
