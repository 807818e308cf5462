// When our side renames a source, what their side has done to its translations goes along to the new paths.
import { formerTarget, type Target } from '../project/targets/target.js'
import type { MergeContext, MergeInput } from './merge-trees.js'
import type { Difference, Edits } from './repository.js'

type Move = [from: string, to: string]

/** The ancestor and their side, as if they had known the new names. Undefined when that changes nothing. */
export async function withRenamedFiles(
  context: MergeContext,
  targets: readonly Target[],
  input: MergeInput,
  ourChanges: ReadonlyMap<string, Difference>,
): Promise<Pick<MergeInput, 'ancestor' | 'theirs'> | undefined> {
  const { repository } = context
  const candidates = await movesOf(context, targets, input, ourChanges)
  if (candidates.length === 0) return undefined

  const [ancestor, ours, theirs] = await Promise.all([
    repository.list(input.ancestor),
    repository.list(input.ours),
    repository.list(input.theirs),
  ])
  const oldPaths = candidates.flat().map(([from]) => from)
  const squashed = new Set(input.ranges ? (await repository.versions(input.ranges[0], oldPaths)).map(String) : [])
  const isTheirNews = ([from]: Move): boolean => {
    const id = theirs.get(from)?.id
    return id !== ancestor.get(from)?.id && !squashed.has(String([from, id]))
  }

  // An output moves only with its lockfile, which shows that it is this locale's translation.
  const moves = candidates
    .filter((own) => own.every(([from, to]) => theirs.has(from) && !theirs.has(to)) && own.some(isTheirNews))
    .flat()
  if (moves.length === 0) return undefined

  const inAncestor: Edits = new Map()
  const inTheirs: Edits = new Map()
  for (const [from, to] of moves) {
    const hasMoved = ours.has(to) && !ours.has(from)
    if (hasMoved) inAncestor.set(from, undefined).set(to, ancestor.get(from))
    inTheirs.set(from, hasMoved ? undefined : ancestor.get(from)).set(to, theirs.get(from))
  }

  return {
    ancestor: await repository.writeTree(await repository.treeOf(input.ancestor), inAncestor),
    theirs: await repository.writeTree(await repository.treeOf(input.theirs), inTheirs),
  }
}

/** For each target whose source our side has renamed, the moves of its output and its lockfile. */
async function movesOf(
  { repository, locate }: MergeContext,
  targets: readonly Target[],
  { ancestor, ours }: MergeInput,
  ourChanges: ReadonlyMap<string, Difference>,
): Promise<Move[][]> {
  const originOf = (target: Target): string => (target.catalog ? target.output : target.source)
  const added = targets.filter((target) => {
    const change = ourChanges.get(locate(originOf(target)))
    return change && !change.before
  })
  if (added.length === 0 || [...ourChanges.values()].every(({ after }) => after)) return []

  const { prefix } = repository.facts
  const formerPaths = await repository.renames(ancestor, ours)

  return added.flatMap((target): Move[][] => {
    const origin = formerPaths.get(locate(originOf(target)))?.slice(prefix.length)
    const former = origin && formerTarget(target, origin)
    if (!former) return []

    return [(['output', 'lock'] as const).map((file) => [prefix + former[file], locate(target[file])])]
  })
}
