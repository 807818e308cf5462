import { DragomanError, type Problem } from '../contracts/index.js'
import type { Target } from '../project/targets/target.js'
import { describeFailure, type ValidationContext, validateCandidate } from '../project/validation/validate.js'
import type { Side } from './merge-units.js'

/** Has the project's commands judge a merged file. Throws if the merge is to blame for their failure. */
export async function validateMerged(
  context: Omit<ValidationContext, 'destination'>,
  target: Target,
  merged: Side,
  previous: Buffer | undefined,
): Promise<Problem[]> {
  const text = merged.get(target.lock)?.toString() ?? ''
  const onTrial = {
    output: { path: target.output, bytes: merged.get(target.output) as Buffer },
    lock: { path: target.lock, text, interim: text },
  }

  const destination = { read: (path: string) => merged.get(path) }
  const verdict = await validateCandidate({ ...context, destination }, { target, onTrial }, previous)
  if (verdict.accepted) return []
  // The command failed before the merge too, so it is reported and the merge goes ahead.
  if (verdict.blame === 'command') return [describeFailure(target, verdict.failure, true)]

  throw new DragomanError('MERGE_REJECTED', `After a merge, ${describeFailure(target, verdict.failure).message}`, {
    file: target.output,
    hint: 'Correct the file on the base, or merge the base into the translation branch by hand.',
  })
}
