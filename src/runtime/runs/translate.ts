// `translate`. A run with nothing to do ends here, before any database, provider or translator is loaded.
import type { Policy } from '../core/config/policy.js'
import { type RunResult, resultOf } from '../core/run/result.js'
import type { Selection, Summary } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { type Channel, channelsOf } from '../project/channels.js'
import { FindingsCache } from '../project/planning/findings-cache.js'
import { makePlan, type Plan } from '../project/planning/plan.js'
import type { Prepared } from '../project/prepare.js'
import { subtitleRecordings } from '../project/recordings.js'
import { summaryOf } from '../project/summary.js'
import { prepareRun } from './prepare-run.js'

export interface RunOptions {
  /** False for recovery, which downloads no model. */
  download: boolean
  /** For a service: a run that it has to stop is continued later, as if its process had died. */
  continueAfterStop?: boolean
  /** Makes the tasks of every locale at once, however many there are. */
  plansAll?: boolean
}

export interface PlannedRun {
  prepared: Prepared
  plan: Plan
  channels: Map<Policy, Channel>
  findings: FindingsCache
  /** By `performance.now()`. */
  startedAt: number
}

export async function planRun(
  workspace: Workspace,
  selection: Selection,
  signal: AbortSignal,
  { download, plansAll }: RunOptions,
): Promise<PlannedRun> {
  const startedAt = performance.now()
  const found = await prepareRun(workspace, selection, { readOnly: false, signal })
  const channels = channelsOf(found.selected, (await workspace.registry()).providers)
  const findings = new FindingsCache(workspace, found)

  try {
    const { selected, ...subtitling } = await subtitleRecordings(workspace, found, { signal, download })
    const prepared = { ...found, selected }
    const plan = await makePlan({ ...prepared, findings, signal, inSlices: !plansAll }, subtitling)

    findings.save()
    return { prepared, plan, channels, findings, startedAt }
  } catch (error) {
    // Subtitles that are finished are still published, and what stopped the run is what gets reported.
    await found.destination.finish(summaryOf()).catch(() => {})
    throw error
  }
}

export async function translate(
  workspace: Workspace,
  selection: Selection,
  options: RunOptions = { download: true },
): Promise<RunResult> {
  const planned = await planRun(workspace, selection, workspace.signal, options)
  if (planned.plan.tasks.length > 0) return (await import('./perform-run.js')).startRun(workspace, planned, options)

  return resultOf(await finishPlanning(planned))
}

/** Publishes what planning itself has made, such as extracted catalogs, and translates nothing. */
export async function finishPlanning({ plan, prepared, startedAt }: PlannedRun): Promise<Summary> {
  const summary = summaryOf(plan)
  const publication = await prepared.destination.finish(summary)
  return { ...summary, publication, durationMs: Math.round(performance.now() - startedAt) }
}
