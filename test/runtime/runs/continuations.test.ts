import { describe, expect, it, vi } from 'vitest'
import { perform } from '../../../src/runtime/core/operation.js'
import { waitOutChain } from '../../../src/runtime/runs/continuations.js'
import { cancelRun, listRuns } from '../../../src/runtime/runs/operations.js'
import { recover } from '../../../src/runtime/service/recover.js'
import { catalog, catalogProject, numbered, translationsIn } from '../../support/catalogs.js'
import { hurriedClock } from '../../support/clock.js'
import { l10n } from '../../support/project.js'
import { barrier } from '../../support/provider.js'
import type { Answer, Exchange } from '../../support/simulator.js'

const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE
const LATE = numbered(16, 'Late').slice(8)

/** Two files. The provider fails the last batch of the second until `outage.answer` is cleared. */
async function withOutage(
  answer: Answer = { status: 503 },
  settings: object = { providers: { openai: { attempts: 2 } } },
) {
  const outage = { answer: answer as Answer | Promise<Answer> | (() => Promise<Answer>), failures: 0 }
  const setUp = await catalogProject(numbered(8), {
    settings,
    files: { 'po/late.pot': catalog(numbered(16, 'Late')) },
    provider: {
      answer: ({ texts }: Exchange) => {
        if (!texts.includes('Late number 15')) return undefined
        outage.failures++
        return typeof outage.answer === 'function' ? outage.answer() : outage.answer
      },
    },
  })
  const clock = hurriedClock()
  const workspace = () => setUp.project.workspace({ clock })

  return {
    ...setUp,
    outage,
    clock,
    workspace,
    run: (selection = {}) => setUp.run(selection, { clock }),
    runs: async () => (await perform(workspace(), listRuns, {})).runs.reverse(),
    recover(resume = true) {
      setUp.sim.reset()
      return perform(workspace(), recover, { resume })
    },
  }
}

const statuses = (runs: { status: string }[]) => runs.map(({ status }) => status)

describe('an outage', () => {
  it('ends a run after eight failures of one request, with finished files written', async () => {
    const { outage, run, german } = await withOutage({ status: 503 }, {})

    expect(await run()).toMatchObject({
      exitCode: 75,
      status: 'unavailable',
      files: [{ outcome: 'written' }, { outcome: 'pending' }],
    })
    expect([outage.failures, Object.keys(german())]).toEqual([8, numbered(8)])
  })

  it('is continued by `recover` when that is due, and nothing is paid for twice', async () => {
    const { sim, project, outage, clock, run, runs, recover } = await withOutage({ status: 429 })
    const first = await run({ locales: ['de'] })
    outage.answer = undefined

    expect([(await recover()).runs, sim.ledger.requests]).toEqual([[], 0])
    clock.advance(MINUTE)
    expect(await recover(false)).toMatchObject({ runs: [] })
    expect(await recover()).toMatchObject({ exitCode: 0, runs: [{ runId: first.continuation!.id }] })

    expect(sim.strings()).toEqual(LATE)
    expect(Object.keys(translationsIn(project.read('po/de/late.po')))).toHaveLength(16)
    expect(await runs()).toMatchObject([
      { id: first.runId, status: 'unavailable', nextId: first.continuation!.id },
      { status: 'completed', previousId: first.runId, continuation: 1, selection: { locales: ['de'] } },
    ])
  })

  it('gets six continuations, from one minute to five apart', async () => {
    const { clock, run, runs, recover } = await withOutage()
    const exits = [(await run()).exitCode]

    for (let round = 0; round < 7; round++) {
      clock.advance(5 * MINUTE)
      exits.push((await recover()).exitCode)
    }

    const delays = (await runs())
      .slice(1)
      .map(({ createdAt, dueAt }) => (Date.parse(dueAt!) - Date.parse(createdAt)) / MINUTE)
    expect(delays).toEqual([1, 2, 3, 4, 5, 5])
    expect(exits).toEqual([75, 75, 75, 75, 75, 75, 1, 0])
  })

  it('is sat through with --wait', async () => {
    const { outage, run, runs, workspace } = await withOutage()
    const first = await run()
    outage.answer = undefined

    expect(await waitOutChain(workspace(), first)).toMatchObject({ exitCode: 0, status: 'completed' })
    expect(statuses(await runs())).toEqual(['unavailable', 'completed'])
  })

  it('shows in the commands', async () => {
    const { project } = await withOutage({ status: 503 }, { providers: { openai: { attempts: 1 } } })
    const { exitCode, runId, continuation } = await project.json('translate')

    expect(exitCode).toBe(75)
    expect((await project.run('runs', 'list')).stdout).toMatch(
      new RegExp(`${continuation.id} +scheduled +due .* ${runId}`),
    )
    expect((await project.run('runs', 'show', runId)).stdout).toMatch(/po\/de\/late\.po +de +pending/)
    expect(await project.run('recover')).toMatchObject({ exitCode: 0, stdout: '', stderr: '' })
    expect((await project.run('runs', 'cancel', runId)).stdout).toBe(`Run ${continuation.id} is cancelled.`)
  })

  it('is not what exhausted quota is: that stops at once, with no continuation', async () => {
    const { outage, run, runs } = await withOutage({
      status: 429,
      body: { error: { type: 'insufficient_quota', message: 'No credit' } },
    })

    expect(await run()).toMatchObject({ exitCode: 1, reason: { code: 'PROVIDER_QUOTA', hint: expect.any(String) } })
    expect([outage.failures, statuses(await runs())]).toEqual([1, ['failed']])
  })
})

