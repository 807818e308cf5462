import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { translate } from '../../../../src/runtime/runs/translate.js'
import { hurriedClock } from '../../../support/clock.js'
import { query } from '../../../support/postgres.js'
import { Project } from '../../../support/project.js'
import { clusterForFile } from '../../core/store/shared.js'
import { BRANCH, config, GERMAN, publish, push, stateOf } from '../../publishing/hosted.js'
import { fleet, STRINGS, until } from './fleet.js'

const cluster = clusterForFile()
const ONE_AT_A_TIME = ['--concurrency', '2', '--jobs', '1']
let cleanContent: string | undefined

/** The files that one ordinary run puts on the branch. */
async function ofCleanRun() {
  if (cleanContent) return cleanContent

  const { clone, content } = await fleet(cluster)
  await publish(clone())
  cleanContent = content()
  return cleanContent
}

/** A worker that has saved four strings of its first part, and has two more in flight. */
async function halfWay() {
  const setUp = await fleet(cluster)
  const gate = setUp.holdAfter(4)
  const first = setUp.worker({ args: [setUp.remote.root, ...ONE_AT_A_TIME] })
  const { runId } = await setUp.distribute()

  await until(async () => gate.held === 2 && (await setUp.checkpoints()) === 4)
  gate.letOthersPass()
  return { ...setUp, gate, first, runId }
}

describe('workers', () => {
  it('share a run with their own keys, validate it, and publish to one branch', async () => {
    const settings = { targets: ['de', 'fr'], validation: ['sh', '-c', 'msgfmt -c -o /dev/null "$L10N_TARGET_PATH"'] }
    const { user, sim, remote, worker, distribute, holdAfter, proposed } = await fleet(cluster, settings)
    const [before, gate] = [stateOf(user), holdAfter(0)]
    user.env.OPENAI_API_KEY = undefined

    const workers = [1, 2].map(() => worker({ args: [`file://${remote.root}`, '--concurrency', '3'] }))
    const waiting = distribute('--wait')
    await until(() => gate.held === 6)
    gate.open()

    const result = await waiting
    expect(result).toMatchObject({
      exitCode: 0,
      status: 'completed',
      files: Array(4).fill({ outcome: 'written', translated: 14 }),
      coverage: Array(2).fill({ units: STRINGS, translated: STRINGS, missing: 0 }),
      usage: { requests: 2 * STRINGS },
      publication: { branch: BRANCH, commits: 4, pushed: true },
    })
    expect([sim.strings().length, sim.ledger.peakInFlight, proposed().length]).toEqual([2 * STRINGS, 6, 8])
    expect(stateOf(user)).toEqual(before)
    expect((await user.json('runs', 'list')).runs).toMatchObject([{ id: result.runId, status: 'completed' }])
    expect(await distribute()).toMatchObject({ exitCode: 0, status: 'completed', files: [] })

    for (const { child } of workers) child.kill('SIGTERM')
    expect(await Promise.all(workers.map(async ({ child }) => (await child).exitCode))).toEqual([143, 143])
  })

  it('take work only for their own repositories and account, in any folder, and report a failure', async () => {
    const { user, sim, url, clone, worker } = await fleet(cluster, {}, { key: 'sk-the-right-key' })
    user.git('rm', '-q', 'L10N.md')
    user.write('site/L10N.md', config())
    user.git('mv', 'po', 'site')
    push(user)

    const strangers = [worker({ args: [clone().root] }), worker({ env: { DRAGOMAN_ACCOUNT: 'other' } })]
    const inSite = Object.assign(new Project({}, {}, user.path('site')), { env: user.env })
    const { runId, queued } = await publish(inSite, '--distribute')
    for (const stranger of strangers) await stranger.says('Taking work')
    expect([queued, await query(url, "select from dragoman.runs where status = 'scheduled'")]).toEqual([1, [{}]])

    await worker({ env: { OPENAI_API_KEY: 'sk-a-wrong-key' } }).says(`Run ${runId} de: failed`)
    expect(await inSite.json('runs', 'show', runId)).toMatchObject({
      status: 'failed',
      reason: { code: 'PROVIDER_AUTH' },
    })
    expect(sim.strings()).toEqual([])
  })

  it('continue a run after an outage when that is due, and clean up on a schedule', async () => {
    const { user, sim, url, worker, content, checkpoints } = await fleet(cluster)
    await worker().says('Taking work')
    sim.options.answer = () => ({ status: 503 })

    const selection = { paths: [], locales: [], refresh: false, publish: true }
    const { continuation } = await translate(user.workspace({ clock: hurriedClock() }), selection)
    sim.options.answer = undefined

    const job = "data->>'startId' = $1"
    await until(
      async () => (await query(url, `select from dragoman_queue.job where ${job}`, [continuation!.id])).length,
    )
    const [{ start_after }] = await query(
      url,
      `update dragoman_queue.job set start_after = now() from (select start_after from dragoman_queue.job where ${job}) old where ${job} returning old.start_after`,
      [continuation!.id],
    )
    expect(start_after.toISOString()).toBe(continuation!.dueAt)
    await until(async () => (await user.json('runs', 'show', continuation!.id)).status === 'completed')
    expect(content()).toBe(await ofCleanRun())

    expect(await query(url, 'select name from dragoman_queue.schedule')).toEqual([{ name: 'clean-up' }])
    await query(url, "update dragoman.checkpoints set saved_at = now() - interval '8 days'")
    await query(url, "insert into dragoman_queue.job (name) values ('clean-up')")
    await until(async () => (await checkpoints()) === 0)
  })
})

