// Plans, for each model and locale, a run that has only the sample to translate.
import { localeKey, type Problem, UsageError } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { selectionSchema } from '../../core/run/run.js'
import type { Workspace } from '../../core/workspace.js'
import { askingByChannel, type Channel, channelsOf } from '../../project/channels.js'
import { FindingsCache } from '../../project/planning/findings-cache.js'
import type { InspectedUnit } from '../../project/planning/inspect.js'
import { distinct, inspectAll, makePlan } from '../../project/planning/plan.js'
import type { Task } from '../../project/planning/tasks.js'
import { type Prepared, prepareWorkingTree, quietly } from '../../project/prepare.js'
import type { Target } from '../../project/targets/target.js'
import { HidingInspector, withoutArchive } from './hiding.js'
import type { EvaluationInput } from './result.js'
import { drawSample, isReference } from './sample.js'

export interface SampledUnit extends InspectedUnit {
  target: Target
}

/** One model's work on one locale's sample. */
export interface ModelTrial {
  /** Names several where the configuration gives some files a model of their own. */
  model: string
  locale: string
  sample: readonly SampledUnit[]
  tasks: ReadonlyMap<Channel, readonly Task[]>
}

export interface PlannedTrials {
  /** Locale by locale, and within each in the order of the models. */
  trials: ModelTrial[]
  /** Files that cannot be read. */
  problems: Problem[]
}

/** `scratch` has the project's files and a state folder of its own. */
export async function planTrials(
  workspace: Workspace,
  scratch: Workspace,
  input: EvaluationInput,
): Promise<PlannedTrials> {
  const { signal } = workspace
  const models = input.models.length > 0 ? [...new Set(input.models)] : [undefined]
  const trials: ModelTrial[] = []
  const problems: Problem[] = []
  const unsampled = new Set<string>()

  for (const [index, model] of models.entries()) {
    const selection = selectionSchema.parse({ paths: input.paths, locales: input.locales, model })
    const looking = index === 0 ? workspace : await quietly(workspace)
    const prepared = await prepareWorkingTree(looking, selection, { readOnly: true, signal })
    // A recording that has not been transcribed has nothing to compare with.
    const readable = prepared.selected.filter(
      ({ recording, source }) => !recording || prepared.destination.read(source),
    )

    for (const selected of groupBy(readable, ({ locale }) => localeKey(locale)).values()) {
      const sample = drawSample(
        await referencesIn({ ...prepared, selected }, signal, problems),
        input.sample,
        input.seed,
      )

      if (sample.length > 0) trials.push(await planTrial(scratch, { ...prepared, selected }, sample, input.newLocale))
      else unsampled.add(selected[0]?.locale ?? '')
    }
  }

  if (trials.length === 0 && problems.length === 0) throw nothingToCompareWith()
  if (unsampled.size > 0)
    workspace.reporter.warn(`No translations by people were found for ${[...unsampled].join(', ')}.`)

  return { trials: [...groupBy(trials, ({ locale }) => locale).values()].flat(), problems: distinct(problems) }
}

async function referencesIn(prepared: Prepared, signal: AbortSignal, problems: Problem[]): Promise<SampledUnit[]> {
  const inspections = await inspectAll({ ...prepared, signal }, prepared.selected, problems)

  return inspections
    .filter(({ reading }) => !reading.doubt)
    .flatMap(({ target, units }) => units.filter(isReference).map((own) => ({ ...own, target })))
}

async function planTrial(
  scratch: Workspace,
  prepared: Prepared,
  sample: readonly SampledUnit[],
  everything: boolean,
): Promise<ModelTrial> {
  const { providers } = await scratch.registry()
  const locale = sample[0]?.target.locale ?? ''
  const targets = prepared.targets.filter((target) => localeKey(target.locale) === localeKey(locale))
  const destination = withoutArchive(prepared.destination)

  const plan = await makePlan({
    ...prepared,
    destination,
    inspector: new HidingInspector(destination, providers, { targets, sample, everything }),
    findings: new FindingsCache(scratch, prepared),
    signal: scratch.signal,
  })

  // The plan also has the units that were missing anyway, or hidden only to keep the sample secret.
  const sampled = groupBy(sample, ({ target }) => target)
  const tasks = plan.tasks.map((task) => {
    const keys = new Set(sampled.get(task.target)?.map(({ unit }) => unit.key))
    const messages = task.messages.flatMap((message) => {
      if (keys.has(message.key)) return [message]
      // A new locale settles its terms from all of its source, and the sample gains from that.
      return everything ? [{ ...message, onlyAsTerm: true }] : []
    })

    return { ...task, messages }
  })

  const channels = channelsOf(prepared.selected, providers)
  const inUse = new Set([...sampled.keys()].map(({ policy }) => channels.get(policy)))
  const asking = tasks.filter(({ target }) => inUse.has(channels.get(target.policy)))
  const byChannel = askingByChannel(asking, channels)
  const models = new Set([...byChannel.keys()].map(({ model }) => model.id))

  return { model: [...models].join(', '), locale, sample, tasks: byChannel }
}

function nothingToCompareWith(): UsageError {
  return new UsageError('NO_REFERENCES', 'There are no translations by people to compare a model with.', {
    hint: "A model's translations do not count, nor do copies of the source. Choose other paths or locales.",
  })
}
