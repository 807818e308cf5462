import { chmodSync } from 'node:fs'
import { afterEach, expect, it, vi } from 'vitest'
import { wasMissing } from '../../../../src/runtime/core/process/missing-program.js'
import { Project } from '../../../support/project.js'

afterEach(() => vi.restoreAllMocks())

it.each([
  ['on-path', false],
  ['in-folder', false],
  ['./tools/on-path', false],
  ['absent', true],
  ['./tools/absent', true],
])('on Windows, exit 1 of %s means that it is missing: %s', async (program, missing) => {
  const project = new Project({ 'tools/on-path': '', 'in-folder': '' })
  for (const path of ['tools/on-path', 'in-folder']) chmodSync(project.path(path), 0o755)
  // Loaded first, so that it looks at this machine's files in this machine's way.
  await import('which')
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')

  const place = { cwd: project.root, env: { Path: project.path('tools') } }
  expect(await wasMissing(program, { exitCode: 1 }, place)).toBe(missing)
})