describe('a continuation', () => {
  it('gives way to a later run that includes its work, but not to one that does not', async () => {
    const { project, outage, run, runs } = await withOutage()
    await run()
    project.write('po/new.pot', catalog(['New']))
    await run({ paths: ['po/new.pot'] })
    expect(statuses(await runs())).toEqual(['unavailable', 'scheduled', 'completed'])

    outage.answer = undefined
    await run()
    expect(statuses(await runs())).toEqual(['unavailable', 'superseded', 'completed', 'completed'])
  })

  it('gives way to a later run that was already waiting when it was scheduled', async () => {
    const { outage, runs, recover, project } = await withOutage(
      { status: 503 },
      { providers: { openai: { attempts: 1 } } },
    )
    const [failing, later] = [barrier(), barrier()]
    outage.answer = () => failing.wait().then(() => ({ status: 503 }))
    const first = project.json('translate')
    await failing.reached

    outage.answer = later.wait
    const second = project.json('translate')
    await vi.waitFor(async () => expect(await runs()).toHaveLength(2), 30_000)
    failing.open()
    await Promise.all([first, later.reached])

    // Moves only the deadline: the later run's lease must not lapse with the clock.
    const { $client } = await project.workspace().database()
    $client.exec(`update runs set run = json_set(run, '$.dueAt', '2000-01-01T00:00:00Z') where status = 'scheduled'`)
    expect((await recover()).runs).toEqual([])

    later.open()
    await second
    expect(statuses(await runs())).toEqual(['unavailable', 'completed', 'superseded'])
  })

  it('waits for a `recover` that has the key', async () => {
    const { project, outage, clock, run, runs, recover } = await withOutage()
    const { continuation } = await run()
    const { env } = project
    outage.answer = undefined
    clock.advance(MINUTE)

    project.env = { ...env, OPENAI_API_KEY: undefined }
    const reason = { code: 'PROVIDER_AUTH', message: expect.stringContaining('OPENAI_API_KEY is not set') }
    expect(await recover()).toMatchObject({ exitCode: 2, runs: [{ status: 'scheduled', reason, continuation }] })
    expect(statuses(await runs())).toEqual(['unavailable', 'scheduled'])

    project.env = env
    expect(await recover()).toMatchObject({ exitCode: 0, runs: [{ runId: continuation!.id, status: 'completed' }] })
  })

  it('needs no key for a model that has nothing left to do', async () => {
    const { project, outage, clock, run, recover } = await withOutage()
    await run()
    outage.answer = undefined
    clock.advance(MINUTE)
    project.write('done/L10N.md', l10n({ model: 'mistral/any', sources: { '*.pot': '{locale}/' } }))
    project.write('done/none.pot', catalog([]))

    expect(await recover()).toMatchObject({ exitCode: 0, runs: [{ status: 'completed' }] })
  })

  it('is not held up by a clock that has been set back', async () => {
    const { outage, clock, run, recover } = await withOutage()
    await run()
    outage.answer = undefined
    clock.advance(-DAY)

    expect((await recover()).runs).toMatchObject([{ status: 'completed' }])
  })

  it('that was cancelled never starts', async () => {
    const { clock, run, runs, recover, workspace } = await withOutage()
    await perform(workspace(), cancelRun, { id: (await run()).runId! })
    clock.advance(DAY)

    expect([(await recover()).runs, statuses(await runs())]).toEqual([[], ['unavailable', 'cancelled']])
  })

  it('is started by only one of two `recover`s', async () => {
    const { sim, outage, clock, run, recover } = await withOutage()
    await run()
    outage.answer = undefined
    clock.advance(MINUTE)
    const both = await Promise.all([recover(), recover()])

    expect([both.flatMap(({ runs }) => runs).length, sim.strings()]).toEqual([1, LATE])
  })

  it('finds its checkpoints for seven days, after which `recover` deletes them', async () => {
    const { sim, outage, clock, run, recover } = await withOutage()
    await run()
    outage.answer = undefined

    clock.advance(6.9 * DAY)
    expect((await recover(false)).cleaned).toMatchObject({ checkpoints: 0, pacingRecords: 0 })
    clock.advance(0.2 * DAY)
    expect((await recover(false)).cleaned).toMatchObject({ checkpoints: 16, pacingRecords: 1 })

    await recover()
    expect(sim.strings()).toHaveLength(16)
  })
})

