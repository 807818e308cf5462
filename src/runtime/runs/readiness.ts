// Cron and services often lack what the user's shell has. That must not cost a chain its continuation.
import type { DragomanError } from '../contracts/index.js'
import { explain } from '../core/problems.js'
import type { Selection } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { channelsOf } from '../project/channels.js'
import { FindingsCache } from '../project/planning/findings-cache.js'
import { makePlan } from '../project/planning/plan.js'
import { workloadsOf } from '../project/planning/slices.js'
import { quietly } from '../project/prepare.js'
import type { Target } from '../project/targets/target.js'
import { findAccessFault } from './access.js'
import { prepareRun } from './prepare-run.js'

/** What this process lacks for a run: a key, a provider's address or the remote. Any other fault is the run's to report. */
export async function findObstacle(given: Workspace, selection: Selection): Promise<DragomanError | undefined> {
  const workspace = await quietly(given)
  const { signal } = workspace
  const faultAmong = async (targets: readonly Target[]): Promise<DragomanError | undefined> =>
    findAccessFault(workspace, new Set(channelsOf(targets, (await workspace.registry()).providers).values()))

  try {
    const prepared = await prepareRun(workspace, selection, { readOnly: true, signal })
    if (!(await faultAmong(prepared.selected))) return undefined

    // Only a provider that has something to translate matters, and finding those takes a plan.
    const plan = await makePlan({
      ...prepared,
      findings: new FindingsCache(workspace, prepared),
      signal,
      inSlices: true,
    })
    return await faultAmong(workloadsOf(plan).flatMap(({ target, messages }) => (messages > 0 ? [target] : [])))
  } catch (error) {
    signal.throwIfAborted()
    const known = explain(error)
    return known?.code === 'REMOTE_UNREACHABLE' ? known : undefined
  }
}
