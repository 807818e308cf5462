import type { Check } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'

/** The checks that the project's plugins add. */
export async function loadChecks(workspace: Workspace): Promise<Check[]> {
  return Promise.all((await workspace.registry()).checks.map((entry) => entry.load()))
}
