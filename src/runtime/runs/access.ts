import { ProviderError } from '../contracts/index.js'
import type { Workspace } from '../core/workspace.js'
import type { Channel } from '../project/channels.js'
import { connectProvider } from '../translator/open-translator.js'
import { defaultModel } from '../translator/providers/model.js'

/** The first fault in these providers' keys or settings. It sends no request. */
export async function findAccessFault(
  workspace: Workspace,
  channels: Iterable<Channel>,
): Promise<ProviderError | undefined> {
  try {
    for (const channel of channels) await (await connectProvider(workspace, { ...channel, download: false })).close?.()
    return undefined
  } catch (error) {
    if (error instanceof ProviderError) return error
    throw error
  }
}

/** Checks keys and settings before a run begins, while another model can still be chosen. */
export async function checkAccess(workspace: Workspace, channels: Iterable<Channel>): Promise<void> {
  const fault = await findAccessFault(workspace, channels)
  if (!fault) return
  if (fault.code !== 'PROVIDER_AUTH') throw fault

  const keyless = defaultModel({}, (await workspace.registry()).providers)
  const hint = `${fault.hint ?? ''} Or use \`--model ${keyless}\`, which needs no key.`.trim()
  throw new ProviderError(fault.code, fault.message, { hint })
}
