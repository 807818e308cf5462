import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Workspace } from '../../core/workspace.js'

/** The same project with an empty state folder, so that no cache is read and nothing is left behind. */
export async function withScratchState<Result>(
  workspace: Workspace,
  use: (scratch: Workspace) => Promise<Result>,
): Promise<Result> {
  const { cwd, reporter, signal, clock, random } = workspace
  const folder = await mkdtemp(join(tmpdir(), 'dragoman-eval-'))
  const env = { ...workspace.env, DRAGOMAN_STATE_DIR: folder, DRAGOMAN_DATABASE_URL: undefined }
  const scratch = new Workspace({ cwd, env, reporter, signal, clock, random, plugins: [workspace.builtinRegistry()] })

  try {
    return await use(scratch)
  } finally {
    await scratch.close()
    await rm(folder, { recursive: true, force: true })
  }
}
