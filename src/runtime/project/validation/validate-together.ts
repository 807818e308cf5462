// Files can be right only together, such as a page with a reworded heading and a page that links to that heading.

import { localeKey } from '../../contracts/index.js'
import { addTo } from '../../core/collections.js'
import { resolveInside } from '../../core/files/inside.js'
import { readTextBytes } from '../../core/files/text.js'
import type { Workspace } from '../../core/workspace.js'
import type { Delivery } from '../delivery/destination.js'
import type { Prepared } from '../prepare.js'
import type { Target } from '../targets/target.js'
import type { Placement } from './undo.js'
import { type CommandFailure, placementOf, runValidation, timeless, withPlaced } from './validate.js'

interface Context extends Pick<Prepared, 'destination' | 'targets' | 'selection'> {
  workspace: Workspace
  signal: AbortSignal
}

/** A candidate that a command has refused on its own. */
export interface Refused {
  target: Target
  onTrial: Required<Delivery>
  failure: CommandFailure
}

/** The candidates that the commands accept when they see them side by side, each as the commands left it. */
export async function validateTogether<Member extends Refused>(
  context: Context,
  refused: readonly Member[],
): Promise<Map<Member, Buffer>> {
  const { workspace, signal } = context
  let members = refused

  while (members.length > 0) {
    const placements = [...members.map(({ onTrial }) => placementOf(onTrial)), ...onlyOnBranch(context, members)]
    const { failure, files } = await withPlaced(workspace, placements, signal, async () => {
      let first: CommandFailure | undefined
      for (const { target } of members) first ??= await runValidation(workspace, target, signal)
      return first
    })
    if (!failure) return new Map(members.map((member, index) => [member, files[index] as Buffer]))

    const culprits = stillFailing(members, failure)
    if (culprits.size === 0) break
    members = members.filter((member) => !culprits.has(member))
  }
  return new Map()
}

/** A publishing run leaves the working tree without the translations that will stand beside these. */
function onlyOnBranch(
  { workspace, destination, targets, selection }: Context,
  members: readonly Refused[],
): Placement[] {
  if (!selection.publish) return []

  // Another run may be at work on the other locales.
  const locales = new Set(members.map(({ target }) => localeKey(target.locale)))
  const taken = new Set(members.map(({ target }) => target.output))

  return targets.flatMap(({ locale, format, output: path, lock }) => {
    if (!locales.has(localeKey(locale)) || taken.has(path) || format.holdsAllLocales) return []

    const bytes = destination.read(path)
    if (!bytes || readTextBytes(resolveInside(workspace.root, path))?.equals(bytes)) return []

    const text = destination.read(lock)?.toString()
    return { path, bytes, lock: text === undefined ? undefined : { path: lock, text } }
  })
}

/** The members whose own complaint is still made: a line that no other member's failure had. */
function stillFailing<Member extends Refused>(members: readonly Member[], joint: CommandFailure): Set<Member> {
  const linesOf = ({ result }: CommandFailure): Set<string> => new Set(timeless(result.output).split('\n'))
  const saidOf = new Map<string, Member[]>()
  for (const member of members) for (const line of linesOf(member.failure)) addTo(saidOf, line, member)

  const subjects = [...linesOf(joint)].map((line) => saidOf.get(line) ?? [])
  return new Set(subjects.filter(({ length }) => length === 1).flat())
}
