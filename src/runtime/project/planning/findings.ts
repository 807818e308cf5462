// What `status` and `check` have to say about one target.
import type { Fault, Problem } from '../../contracts/index.js'
import { digest } from '../../core/digest.js'
import { faultIn, fileFaults } from '../syntax/faults.js'
import { type Target, unitsFile } from '../targets/target.js'
import type { Findings } from './findings-cache.js'
import { type Inspection, isSettled } from './inspect.js'
import { doubtAbout } from './plan.js'
import { tallyOf } from './tally.js'
import { unapprovedIn } from './unapproved.js'

/** A fault in a translation, with its place. */
export interface Finding extends Problem, Pick<Fault, 'check' | 'severity'> {
  locale: string
  /** Undefined for a fault of the whole file. */
  key?: string
  /** Changes when the unit's translation does, and not when it moves. */
  fingerprint: string
}

const WORDING = {
  error: {
    code: 'TRANSLATION_BROKEN',
    verdict: 'is broken',
    hint: 'Correct it, or delete it to have it translated again.',
  },
  warning: { code: 'TRANSLATION_DOUBTFUL', verdict: 'may be wrong', hint: undefined },
}

/** The target's syntax must have been loaded. */
export function findingsOf(inspection: Inspection): Required<Findings> {
  return {
    tally: tallyOf(inspection),
    isSettled: isSettled(inspection),
    outputExists: inspection.output !== undefined,
    problems: problemsOf(inspection),
  }
}

/** The target's syntax must have been loaded. */
export function problemsOf(inspection: Inspection): Required<Findings>['problems'] {
  return {
    faults: faultsOf(inspection),
    pending: [...pendingProblems(inspection), ...leftOver(inspection)],
    unapproved: unapprovedIn(inspection),
    syntax: inspection.target.syntax.nameFor(inspection.reading.units),
  }
}

function faultsOf(inspection: Inspection): Finding[] {
  const { target, units } = inspection

  const ofUnits = units.flatMap(({ unit, decision }) => {
    const { key, translation } = unit
    // A stale one is reported as such, and a person has vouched for an accepted one.
    const isCurrent =
      decision.state !== 'stale' && !decision.accepted && !unit.verbatim && translation && !translation.draft
    const fault = isCurrent ? faultIn(target, unit, translation) : undefined

    return fault ? findingOf(target, fault, { key, line: translation?.line }, translation?.forms) : []
  })
  return [...fileFaults(inspection).map((fault) => findingOf(target, fault, { line: fault.line })), ...ofUnits]
}

function findingOf(
  { output, locale }: Target,
  { check, severity, reason }: Fault,
  place: Pick<Finding, 'key' | 'line'>,
  forms: readonly string[] = [],
): Finding {
  const { code, verdict, hint } = WORDING[severity]
  const message = `This translation ${verdict}: ${reason}.`
  const fingerprint = digest(JSON.stringify([place.key, forms]))

  return { code, check, severity, message, hint, file: output, locale, ...place, fingerprint }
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

/** A program never asks for a key that is gone, but a page shows whatever it holds. */
function leftOver({ target, reading }: Inspection): Problem[] {
  const count = reading.orphans.length
  if (count === 0 || !reading.keyless || reading.doubt) return []

  const message = `${target.output} still shows ${count} ${count === 1 ? 'text' : 'texts'} that its source no longer has.`
  return [{ code: 'TRANSLATION_STALE', message, file: target.output, hint: 'Run `dragoman translate`.' }]
}