describe('a distributed run', () => {
  it('is refused when workers could not see what this clone has', async () => {
    const { user, distribute, worker } = await fleet(cluster)
    user.edit('L10N.md', '- de', '- fr')
    expect(await distribute()).toMatchObject({ exitCode: 2, error: { code: 'SETTINGS_NOT_COMMITTED' } })

    user.commit()
    expect(await distribute()).toMatchObject({ exitCode: 2, error: { code: 'COMMIT_NOT_PUSHED' } })
    expect(await user.json('translate', '--distribute')).toMatchObject({ exitCode: 2, error: { code: 'USAGE' } })
    expect((await worker({ args: [user.path('mistyped')] }).child).stderr).toContain('cannot read the repository')
  })

  it('can be cancelled, with its running and its queued parts', async () => {
    const { user, sim, first, runId, tip } = await halfWay()

    expect(await user.json('runs', 'cancel', runId)).toMatchObject({ id: runId, status: 'cancelled' })
    await first.says('cancelled')
    expect([sim.strings().length, tip()]).toEqual([6, ''])
  })

  it('shares no unit with an ordinary run that starts meanwhile', async () => {
    const { runner, sim, gate, runId, ended, content } = await halfWay()
    const ordinary = runner().run('translate', '--publish')
    for await (const line of ordinary.iterable({ from: 'stderr' }))
      if (line.includes('Waiting for another')) gate.open()

    expect([(await ordinary).exitCode, (await ended(runId)).status]).toEqual([0, 'superseded'])
    expect([sim.strings().length, content()]).toEqual([STRINGS, await ofCleanRun()])
  })
})

describe('the branch ends as after a clean run', () => {
  it.each([
    ['SIGKILL', 2],
    ['SIGTERM', 0],
  ] as const)('when a worker gets %s', async (signal, paidTwice) => {
    const { sim, gate, first, worker, runId, ended, content, cache } = await halfWay()
    first.child.kill(signal)
    if (signal === 'SIGTERM') await first.says('Nothing new is sent').then(gate.open)
    await first.child
    worker()

    expect(await ended(runId)).toMatchObject({ status: 'completed', summary: { coverage: [{ missing: 0 }] } })
    expect([sim.strings().length, content()]).toEqual([STRINGS + paidTwice, await ofCleanRun()])
    expect(readdirSync(join(cache, 'clones'))).toHaveLength(1)
  })

  it('when a worker is frozen, and resumes after its work was taken over', async () => {
    const { url, first, gate, worker, runId, ended, content, tip, onBranch } = await halfWay()
    first.child.kill('SIGSTOP')
    worker()
    // As if half a minute had passed. A renewal may still have been on its way.
    const lapse = "update dragoman.leases set lifetime_ms = 0 where owner::json->>'pid' = $1"
    await until(async () => {
      await query(url, lapse, [first.child.pid])
      return (await query(url, "select from dragoman.runs where status = 'interrupted'")).length
    })

    expect((await ended(runId)).status).toBe('completed')
    const saved = () => query(url, 'select * from dragoman.checkpoints order by key')
    const before = [tip(), await saved()]

    gate.open()
    first.child.kill('SIGCONT')
    await first.says('taken over')
    expect([tip(), await saved()]).toEqual(before)
    expect([content(), onBranch(GERMAN)]).toEqual([await ofCleanRun(), expect.stringContaining('Ápp númbér 13')])
  })

  it('when PostgreSQL crashes and comes back, and nothing is sent meanwhile', async () => {
    const { sim, first, gate, runId, ended, content } = await halfWay()
    await cluster.stop('SIGQUIT')
    gate.open()
    await first.says('Work waits')
    const sent = sim.strings().length
    await cluster.start()

    expect([sent, (await ended(runId)).status]).toEqual([6, 'completed'])
    expect([sim.strings().length, content()]).toEqual([STRINGS, await ofCleanRun()])
  })
})
