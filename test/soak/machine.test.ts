// A machine that fails under a run.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { execa, execaSync } from 'execa'
import { expect, it, onTestFinished } from 'vitest'
import { systemClock } from '../../src/runtime/core/system-clock.js'
import { catalog, catalogProject, GERMAN, numbered, SOURCE } from '../support/catalogs.js'
import { hurriedClock } from '../support/clock.js'
import type { Project } from '../support/project.js'

function makeReadOnly(path: string) {
  execaSync('chmod', ['-R', 'a-w', path])
  onTestFinished(() => void execaSync('chmod', ['-R', 'u+w', path]))
}

/** Runs a command that file permissions bind, also for root. */
async function runBound(project: Project, ...args: string[]) {
  const binding = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : []
  const [program, ...rest] = [...binding, process.execPath, project.cli, ...args, '--json']
  const options = { cwd: project.root, env: project.env, extendEnv: false, reject: false } as const
  const { stdout, exitCode } = await execa(program!, rest, options)

  return { ...JSON.parse(stdout), exitCode }
}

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

it('a read-only state folder serves what only reads, and stops a run before it pays for anything', async () => {
  const { sim, project, run } = await catalogProject(['Open'])
  await project.run('translate')
  sim.reset()
  makeReadOnly(project.path('.dragoman/state'))

  for (const command of ['translate', 'status', 'check']) {
    expect(await runBound(project, command)).toMatchObject({ exitCode: 0 })
  }

  project.write(SOURCE, catalog(['Open', 'Close']))
  const before = project.snapshot()
  expect(await runBound(project, 'translate')).toMatchObject({ exitCode: 1, error: { code: 'PERMISSION_DENIED' } })
  expect([sim.ledger.requests, project.snapshot()]).toEqual([0, before])

  execaSync('chmod', ['-R', 'u+w', project.root])
  expect(await run()).toMatchObject({ exitCode: 0, units: { translated: 1 } })
})

it('a read-only output folder is named, and its translations are not paid for again', async () => {
  const { sim, project, run, german } = await catalogProject(['Open'])
  makeReadOnly(project.path('po'))

  expect(await runBound(project, 'translate')).toMatchObject({
    exitCode: 1,
    problems: [{ code: 'PERMISSION_DENIED', file: GERMAN }],
  })

  execaSync('chmod', ['-R', 'u+w', project.root])
  await run()
  expect([sim.strings(), german()]).toEqual([[], { Open: ['Ópén'] }])
})

it('an empty DRAGOMAN_STATE_DIR is still of use after a command that only reads', async () => {
  const { project } = await catalogProject(['Open'])
  project.env.DRAGOMAN_STATE_DIR = project.path('elsewhere')
  mkdirSync(project.path('elsewhere'))

  await project.run('status')
  expect(await project.json('translate')).toMatchObject({ exitCode: 0 })
})

it('a state folder that cannot be made stops a run before it pays for anything', async () => {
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
