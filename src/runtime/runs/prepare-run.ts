import type { Selection } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { type Prepared, type PrepareOptions, prepareWorkingTree } from '../project/prepare.js'

/** Prepares the destination that the selection asks for. Publishing is loaded only when it is needed. */
export async function prepareRun(
  workspace: Workspace,
  selection: Selection,
  options: PrepareOptions,
): Promise<Prepared> {
  if (!selection.publish) return prepareWorkingTree(workspace, selection, options)

  return (await import('../publishing/prepare-branch.js')).prepareBranch(workspace, selection, options)
}
