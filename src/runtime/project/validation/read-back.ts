// A command that passes may have formatted the file. It may also have emptied it, or an editor may have saved over it.

import { DragomanError } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import type { Destination } from '../delivery/destination.js'
import { isPersons } from '../locks/lockfile.js'
import { findingsOf } from '../planning/findings.js'
import { type Inspection, Inspector } from '../planning/inspect.js'
import { loadSyntax } from '../syntax/faults.js'
import type { Target } from '../targets/target.js'
import type { Placement } from './command-folder.js'

export interface ReadBackContext {
  workspace: Workspace
  destination: Pick<Destination, 'read'>
}

/** Says why `left` cannot be saved in place of the candidate, if it cannot. */
export async function findDamage(
  { workspace, destination }: ReadBackContext,
  target: Target,
  candidate: Placement,
  left: Buffer,
): Promise<string | undefined> {
  const { providers } = await workspace.registry()

  function inspect(output: Buffer): Promise<Inspection> {
    const files = new Map([[target.output, output]])
    if (candidate.lock) files.set(target.lock, Buffer.from(candidate.lock.text))

    const read = (path: string): Buffer | undefined => files.get(path) ?? destination.read(path)
    return new Inspector({ read, readDeletedLock: () => undefined }, providers).inspect(target)
  }

  const before = await inspect(candidate.bytes)
  await loadSyntax(before)

  try {
    return differenceOf(before, await inspect(left))
  } catch (error) {
    if (error instanceof DragomanError) return error.message
    throw error
  }
}

function differenceOf(before: Inspection, after: Inspection): string | undefined {
  if (after.reading.doubt) return after.reading.doubt
  const found = new Map(after.units.map(({ unit }) => [unit.key, unit]))

  for (const { unit, decision } of before.units) {
    const { key, line, translation } = unit
    const { origin } = decision
    const was = translation?.forms ?? []
    const now = found.get(key)?.translation?.forms ?? []

    if (!found.has(key)) return `The unit at line ${line} is gone.`
    if (was.some(Boolean) && !now.some(Boolean)) return `The translation of the unit at source line ${line} is gone.`
    if (was.some(Boolean) && origin && isPersons(origin) && wordsOf(was) !== wordsOf(now))
      return `A person's translation of the unit at source line ${line} has other words.`
  }

  const [faultsBefore = [], faultsAfter = []] = [before, after].map((own) => findingsOf(own).problems.faults)
  return faultsAfter.length > faultsBefore.length ? faultsAfter.at(-1)?.message : undefined
}

/** A formatter may change spacing, punctuation and markup. */
function wordsOf(forms: readonly string[]): string {
  return forms
    .join()
    .normalize()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '')
}
