import { rmSync } from 'node:fs'
import { expect, it, onTestFinished, vi } from 'vitest'
import { DragomanError } from '../../../src/runtime/contracts/index.js'
import { perform } from '../../../src/runtime/core/operation.js'
import { Inspector } from '../../../src/runtime/project/planning/inspect.js'
import {
  launchTranslation,
  listFailures,
  listRuns,
  startLastingTranslation,
  startTranslation,
} from '../../../src/runtime/runs/operations.js'
import { projectStatus } from '../../../src/runtime/runs/status.js'
import { catalog, catalogProject, GERMAN } from '../../support/catalogs.js'
import { barrier } from '../../support/provider.js'
import { BRANCH, hosted, pot, SOURCE } from '../publishing/hosted.js'

it('parses nothing that a run has just written, and finds in it what a fresh reading does', async () => {
  const entry = { id: '%s files', comments: ['#, c-format'] }
  const { project, run } = await catalogProject([entry, 'Open'], {
    settings: { targets: ['de', 'fr'] },
    files: { [GERMAN]: catalog([{ ...entry, text: '%d Dateien' }]) },
  })
  await run()
  const inspect = vi.spyOn(Inspector.prototype, 'inspect')
  onTestFinished(() => inspect.mockRestore())

  const cached = await perform(project.workspace(), projectStatus, {})
  expect([inspect.mock.calls.length, cached.problems.length]).toEqual([0, 1])

  rmSync(project.path('.dragoman/state/findings.json'))
  expect(await perform(project.workspace(), projectStatus, {})).toEqual(cached)
})

it('reads the branch as it was pushed, with no remote to ask and a source that is not committed', async () => {
  const { remote, clone } = await hosted()
  const user = clone('--single-branch')
  await perform(user.workspace(), startTranslation, { publish: true })
  rmSync(remote.root, { recursive: true })
  user.write(SOURCE, pot('Another'))

  expect(await perform(user.workspace(), projectStatus, { publish: true })).toMatchObject({
    branch: { name: BRANCH },
    coverage: [{ units: 3, translated: 3 }],
  })
  expect((await user.run('status')).stdout).toContain(`\`dragoman status --publish\` shows ${BRANCH}`)
})

it('launches one run for several calls at once, and tells why it ended', async () => {
  const reply = barrier()
  const { project } = await catalogProject(['Open'], {
    provider: { answer: () => reply.wait().then(() => ({ status: 401 })) },
  })
  const workspace = project.workspace()
  const launched = await Promise.all([1, 2, 3].map(() => perform(workspace, launchTranslation, {})))

  expect(launched.filter(({ isNew }) => isNew)).toHaveLength(1)
  expect(new Set(launched.map(({ run }) => run.id)).size).toBe(1)

  reply.open()
  await workspace.close()
  expect(await perform(project.workspace(), listFailures, {})).toMatchObject({
    ending: { runId: launched[0]!.run.id, reason: { code: 'PROVIDER_AUTH' } },
  })
})

it('schedules the rest of a run that the API began, when the service stops', async () => {
  const stop = new AbortController()
  const { project } = await catalogProject(['Open'], {
    provider: {
      answer() {
        stop.abort(new DragomanError('INTERRUPTED', 'Stopped.', { hint: 'Run it again.' }))
        return barrier().wait()
      },
    },
  })
  await perform(project.workspace({ signal: stop.signal }), startLastingTranslation, {})
  const [next, first] = (await perform(project.workspace(), listRuns, {})).runs

  expect(next).toMatchObject({ status: 'scheduled', waiting: { message: 'Stopped.', until: next!.dueAt } })
  expect([first!.status, first!.reason?.hint, first!.progress]).toEqual(['interrupted', undefined, undefined])
})
