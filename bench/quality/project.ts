// Makes a working copy of a real project, and reads its units.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { stringify } from 'yaml'
import { builtin } from '../../src/plugins/builtin.js'
import { selectionSchema } from '../../src/runtime/core/run/run.js'
import { Workspace } from '../../src/runtime/core/workspace.js'
import type { Inspection } from '../../src/runtime/project/planning/inspect.js'
import { prepareWorkingTree } from '../../src/runtime/project/prepare.js'
import type { Case } from './cases.js'

/** The project is a folder or a `.tar.gz` in `projectsFolder`. */
export async function copyProject({ name }: Case, projectsFolder: string, folder: string): Promise<void> {
  const original = join(projectsFolder, name)
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })

  if (existsSync(original)) cpSync(original, folder, { recursive: true })
  else await execa('tar', ['-xzf', `${original}.tar.gz`, '-C', folder])
}

export function configure(
  { source, output, exclude, locale }: Case,
  folder: string,
  url: string,
  settings: object = {},
): void {
  const config = {
    source_language: 'en',
    model: 'bench/model',
    providers: { bench: { base_url: url, concurrency: 16, timeout: 3600 } },
    sources: { [source]: output },
    exclude,
    targets: [locale],
    ...settings,
  }
  writeFileSync(join(folder, 'L10N.md'), `---\n${stringify(config)}---\n`)
}

export async function inspectProject(folder: string): Promise<Inspection[]> {
  const workspace = new Workspace({ cwd: folder, env: process.env, plugins: [builtin] })
  const options = { readOnly: true, signal: workspace.signal }
  const { selected, inspector } = await prepareWorkingTree(workspace, selectionSchema.parse({}), options)

  return Promise.all(selected.map((target) => inspector.inspect(target)))
}
