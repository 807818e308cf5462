import type { ModelStore, Provider, ProviderEntry } from '../contracts/index.js'
import { fingerprint } from '../core/digest.js'
import { scopeOf } from '../core/run/scope.js'
import type { Workspace } from '../core/workspace.js'
import { loadChecks } from './checks/plugin-checks.js'
import { Doubts } from './doubts.js'
import { Meter } from './meter.js'
import type { ResolvedModel } from './providers/model.js'
import { assertLocal } from './providers/privacy.js'
import { accountParts, openSender } from './providers/sender.js'
import { type TranslatorParts, UnitTranslator } from './unit-translator.js'

export interface TranslatorOptions extends Pick<TranslatorParts, 'signal' | 'fence' | 'beforeRequest'> {
  /** From `resolveModel`. */
  model: ResolvedModel<ProviderEntry>
  /** The root's `local_only` always applies as well. */
  localOnly?: boolean
  /** False for recovery, which names the `models pull` command instead. */
  download: boolean
  /** Overrides the provider's `attempts`. */
  attempts?: number
  meter?: Meter
  /** Instead of the shared checkpoints, for text that must stay with its session and be deleted with it. */
  checkpoints?: TranslatorParts['checkpoints']
}

/** Checks the key, the settings and `local_only`, and contacts nothing. */
export async function connectProvider(
  workspace: Workspace,
  { model, localOnly, download }: Pick<TranslatorOptions, 'model' | 'localOnly' | 'download'>,
): Promise<Provider> {
  const models: ModelStore = {
    ensure: async (spec, signal) => {
      const { openModelStore } = await import('./models/model-store.js')
      return openModelStore(workspace, { download }).ensure(spec, signal)
    },
  }
  const assertAllowed = (endpoint: URL | undefined): void => {
    if (localOnly || workspace.settings().local_only) assertLocal(model.id, endpoint)
  }
  const plugin = await model.entry.load()
  const provider = await plugin.connect({
    name: model.name,
    model: model.model,
    settings: model.settings,
    env: workspace.env,
    models,
    assertAllowed,
  })

  assertAllowed(provider.endpoint)
  return provider
}

/** Whose checkpoints these are. */
export async function checkpointOwner(workspace: Workspace, modelId: string, provider: Provider): Promise<string> {
  return fingerprint(
    await scopeOf(workspace),
    ...accountParts({ endpoint: provider.endpoint, secret: provider.secret, modelId }),
  )
}

/** Close it when done. It serves one run or one pass: after a failure it sends nothing more. */
export async function openTranslator(workspace: Workspace, options: TranslatorOptions): Promise<UnitTranslator> {
  const { model, signal, fence, beforeRequest, attempts, meter = new Meter() } = options
  const provider = await connectProvider(workspace, options)
  const account = { modelId: model.id, endpoint: provider.endpoint, secret: provider.secret, settings: model.settings }

  return new UnitTranslator({
    provider,
    checkpoints: options.checkpoints ?? (await workspace.stores()).checkpoints,
    owner: await checkpointOwner(workspace, model.id, provider),
    checks: await loadChecks(workspace),
    sender: await openSender(workspace, account, { signal, attempts }),
    meter,
    doubts: model.entry.pseudo ? undefined : new Doubts(!model.entry.deterministic),
    price: model.settings.price,
    signal,
    fence,
    beforeRequest,
  })
}
