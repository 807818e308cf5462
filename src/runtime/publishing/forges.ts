import type { Forge, ForgePlugin } from '../contracts/index.js'
import type { Workspace } from '../core/workspace.js'

/** The forge of the first of these addresses that is on one. */
export async function detectForge(workspace: Workspace, addresses: readonly string[]): Promise<Forge | undefined> {
  const plugins = await pluginsOf(workspace)
  return addresses.flatMap((address) => plugins.flatMap((plugin) => plugin.detect(address, workspace.env) ?? [])).at(0)
}

export async function branchInCi(workspace: Workspace): Promise<string | undefined> {
  return (await pluginsOf(workspace)).map((plugin) => plugin.branchInCi?.(workspace.env)).find(Boolean)
}

async function pluginsOf(workspace: Workspace): Promise<ForgePlugin[]> {
  return Promise.all((await workspace.registry()).forges.map((entry) => entry.load()))
}
