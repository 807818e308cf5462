// What `status` and `check` have to say about one target.
import type { Problem } from '../../contracts/index.js'
import { findBrokenVariables } from '../../translator/checks/stored-text.js'
import { unitsFile } from '../targets/target.js'
import type { Findings } from './findings-cache.js'
import { type Inspection, isSettled } from './inspect.js'
import { doubtAbout } from './plan.js'
import { tallyOf } from './tally.js'

export function findingsOf(inspection: Inspection, settled = isSettled(inspection)): Required<Findings> {
  return {
    tally: tallyOf(inspection),
    isSettled: settled,
    outputExists: inspection.output !== undefined,
    problems: { broken: brokenProblems(inspection), pending: pendingProblems(inspection) },
  }
}

function brokenProblems({ target, units }: Inspection): Problem[] {
  return units.flatMap(({ unit, decision }) => {
    const { translation } = unit
    // A stale one is reported as such.
    const isCurrent = decision.state !== 'stale' && !unit.verbatim && translation && !translation.draft
    const reason = isCurrent ? findBrokenVariables(unit, translation.forms) : undefined
    if (!reason) return []

    return {
      code: 'TRANSLATION_BROKEN',
      message: `This translation is broken: ${reason}.`,
      file: target.output,
      line: translation?.line,
      hint: 'Correct it, or delete it to have it translated again.',
    }
  })
}

function pendingProblems(inspection: Inspection): Problem[] {
  const { target, units, output, reading } = inspection
  if (reading.doubt) return [doubtAbout(inspection)]

  return (['missing', 'stale'] as const).flatMap((state) => {
    const pending = units.filter(
      ({ unit, decision }) => decision.state === state && (state === 'stale' || !unit.verbatim),
    )
    const first = pending[0]?.unit
    if (!first) return []

    const line = first.translation?.line
    const place = line
      ? { file: target.output, line }
      : { file: unitsFile(target, output !== undefined), line: first.line }
    const message = `${pending.length} ${target.locale} ${pending.length === 1 ? 'translation is' : 'translations are'} ${state} in ${target.output}.`

    return [{ ...place, code: `TRANSLATION_${state.toUpperCase()}`, message, hint: 'Run `dragoman translate`.' }]
  })
}
