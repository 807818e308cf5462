import { getOrCreate } from '../collections.js'
import type { Policy } from '../config/policy.js'
import { type ProviderEntry, UsageError } from '../contracts/index.js'
import { listChoices, type ResolvedModel, resolveModel } from '../providers/model.js'
import type { Job } from './job.js'

/** A model with the settings that it is used under. Jobs that share one share their requests. */
export interface Channel {
  model: ResolvedModel<ProviderEntry>
  localOnly: boolean
}

/** Throws, before anything is loaded or sent, if any of the jobs lacks a supported model. */
export function channelsOf(jobs: readonly Job[], providers: readonly ProviderEntry[]): Map<Policy, Channel> {
  const bySettings = new Map<string, Channel>()
  const byPolicy = new Map<Policy, Channel>()

  for (const policy of new Set(jobs.map((job) => job.policy))) {
    if (!policy.model) {
      throw new UsageError('MODEL_MISSING', 'No model is set.', {
        file: 'L10N.md',
        hint: `Set \`model\`, or pass --model. ${listChoices(providers)}`,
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
