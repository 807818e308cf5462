import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { Project } from '../../../support/project.js'
import { clusterForFile, FENCE, MINUTE, OWNER, runOf, SCOPE } from './shared.js'

const cluster = clusterForFile()
const LOST = { code: 'LEASE_LOST' }
const SECOND = { ...FENCE, token: 'second' }

describe.each(['SQLite', 'PostgreSQL'])('the stores on %s', (kind) => {
  /** Each call of `another` connects anew, as another process would. */
  async function open() {
    const project = new Project({}, kind === 'SQLite' ? {} : { DRAGOMAN_DATABASE_URL: await cluster.database() })
    const another = () => project.workspace().stores()
    return { ...(await another()), another }
  }

  it('tell the time, and whether other machines use them', async () => {
    const { now, remote } = await open()
    const [before, told, after] = [Date.now(), await now(), Date.now()]

    expect([before <= told, told <= after, Number.isInteger(told)]).toEqual([true, true, true])
    expect(remote).toBe(kind === 'PostgreSQL')
  })

  it('give a lease to one of many who ask at once', async () => {
    const { another, leases } = await open()
    const rivals = await Promise.all([another(), another(), another(), another()])
    const contest = (round: string, previous: string | undefined) =>
      Promise.all(rivals.map((own, n) => own.leases.swap({ name: 'work', token: round + n }, previous, OWNER, MINUTE)))

    const first = await contest('a', undefined)
    const second = await contest('b', `a${first.indexOf(true)}`)

    expect([first.filter(Boolean), second.filter(Boolean)]).toEqual([[true], [true]])
    expect(await leases.read('work')).toEqual({ token: `b${second.indexOf(true)}`, owner: OWNER, expired: false })
  })

  it('let only its holder renew or release a lease', async () => {
    const { leases } = await open()
    await leases.swap(FENCE, undefined, OWNER, 0)
    expect([await leases.renew(SECOND, MINUTE), (await leases.read('work'))?.expired]).toEqual([false, true])
    expect([await leases.renew(FENCE, MINUTE), (await leases.read('work'))?.expired]).toEqual([true, false])

    await leases.release(SECOND)
    expect(await leases.read('work')).toBeDefined()
    await leases.release(FENCE)
    expect([await leases.read('work'), await leases.swap(SECOND, 'first', OWNER, MINUTE)]).toEqual([undefined, false])
  })

  it('keep any text exactly, and the last one for a key', async () => {
    const { checkpoints } = await open()
    const texts = ['', 'NULL', '"quoted"', '{a,b}', "'; --", 'back\\slash', 'nul\0byte', '日本語 🎉', 'a\r\nb', '123']
    const rows = texts.map((text, index) => ({ key: `k${index}`, text }))

    await checkpoints.save([])
    await checkpoints.save([{ key: 'k0', text: 'older' }])
    await checkpoints.save([{ key: 'k1', text: 'earlier' }, ...rows])

    const found = await checkpoints.find([...rows.map(({ key }) => key), 'k1', 'unknown'], MINUTE)
    expect(found).toEqual(new Map(rows.map(({ key, text }) => [key, text])))
    expect(await checkpoints.find([], MINUTE)).toEqual(new Map())
  })

  it('take more keys than a statement can have parameters', async () => {
    const { checkpoints } = await open()
    const keys = Array.from({ length: 70_000 }, (_, index) => `k${index}`)
    await checkpoints.save([{ key: 'k69999', text: 'last' }])

    expect([...(await checkpoints.find(keys, MINUTE)).values()]).toEqual(['last'])
    await checkpoints.delete(keys)
    expect((await checkpoints.find(['k69999'], MINUTE)).size).toBe(0)
  })

  it('write nothing under a lease that has been taken over', async () => {
    const { leases, checkpoints, runs } = await open()
    await runs.insert(SCOPE, runOf('a'))
    await leases.swap(FENCE, undefined, OWNER, MINUTE)
    await checkpoints.save([{ key: 'kept', text: 'x' }], FENCE)
    await leases.swap(SECOND, FENCE.token, OWNER, MINUTE)

    await expect(checkpoints.save([{ key: 'late', text: 'x' }], FENCE)).rejects.toMatchObject(LOST)
    const update = { run: runOf('a', { status: 'failed' }), from: ['running' as const], continuation: runOf('b') }
    await expect(runs.update(SCOPE, { ...update, fence: FENCE })).rejects.toMatchObject(LOST)

    expect([...(await checkpoints.find(['kept', 'late'], MINUTE)).keys()]).toEqual(['kept'])
    expect(await runs.list(SCOPE, {})).toEqual([runOf('a')])
  })

  it('find and delete by age', async () => {
    const { checkpoints, pacing, leases } = await open()
    await checkpoints.save([{ key: 'k', text: 'x' }])
    await pacing.update('k', () => ({ state: {}, result: 0 }))
    await leases.swap(FENCE, undefined, OWNER, 0)
    await leases.swap({ name: 'live', token: 't' }, undefined, OWNER, MINUTE)
    await sleep(20)

    const deleted = (ms: number) =>
      Promise.all([checkpoints.deleteOlderThan(ms), pacing.deleteUnusedFor(ms), leases.deleteExpired(ms)])
    expect((await checkpoints.find(['k'], 10)).size).toBe(0)
    expect([await deleted(MINUTE), await deleted(10)]).toEqual([
      [0, 0, 0],
      [1, 1, 1],
    ])
  })

  it('change a pacing record one at a time, in the order of the clock', async () => {
    const { another, pacing } = await open()
    const clients = await Promise.all([another(), another(), another(), another()])
    const append = (times: number[] = [], now: number) => ({ state: [...times, now], result: times })

    await Promise.all(clients.flatMap((own) => Array.from({ length: 10 }, () => own.pacing.update('k', append))))
    await expect(pacing.update('k', () => JSON.parse('{'))).rejects.toThrow(SyntaxError)

    const times = await pacing.update('k', append)
    expect([times.length, times]).toEqual([40, times.toSorted((a, b) => a - b)])
    expect(await pacing.update('other', (state) => ({ state: 1, result: state }))).toBeUndefined()
  })

  it('list runs newest first, and show them to no other account or project', async () => {
    const { runs } = await open()
    const odd = runOf('b', { status: 'failed', reason: { code: 'X', message: 'nul\0 \ud800' } })
    for (const run of [runOf('c'), odd, runOf('a')]) await runs.insert(SCOPE, run)
    const ids = async (filter: object) => (await runs.list(SCOPE, filter)).map(({ id }) => id).join('')

    expect([await ids({}), await ids({ limit: 2 }), await ids({ statuses: ['running'] })]).toEqual(['abc', 'ab', 'ac'])
    expect([await ids({ statuses: [] }), await runs.get(SCOPE, 'b')]).toEqual(['', odd])

    for (const other of [
      { ...SCOPE, account: 'other' },
      { ...SCOPE, project: 'other' },
    ]) {
      expect([await runs.list(other, {}), await runs.get(other, 'a')]).toEqual([[], undefined])
      expect(await runs.update(other, { run: runOf('a'), from: ['running'] })).toBe(false)
    }
  })

  it('end a run once, with its continuation', async () => {
    const { runs, another } = await open()
    await runs.insert(SCOPE, runOf('a'))
    const end = async (nextId: string) =>
      (await another()).runs.update(SCOPE, {
        run: runOf('a', { status: 'unavailable', nextId }),
        from: ['running'],
        continuation: runOf(nextId),
      })

    const results = await Promise.all([end('b'), end('c')])
    const winner = results[0] ? 'b' : 'c'
    expect(results.filter(Boolean)).toEqual([true])
    expect(await runs.list(SCOPE, {})).toMatchObject([{ id: winner }, { id: 'a', nextId: winner }])
  })
})
