// For `check`: the validation commands on the files as they are. A command may judge the whole project each time.

import type { Problem } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import type { Workspace } from '../../core/workspace.js'
import type { Target } from '../targets/target.js'
import { type CommandFailure, describeFailure, runValidation, signatureOf } from './validate.js'
import { workingTreeFolder } from './working-tree-folder.js'

export async function validateAll(workspace: Workspace, targets: readonly Target[]): Promise<Problem[]> {
  const { root, signal } = workspace
  const folder = workingTreeFolder(workspace)
  const problems: Problem[] = []

  for (const judgedAlike of groupBy(targets, ({ policy }) => JSON.stringify(policy.validation)).values()) {
    const failures: [Target, CommandFailure][] = []
    for (const target of judgedAlike) {
      const validate = (): Promise<CommandFailure | undefined> => runValidation({ workspace, signal }, root, target)
      // Where no run has ever started there are no candidates to wait for, and the checkout may be read-only.
      const failure = await (workspace.hasStores() ? folder.use(signal, validate) : validate())
      if (failure) failures.push([target, failure])
    }

    for (const same of groupBy(failures, ([, failure]) => signatureOf(failure)).values()) {
      for (const problem of problemsOf(same, judgedAlike)) problems.push(problem)
    }
  }
  return problems
}

/** One failure, however many files met it, is laid at the file that it points at, or else at the command. */
function problemsOf(same: readonly [Target, CommandFailure][], targets: readonly Target[]): Problem[] {
  const [first] = same
  if (!first) return []

  const [target, failure] = first
  const { outcome, output } = failure.result
  const describe = (subject: Target): Problem => ({
    ...describeFailure(subject, failure),
    ...(outcome === 'failed' && { hint: 'Fix what it reports.' }),
  })

  const named = targets.filter((other) => output.includes(`${other.output}:`))
  const pointedAt = named.includes(target) ? target : named[0]
  if (pointedAt || outcome === 'not_started') return [describe(pointedAt ?? target)]
  if (same.length < Math.max(2, targets.length)) return same.map(([own]) => describe(own))

  const { file, line } = target.policy.validation ?? {}
  return [{ ...describe(target), file, line }]
}
