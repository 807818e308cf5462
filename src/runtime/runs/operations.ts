import * as z from 'zod'
import { defineOperation } from '../core/operation.js'
import { runResultSchema } from '../core/run/result.js'
import { runSchema, selectionSchema, summarySchema } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { unpushedBases } from '../publishing/unpushed.js'
import { ACTIVE_STATUSES } from './chain.js'
import { failuresIn, failuresSchema } from './failures.js'
import { RunHistory, runNotFound } from './history.js'

const RUNS_LOOKED_BACK = 20

const byId = z.object({ id: z.string() })

/** With dead runs shown as what they are. Undefined when the project has never had a run. */
async function currentHistory(workspace: Workspace): Promise<RunHistory | undefined> {
  if (!workspace.hasStores()) return undefined

  const history = await RunHistory.open(workspace)
  await history.markDeadRuns()
  return history
}

async function historyWith(workspace: Workspace, id: string): Promise<RunHistory> {
  const history = await currentHistory(workspace)
  if (!history) throw runNotFound(id)
  return history
}

export const listRuns = defineOperation({
  name: 'runs.list',
  description: 'The translation runs of this project and their continuations, newest first',
  writes: false,
  input: z.object({
    limit: z.int().min(1).max(1000).default(20),
    active: z.boolean().default(false).describe('Only those that are running or scheduled'),
  }),
  result: z.object({
    runs: z.array(
      runSchema.extend({ summary: summarySchema.pick({ units: true, usage: true, durationMs: true }).optional() }),
    ),
  }),

  async run(workspace, { limit, active }) {
    const history = await currentHistory(workspace)
    if (!history) return { runs: [] }

    const stored = await history.list({ limit, statuses: active ? ACTIVE_STATUSES : undefined })
    const runs = await Promise.all(stored.map((run) => history.withParts(run)))
    return {
      runs: runs.map(({ summary, ...run }) => ({
        ...run,
        summary: summary && { units: summary.units, usage: summary.usage, durationMs: summary.durationMs },
      })),
    }
  },
})

export const showRun = defineOperation({
  name: 'runs.show',
  description: 'One run, with its outcome by file, its requests, tokens and time',
  writes: false,
  input: byId,
  result: runSchema,
  run: async (workspace, { id }) => (await historyWith(workspace, id)).current(id),
})

export const listFailures = defineOperation({
  name: 'runs.failures',
  description: 'What failed in the latest runs, unless a later run has tried that work again',
  writes: false,
  input: z.object({}),
  result: failuresSchema,

  async run(workspace) {
    const runs = (await (await currentHistory(workspace))?.list({ limit: RUNS_LOOKED_BACK })) ?? []
    const { ending, failures } = failuresIn(runs)
    // A push that is made good later is no run of its own.
    const isPushed = ending?.reason.code === 'PUSH_REFUSED' && (await unpushedBases(workspace)).size === 0

    return { ending: isPushed ? undefined : ending, failures }
  },
})

export const cancelRun = defineOperation({
  name: 'runs.cancel',
  description: 'Stops a run and ends its chain of continuations for good; returns the last run of the chain',
  writes: true,
  input: byId,
  result: runSchema,
  run: async (workspace, { id }) => (await historyWith(workspace, id)).cancel(id),
})

export const startTranslation = defineOperation({
  name: 'runs.start',
  description: 'Translates what is missing or stale, and returns when the run has ended',
  writes: true,
  input: selectionSchema.omit({ branches: true }),
  result: runResultSchema,
  run: async (workspace, selection) => (await import('./translate.js')).translate(workspace, selection),
})

/** For a service, whose unfinished work goes on at its next start. */
export const startLastingTranslation = defineOperation({
  ...startTranslation,
  run: async (workspace, selection) =>
    (await import('./translate.js')).translate(workspace, selection, { download: true, continueAfterStop: true }),
})

export const launchTranslation = defineOperation({
  name: 'runs.launch',
  description: 'Starts a run and returns at once. While a run is running or scheduled, it returns that and starts none',
  writes: true,
  input: startTranslation.input,
  result: z.object({ run: runSchema, isNew: z.boolean() }),
  run: async (workspace, selection) => (await import('./perform-run.js')).launchRun(workspace, selection),
})

/** Not offered by the service, which has no say over a fleet. */
export const distributeTranslation = defineOperation({
  name: 'runs.distribute',
  description: 'Queues what is missing or stale for workers, and with `wait` returns when they have ended',
  writes: true,
  input: startTranslation.input.extend({ wait: z.boolean().default(false) }),
  result: runResultSchema,
  run: async (workspace, { wait, ...selection }) =>
    (await import('./fleet/distribute.js')).distribute(workspace, selection, { wait }),
})

export const runOperations = [startTranslation, launchTranslation, listRuns, showRun, listFailures, cancelRun]
