import { ProviderError } from '../contracts/index.js'
import type { Workspace } from '../core/workspace.js'
import type { Channel } from '../project/channels.js'
import { connectProvider } from '../translator/open-translator.js'
import { defaultModel } from '../translator/providers/model.js'

/** Checks a provider's key and settings before a run begins, while another model can still be chosen. */
export async function checkAccess(workspace: Workspace, channel: Channel): Promise<void> {
  try {
    await (await connectProvider(workspace, { ...channel, download: false })).close?.()
  } catch (error) {
    if (!(error instanceof ProviderError) || error.code !== 'PROVIDER_AUTH') throw error

    const keyless = defaultModel({}, (await workspace.registry()).providers)
    const hint = `${error.hint ?? ''} Or use \`--model ${keyless}\`, which needs no key.`.trim()
    throw new ProviderError(error.code, error.message, { hint })
  }
}
