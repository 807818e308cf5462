import { DragomanError, type Problem } from '../contracts/index.js'
import type { Workspace } from '../core/workspace.js'
import type { Target } from '../project/targets/target.js'
import { describeFailure, validateCandidate } from '../project/validation/validate.js'
import type { Side } from './merge-units.js'

/** Has the project's commands judge a merged file. Throws if the merge is to blame for their failure. */
export async function validateMerged(
  workspace: Workspace,
  target: Target,
  merged: Side,
  previous: Buffer | undefined,
  signal: AbortSignal,
): Promise<Problem[]> {
  const text = merged.get(target.lock)?.toString() ?? ''
  const delivery = {
    locale: target.locale,
    archive: undefined,
    output: { path: target.output, bytes: merged.get(target.output) as Buffer },
    lock: { path: target.lock, text, interim: text },
  }

  const verdict = await validateCandidate(workspace, target, delivery, previous, signal)
  if (verdict.accepted) return []
  // The command failed before the merge too, so it is reported and the merge goes ahead.
  if (verdict.blame === 'command') return [describeFailure(target, verdict.failure, true)]

  throw new DragomanError('MERGE_REJECTED', `After a merge, ${describeFailure(target, verdict.failure).message}`, {
    file: target.output,
    hint: 'Correct the file on the base, or merge the base into the translation branch by hand.',
  })
}
