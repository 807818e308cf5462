// `translate --dry-run`: the requests that a run would make, counted and not sent.
import * as z from 'zod'
import { ProviderError } from '../contracts/index.js'
import { groupBy, sum } from '../core/collections.js'
import { defineOperation } from '../core/operation.js'
import { problemSchema } from '../core/problems.js'
import { selectionSchema } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { askingByChannel, type Channel, channelsOf } from '../project/channels.js'
import { FindingsCache } from '../project/planning/findings-cache.js'
import { makePlan } from '../project/planning/plan.js'
import { inputFor } from '../project/planning/slices.js'
import type { Task } from '../project/planning/tasks.js'
import { transcriptStates } from '../project/transcript-state.js'
import { planBatches } from '../translator/batches.js'
import { costOf } from '../translator/meter.js'
import { checkpointOwner, connectProvider } from '../translator/open-translator.js'
import { buildPrompt } from '../translator/prompt.js'
import { gatherTopics, openSentences, usesOf } from '../translator/questions.js'
import { CHECKPOINT_LIFETIME_MS } from '../translator/work.js'
import { prepareRun } from './prepare-run.js'

const amountsSchema = z.object({
  files: z.number(),
  units: z.number(),
  strings: z.number(),
  requests: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** Where a price is configured. */
  cost: z.number().optional(),
})

const estimateSchema = z.object({
  total: amountsSchema,
  locales: z.array(amountsSchema.extend({ locale: z.string(), model: z.string() })),
  untranscribed: z.number().describe('Recordings that have to be transcribed first, and are not counted'),
  displaced: z
    .array(z.object({ file: z.string(), key: z.string().optional(), translation: z.array(z.string()) }))
    .describe("People's texts that the run would replace or drop, and archive"),
  problems: z.array(problemSchema),
})

export type Estimate = z.output<typeof estimateSchema>
type Amounts = z.output<typeof amountsSchema>

export const estimateRun = defineOperation({
  name: 'project.estimate',
  description: 'Counts the units, requests, tokens and cost of a translation run, without making it',
  writes: false,
  input: selectionSchema.pick({ paths: true, locales: true, model: true, refresh: true, publish: true }),
  result: estimateSchema,

  async run(workspace, selection) {
    const { signal } = workspace
    const prepared = await prepareRun(workspace, selection, { readOnly: true, isEstimate: true, signal })
    const channels = channelsOf(prepared.selected, (await workspace.registry()).providers)
    const states = [...(await transcriptStates(workspace, prepared.destination, prepared.selected)).values()]
    const untranscribed = new Set(states.flatMap(({ kept, recording }) => (kept ? [] : [recording])))
    for (const recording of untranscribed)
      workspace.reporter.warn(`${recording} has to be transcribed first, and is not counted.`)

    const selected = prepared.selected.filter(({ recording = '' }) => !untranscribed.has(recording))
    const input = { ...prepared, selected, findings: new FindingsCache(workspace, prepared), signal, inSlices: true }
    const plan = await makePlan(input)
    const locales: Estimate['locales'] = []
    const displaced: Estimate['displaced'] = []

    async function count(tasks: readonly Task[]): Promise<void> {
      for (const [channel, asking] of askingByChannel(tasks, channels)) {
        for (const [locale, own] of groupBy(asking, ({ target }) => target.locale))
          locales.push({ locale, model: channel.model.id, ...(await amountsFor(workspace, channel, own)) })
      }
      for (const { target, displaces } of tasks)
        for (const { key, translation } of displaces) displaced.push({ file: target.output, key, translation })
    }

    await count(plan.tasks)
    for (const slice of plan.laterSlices) await count((await makePlan(inputFor(slice, input))).tasks)

    return {
      total: totalOf(locales),
      locales,
      untranscribed: untranscribed.size,
      displaced,
      problems: [...plan.problems],
    }
  },
})

export function totalOf(locales: readonly Amounts[]): Amounts {
  const add = (field: keyof Amounts): number => sum(locales, (amounts) => amounts[field] ?? 0)
  const cost = locales.some((amounts) => amounts.cost !== undefined) ? add('cost') : undefined

  return {
    files: add('files'),
    units: add('units'),
    strings: add('strings'),
    requests: add('requests'),
    inputTokens: add('inputTokens'),
    outputTokens: add('outputTokens'),
    cost,
  }
}

export async function amountsFor(workspace: Workspace, channel: Channel, tasks: readonly Task[]): Promise<Amounts> {
  const owner = await savedOwner(workspace, channel)
  const uses = tasks.flatMap((task) => usesOf(task, owner ?? ''))
  const keys = uses.flatMap((use) => use.checkpointKeys)
  const saved = owner ? await (await workspace.stores()).checkpoints.find(keys, CHECKPOINT_LIFETIME_MS) : new Map()

  const prompts = planBatches(gatherTopics(uses, saved)).map(({ topic, questions }) => {
    const forms = openSentences(questions)
    const { inputTokens, outputTokens } = buildPrompt(topic, forms)

    // Later requests show the terms that this one settles. Each stands in as a text of about its length, and no copy.
    for (const { answers, message } of questions) answers[0] ??= `${message.forms[0]?.text} `
    return { inputTokens, outputTokens, strings: forms.length }
  })
  const inputTokens = sum(prompts, (prompt) => prompt.inputTokens)
  const outputTokens = sum(prompts, (prompt) => prompt.outputTokens)
  const { price } = channel.model.settings

  return {
    files: tasks.length,
    units: uses.length,
    strings: sum(prompts, ({ strings }) => strings),
    requests: prompts.length,
    inputTokens,
    outputTokens,
    cost: price && costOf({ inputTokens, outputTokens }, price),
  }
}

/** Undefined when there are no checkpoints to look at: no database yet, or no key to say whose they would be. */
async function savedOwner(workspace: Workspace, channel: Channel): Promise<string | undefined> {
  if (!workspace.hasStores()) return undefined

  try {
    const provider = await connectProvider(workspace, { ...channel, download: false })
    await provider.close?.()
    return await checkpointOwner(workspace, channel.model.id, provider)
  } catch (error) {
    if (error instanceof ProviderError) return undefined
    throw error
  }
}
