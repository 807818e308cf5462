// What the library that shows a target's messages would make of them.
import type { Fault, Translation, Unit } from '../../contracts/index.js'
import { conflictLineIn } from '../../core/files/conflict-markers.js'
import { findFault } from '../../translator/checks/stored-text.js'
import { isOnlyWords } from '../../translator/messages/unit-syntax.js'
import type { Inspection } from '../planning/inspect.js'
import type { Target } from '../targets/target.js'

const UNSOUND_WARNINGS = ['missing-variable', 'unknown-variable']

/** Must come before anything else is asked about the target's syntax. */
export function loadSyntax({ target, reading, rest }: Pick<Inspection, 'target' | 'reading' | 'rest'>): Promise<void> {
  return target.syntax.load(rest?.sourceUnits ?? reading.units)
}

/** The first error in a translation of a unit, or else its first warning. */
export function faultIn({ syntax, locale }: Target, unit: Unit, translation: Translation): Fault | undefined {
  const { forms, fault } = translation
  const isPlain =
    fault === undefined &&
    syntax.patterns.length === 0 &&
    forms.length <= unit.forms.length &&
    forms.every(isOnlyWords) &&
    unit.forms.every(({ text }) => isOnlyWords(text))

  return isPlain ? undefined : findFault(unit, translation, syntax.of(unit, locale), locale)
}

/** Why a translation from elsewhere may not be given to this unit. */
export function whyUnsound(target: Target, unit: Unit, forms: readonly string[]): string | undefined {
  const fault = faultIn(target, unit, { forms })
  return fault && (fault.severity === 'error' || UNSOUND_WARNINGS.includes(fault.check)) ? fault.reason : undefined
}

/** What is wrong with the output as a whole. */
export function fileFaults({ format, pair, source, output }: Inspection): (Fault & { line: number })[] {
  if (!output) return []

  // A page about git may show a conflict.
  const line = conflictLineIn(output.bytes)
  if (line !== undefined && (source === output || conflictLineIn(source.bytes) === undefined))
    return [{ check: 'conflict-markers', severity: 'error', reason: 'it holds the markers of a merge conflict', line }]

  return format.findFaults?.(pair) ?? []
}