describe('a live run', () => {
  async function started(...args: string[]) {
    const setUp = await withOutage(undefined, { targets: ['de', 'fr'] })
    const held = barrier()
    setUp.outage.answer = held.wait
    const child = setUp.project.run('translate', '--locale', 'de', ...args)
    await held.reached
    setUp.outage.answer = undefined
    return { ...setUp, held, child }
  }

  it('that is killed is found at once and continued', async () => {
    const { child, runs, recover } = await started()
    expect((await recover()).runs).toEqual([])
    child.kill('SIGKILL')
    await child

    expect(await recover()).toMatchObject({ exitCode: 0, runs: [{ status: 'completed' }] })
    expect(await runs()).toMatchObject([{ status: 'interrupted' }, { continuation: 1 }])
  })

  it('that is stopped with Ctrl-C is not continued unasked', async () => {
    const { child, clock, runs, recover } = await started()
    child.kill('SIGINT')
    await child
    clock.advance(DAY)

    expect([(await recover()).runs, statuses(await runs())]).toEqual([[], ['stopped']])
  })

  it('can be cancelled from another process', async () => {
    const { child, runs, workspace } = await started('--json')
    await perform(workspace(), cancelRun, { id: (await runs())[0]!.id })

    expect(JSON.parse((await child).stdout)).toMatchObject({ status: 'cancelled', exitCode: 1 })
    expect(statuses(await runs())).toEqual(['cancelled'])
  })

  it('lets another locale go ahead, and makes a run for its own wait and pay nothing', async () => {
    const { project, held, child, runs } = await started()
    expect(await project.json('translate', '--locale', 'fr')).toMatchObject({ exitCode: 0, usage: { strings: 24 } })

    const second = project.json('translate', '--model', 'openai/other')
    await vi.waitFor(async () => expect(await runs()).toHaveLength(3), 30_000)
    held.open()

    expect([(await child).exitCode, await second]).toMatchObject([0, { exitCode: 0, usage: { requests: 0 } }])
  })

  it('that was frozen past its lease cannot write when it wakes', async () => {
    const { project, held, child, clock, recover, sim } = await started()
    await vi.waitFor(
      () =>
        expect(project.snapshot()).toHaveProperty(
          ['.dragoman/locks/po/app.pot/de.lock'],
          expect.not.stringContaining('pending'),
        ),
      30_000,
    )
    // Holding the write lock makes sure that it is not frozen inside a transaction.
    const { $client } = await project.workspace().database()
    $client.transaction(() => child.kill('SIGSTOP')).immediate()
    clock.advance(MINUTE)
    sim.options.answer = ({ texts }) => texts.map((text) => text.toUpperCase())
    await recover()
    const taken = project.snapshot()

    held.open()
    child.kill('SIGCONT')
    expect(await child).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('LEASE_LOST') })
    expect(project.snapshot()).toEqual(taken)
  })
})
