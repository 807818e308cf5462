import { type ProviderEntry, UsageError } from '../contracts/index.js'
import { getOrCreate, groupBy } from '../core/collections.js'
import type { Policy } from '../core/config/policy.js'
import {
  describeUnknownLanguages,
  listChoices,
  type ResolvedModel,
  resolveModel,
} from '../translator/providers/model.js'
import type { Workload } from './planning/slices.js'
import type { Task } from './planning/tasks.js'
import type { Target } from './targets/target.js'

/** A model with the settings that it is used under. Targets that share one share their requests. */
export interface Channel {
  model: ResolvedModel<ProviderEntry>
  localOnly: boolean
}

/** Throws, before anything is loaded or sent, if any of the targets lacks a supported model. */
export function channelsOf(targets: readonly Target[], providers: readonly ProviderEntry[]): Map<Policy, Channel> {
  const bySettings = new Map<string, Channel>()
  const byPolicy = new Map<Policy, Channel>()

  for (const policy of new Set(targets.map((target) => target.policy))) {
    if (!policy.model) {
      throw new UsageError('MODEL_MISSING', 'No model is set.', {
        file: 'L10N.md',
        hint: `Set \`model\` there. ${listChoices(providers)}`,
      })
    }

    const { id, ...place } = policy.model
    const model = resolveModel(id, providers, policy.providers, place)
    const { localOnly } = policy
    byPolicy.set(
      policy,
      getOrCreate(bySettings, JSON.stringify([id, model.settings, localOnly]), () => ({ model, localOnly })),
    )
  }
  return byPolicy
}

/** The tasks that have something to ask, by channel. Throws if a model does not know one of their languages. */
export function askingByChannel(tasks: readonly Task[], channels: ReadonlyMap<Policy, Channel>): Map<Channel, Task[]> {
  return groupByChannel(
    tasks.filter(({ messages }) => messages.length > 0),
    channels,
  )
}

/** The channels that have something to ask. Throws likewise. */
export function channelsAsked(workloads: readonly Workload[], channels: ReadonlyMap<Policy, Channel>): Channel[] {
  return [
    ...groupByChannel(
      workloads.filter(({ messages }) => messages > 0),
      channels,
    ).keys(),
  ]
}

function groupByChannel<Work extends { target: Target }>(
  asking: readonly Work[],
  channels: ReadonlyMap<Policy, Channel>,
): Map<Channel, Work[]> {
  const byChannel = groupBy(asking, ({ target }) => channels.get(target.policy) as Channel)

  for (const [{ model }, own] of byChannel) {
    for (const [sourceLocale, fromOne] of groupBy(own, ({ target }) => target.policy.brief.sourceLocale)) {
      const message = describeUnknownLanguages(model, sourceLocale, [
        ...new Set(fromOne.map(({ target }) => target.locale)),
      ])
      if (!message) continue

      throw new UsageError('LANGUAGE_UNSUPPORTED', message, {
        hint: 'Set another `model` in L10N.md, or in L10N/<locale>.md for one language; or choose with --locale.',
      })
    }
  }
  return byChannel
}
