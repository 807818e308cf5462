// Files can be right only together, such as a page with a reworded heading and a page that links to that heading.

import { localeKey } from '../../contracts/index.js'
import { addTo } from '../../core/collections.js'
import { resolveInside } from '../../core/files/inside.js'
import { readTextBytes } from '../../core/files/text.js'
import type { Workspace } from '../../core/workspace.js'
import type { Delivery } from '../delivery/destination.js'
import type { Prepared } from '../prepare.js'
import type { Target } from '../targets/target.js'
import { type Placement, placeCandidate, rescue } from './undo.js'
import { untilTreeIsFree } from './undo-extraction.js'
import { type CommandFailure, runValidation, timeless } from './validate.js'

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
  let members = refused

  while (members.length > 0) {
    const { failure, files } = await judge(context, members)
    if (!failure) return files

    const culprits = stillFailing(members, failure)
    if (culprits.size === 0) break
    members = members.filter((member) => !culprits.has(member))
  }
  return new Map()
}

async function judge<Member extends Refused>(
  context: Context,
  members: readonly Member[],
): Promise<{ failure: CommandFailure | undefined; files: Map<Member, Buffer> }> {
  const { workspace, signal } = context
  const own = members.map(({ onTrial: { output, lock } }) => ({
    ...output,
    lock: { path: lock.path, text: lock.interim },
  }))
  const placed: { placement: Placement; takeOut(): Buffer | undefined }[] = []
  const files = new Map<Member, Buffer>()
  let failure: CommandFailure | undefined
  let passed = false

  await untilTreeIsFree(workspace, signal)
  try {
    for (const placement of [...own, ...onlyOnBranch(context, members)]) {
      placed.push({ placement, takeOut: placeCandidate(workspace, placement) })
    }
    for (const { target } of members) failure ??= await runValidation(workspace, target, signal)
    passed = !failure
  } finally {
    // The last first, so that each finds the folders that were made for it empty.
    for (const [index, { placement, takeOut }] of [...placed.entries()].reverse()) {
      const found = takeOut() ?? placement.bytes
      const member = members[index]

      if (member && passed) files.set(member, found)
      else if (!found.equals(placement.bytes)) rescue(workspace, placement.path, found)
    }
  }
  return { failure, files }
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
