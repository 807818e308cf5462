import { posix } from 'node:path'
import escapeStringRegexp from 'escape-string-regexp'
import type { InspectedUnit } from '../planning/inspect.js'
import { messageFor, type UnitMessage } from '../planning/tasks.js'
import type { Target } from '../targets/target.js'
import type { RejectedFile } from './attempt.js'

/** Shorter texts turn up in any command's output by chance, unless they are quoted. */
const DISTINCTIVE_LENGTH = 12

/** The units that the failure points at, or else all of this run's; never a person's. Each keeps the context it was `asked` with. */
export function messagesToRepair(
  { failure, inspection, units, results }: RejectedFile,
  asked: readonly UnitMessage[] = [],
): UnitMessage[] {
  const contexts = new Map(asked.map(({ key, examples, before, reference }) => [key, { examples, before, reference }]))
  const pointedAt = unitsPointedAt(failure, inspection.target.output, units)
  const suspects = pointedAt.length > 0 ? pointedAt : units.filter(({ unit }) => results.has(unit.key))
  const before = new Map(inspection.units.map((inspected) => [inspected.unit.key, inspected]))

  return suspects.flatMap(({ unit }) => {
    const inspected = before.get(unit.key)
    const result = results.get(unit.key)
    const standing = result ?? inspected?.decision.origin
    // Of a plural that a person began, only the model's forms are asked for again.
    const mayRedo = (standing?.author.kind === 'model' && !standing.approved) || (result && inspected?.decision.partial)

    return inspected && mayRedo
      ? [
          messageFor(inspection, inspected, {
            ...contexts.get(unit.key),
            previous: result?.forms ?? unit.translation?.forms,
          }),
        ]
      : []
  })
}

/**
 * A command that judges the whole project may quote any file of it. So where some are under `local_only`, another
 * provider sees only the lines that name the rejected file and no private one.
 */
export function failureToShow({ failure, inspection, byCommand }: RejectedFile, targets: readonly Target[]): string {
  const { output, policy } = inspection.target
  const secret = targets.filter((other) => other.policy.localOnly).flatMap((other) => [other.source, other.output])
  if (!byCommand || policy.localOnly || secret.length === 0) return failure

  const isAboutOutput = (line: string): boolean => line.includes(output) && !secret.some((path) => line.includes(path))
  return failure.split('\n').filter(isAboutOutput).join('\n') || 'It gave no reason that can be shown here.'
}

/** The units that a failure's text points at: by a line of the output, or by their key, source or translation. */
function unitsPointedAt(failure: string, output: string, units: readonly InspectedUnit[]): InspectedUnit[] {
  const name = escapeStringRegexp(posix.basename(output))
  const lines = Array.from(
    failure.matchAll(new RegExp(`(?:${name}[:(]|^line |${name}\\W{1,3}line )(\\d+)`, 'gim')),
    ([, line]) => Number(line),
  )

  const located = units.filter(({ unit }) => unit.translation?.line).sort((a, b) => lineOf(a) - lineOf(b))
  const atLines = new Set(lines.map((line) => located.findLast((inspected) => lineOf(inspected) <= line)))

  const isNamed = (text: string): boolean =>
    text.length >= DISTINCTIVE_LENGTH
      ? failure.includes(text)
      : text !== '' && [...'"\'`'].some((quote) => failure.includes(quote + text + quote))
  const isQuoted = ({ unit }: InspectedUnit): boolean =>
    [unit.key, ...unit.forms.map(({ text }) => text), ...(unit.translation?.forms ?? [])].some((text) =>
      isNamed(text.trim()),
    )

  return units.filter((inspected) => atLines.has(inspected) || isQuoted(inspected))
}

function lineOf({ unit }: InspectedUnit): number {
  return unit.translation?.line ?? 0
}
