import { describe, expect, it, vi } from 'vitest'
import { catalog, catalogProject, GERMAN, GERMAN_LOCK, numbered, SOURCE } from '../../support/catalogs.js'
import { barrier } from '../../support/provider.js'
import type { Exchange } from '../../support/simulator.js'

const KILLER = new URL('../../support/kill-at-step.mjs', import.meta.url).href

/** A project whose last batch is held by the provider until the test lets it go. */
async function withHeldRequest() {
  const held = barrier()
  const answer = ({ texts }: Exchange) => (texts.includes('Message number 23') ? held.wait() : undefined)
  const setUp = await catalogProject(numbered(24), { provider: { answer } })
  const child = setUp.project.run('translate')

  await held.reached
  const database = await setUp.project.workspace().database()
  await vi.waitFor(
    () => expect(database.$client.prepare('select count(*) from checkpoints').pluck().get()).toBe(16),
    30_000,
  )
  return { ...setUp, held, child }
}

describe('in the middle of a request', () => {
  it.each([
    ['SIGKILL', undefined],
    ['SIGTERM', 143],
  ] as const)('%s costs only the request that is never answered', async (signal, exitCode) => {
    const { sim, project, run, held, child } = await withHeldRequest()
    child.kill(signal)
    expect((await child).exitCode).toBe(exitCode)

    held.open()
    await run()
    expect(sim.strings()).toEqual(numbered(24).slice(16))

    const clean = await catalogProject(numbered(24))
    await clean.run()
    expect(project.snapshot()).toEqual(clean.project.snapshot())
  })

  it("an edit to one message leaves its neighbours' checkpoints good", async () => {
    const { sim, project, run, held, child } = await withHeldRequest()
    child.kill('SIGKILL')
    await child
    held.open()
    project.edit(SOURCE, 'Message number 3', 'Reworded')
    await run()

    expect(sim.strings().sort()).toEqual([...numbered(24).slice(16), 'Reworded'])
  })

  it.each([
    ['account', { DRAGOMAN_ACCOUNT: 'other' }, {}],
    ['key', { OPENAI_API_KEY: 'sk-another-key' }, {}],
    ['model', {}, { model: 'openai/other' }],
  ])('another %s reuses no checkpoint', async (_, env, selection) => {
    const { sim, project, run, held, child } = await withHeldRequest()
    child.kill('SIGKILL')
    await child
    held.open()
    Object.assign(project.env, env)
    await run(selection)

    expect(sim.strings()).toHaveLength(24)
  })

  it("a person's edit to the target is kept", async () => {
    const { project, held, child, german } = await withHeldRequest()
    project.write(GERMAN, catalog([{ id: 'Message number 0', text: 'Von Hand' }]))
    held.open()

    expect((await child).exitCode).toBe(0)
    expect(Object.values(german()).slice(0, 2)).toEqual([['Von Hand'], ['Mésságé númbér 1']])
  })
})

describe('between two writes', () => {
  const keyed = (text: string) => catalog([{ id: 'key', text }, 'Quit'])

  it.each([
    ['of a new output', {}, true],
    ['without validation', {}, false],
    ['with validation', { validation: ['true'] }, false],
  ])('%s, the next run ends as a clean one does and pays nothing', async (_, settings, isNew) => {
    async function edited() {
      const setUp = await catalogProject([], { settings, files: { [SOURCE]: keyed('Before') } })
      if (!isNew) await setUp.run()
      setUp.project.write(SOURCE, keyed('After'))
      return setUp
    }

    const clean = await edited()
    await clean.run()

    let step = 1
    for (; ; step++) {
      const { sim, project, run } = await edited()
      const env = project.env
      project.env = { ...env, NODE_OPTIONS: `--import ${KILLER}`, KILL_AT_STEP: String(step) }
      if ((await project.run('translate')).signal !== 'SIGKILL') break

      project.env = env
      await run()
      expect([step, sim.strings(), project.snapshot()]).toEqual([step, [], clean.project.snapshot()])
    }
    expect(step).toBeGreaterThan(isNew ? 2 : 3)
  })
})

describe('during validation', () => {
  async function killedByValidator() {
    const before = catalog([{ id: 'Quit', text: 'Beenden' }])
    const validation = ['sh', '-c', 'test -e survive || kill -9 $PPID']
    const setUp = await catalogProject(['Open', 'Close', 'Quit'], {
      settings: { validation },
      files: { [GERMAN]: before },
    })

    expect((await setUp.project.run('translate')).signal).toBe('SIGKILL')
    expect(setUp.project.read(GERMAN)).toContain('Ópén')
    setUp.project.write('survive', '')
    return { ...setUp, before }
  }

  it.each(['status', 'check', 'recover --no-resume'])('`%s` puts the previous content back', async (command) => {
    const { project, before } = await killedByValidator()
    await project.run(...command.split(' '))

    expect(project.read(GERMAN)).toBe(before)
  })

  it("a file that someone has edited since stays, and the model's text in it is still the model's", async () => {
    const { sim, project, run, german } = await killedByValidator()
    project.edit(GERMAN, 'Ópén', 'Öffnen')
    await run()

    expect([sim.strings(), german()]).toEqual([[], { Open: ['Öffnen'], Close: ['Clósé'], Quit: ['Beenden'] }])
    expect(project.read(GERMAN_LOCK).match(/ model:/g)).toHaveLength(1)
  })
})

it.each([
  [
    'after',
    [
      ['sh', '-c', 'echo >> "$L10N_TARGET_PATH"'],
      ['sh', 'judge.sh'],
    ],
  ],
  ['within', ['sh', '-c', 'echo >> "$L10N_TARGET_PATH"; . ./judge.sh']],
])('a kill %s a command that formats the candidate does not get it accepted', async (_, validation) => {
  const files = { 'judge.sh': 'test -e survive || kill -9 $PPID; ! grep -q Ópén "$L10N_TARGET_PATH"' }
  const { project, run } = await catalogProject(['Open'], { settings: { validation, repairs: 0 }, files })
  expect((await project.run('translate')).signal).toBe('SIGKILL')
  project.write('survive', '')

  expect([(await run()).exitCode, (await run()).exitCode]).toEqual([1, 1])
})
