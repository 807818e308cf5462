// A machine that fails under a run.
import { readFileSync, writeFileSync } from 'node:fs'
import { execa } from 'execa'
import { expect, it } from 'vitest'
import { systemClock } from '../../src/runtime/system-clock.js'
import { catalog, catalogProject, GERMAN, numbered, SOURCE } from '../support/catalogs.js'
import { hurriedClock } from '../support/clock.js'

it('a disk that fills up leaves the output as it was, and costs nothing that was saved', async () => {
  const before = catalog([{ id: 'Quit', text: 'Beenden' }])
  const longReference = `#: ${'x'.repeat(2_000_000)}`
  const { sim, project, run, german } = await catalogProject([{ id: 'Open', comments: [longReference] }, 'Quit'], {
    files: { [GERMAN]: before },
  })

  // A limit on the size of files fails writes as a full disk does, and needs no rights.
  const limited = ['-c', 'ulimit -f 1500; exec "$@"', 'sh', process.execPath, project.cli, 'translate', '--json']
  const { stdout, exitCode } = await execa('bash', limited, {
    cwd: project.root,
    env: project.env,
    extendEnv: false,
    reject: false,
  })

  expect([exitCode, JSON.parse(stdout).problems]).toMatchObject([1, [{ code: 'DISK_FULL', file: GERMAN }]])
  expect(Object.entries(project.snapshot()).filter(([path]) => path.startsWith('po/de'))).toEqual([[GERMAN, before]])

  await run()
  expect([sim.strings(), german()]).toEqual([[], { Open: ['Ópén'], Quit: ['Beenden'] }])
})

it('a state folder that cannot be written stops a run before it pays for anything', async () => {
  const { sim, project } = await catalogProject(['Open'])
  project.env.DRAGOMAN_STATE_DIR = project.path(`${SOURCE}/state`)

  expect(await project.json('translate')).toMatchObject({ exitCode: 1, error: { code: 'PATH_IN_THE_WAY' } })
  expect(sim.ledger.requests).toBe(0)
  expect(await project.json('status')).toMatchObject({ exitCode: 0 })
})

it('a database that is damaged further in is named, and kept', async () => {
  const { project } = await catalogProject(['Open'])
  await project.run('translate')
  const path = project.path('.dragoman/state/state.db')
  const damaged = readFileSync(path).fill(0xa5, 4096)
  writeFileSync(path, damaged)
  project.write(SOURCE, catalog(['Open', 'Close']))

  expect(await project.json('translate')).toMatchObject({ exitCode: 1, error: { code: 'DATABASE_DAMAGED' } })
  expect(readFileSync(path).equals(damaged)).toBe(true)
})

it.each([1, -1])('a clock that jumps by %i days in the middle of a run changes nothing', async (days) => {
  const clock = hurriedClock()
  const answer = ({ texts }: { texts: string[] }) =>
    void (texts.includes('Message number 8') && clock.advance(days * 86_400_000))
  const { sim, run } = await catalogProject(numbered(64), {
    provider: { answer },
    settings: { providers: { openai: { concurrency: 2 } } },
  })

  expect(await run({}, { clock: { now: clock.now, sleep: systemClock.sleep } })).toMatchObject({ exitCode: 0 })
  expect(sim.strings()).toHaveLength(64)
})
