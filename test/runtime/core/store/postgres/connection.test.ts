import { once } from 'node:events'
import { type AddressInfo, connect, createServer } from 'node:net'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { silentReporter } from '../../../../../src/runtime/core/reporter.js'
import { Connection } from '../../../../../src/runtime/core/store/postgres/connection.js'
import type { WorkspaceOptions } from '../../../../../src/runtime/core/workspace.js'
import { catalogProject } from '../../../../support/catalogs.js'
import { hurriedClock } from '../../../../support/clock.js'
import { PASSWORD, query } from '../../../../support/postgres.js'
import { Project } from '../../../../support/project.js'
import { barrier } from '../../../../support/provider.js'
import { clusterForFile, FENCE, MINUTE, OWNER, runOf, SCOPE } from '../shared.js'

const cluster = clusterForFile()
const PATIENTLY = { timeout: 60_000 }

function open(url: string, options: Partial<WorkspaceOptions> = {}) {
  return new Project({}, { DRAGOMAN_DATABASE_URL: url }).workspace(options).stores()
}

/** Stands before the cluster. It can let a statement through and then cut the connection in place of the reply. */
async function unreliable(url: string) {
  const link = { cutAfter: '', cuts: 0, url: '' }
  const server = createServer((client) => {
    const upstream = connect(cluster.port, '127.0.0.1')
    let isDoomed = false

    client.on('data', (bytes) => {
      if (link.cutAfter && bytes.includes(link.cutAfter)) [isDoomed, link.cutAfter] = [true, '']
      upstream.write(bytes)
    })
    upstream.on('data', (bytes) => {
      if (!isDoomed) return void client.write(bytes)
      link.cuts++
      upstream.destroy()
    })
    client.on('error', () => {}).on('close', () => upstream.destroy())
    upstream.on('error', () => {}).on('close', () => client.destroy())
  })

  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  link.url = url.replace(`:${cluster.port}/`, `:${(server.address() as AddressInfo).port}/`)
  return link
}

describe('migrations', () => {
  it('run once when many start together', async () => {
    const url = await cluster.database()
    await Promise.all(Array.from({ length: 8 }, () => open(url)))

    expect(await query(url, 'select version from dragoman.migrations')).toEqual([{ version: 1 }])
  })

  it('refuse a newer schema', async () => {
    const url = await cluster.database()
    await open(url)
    await query(url, 'insert into dragoman.migrations values (99)')

    await expect(open(url)).rejects.toMatchObject({ code: 'DATABASE_TOO_NEW', exit: 2 })
  })

  it('refuse a database that cannot hold every language, or a user who may not create tables', async () => {
    const latin = await cluster.database("encoding 'LATIN1' template template0")
    await query(latin, `create user guest password '${PASSWORD}'`)

    await expect(open(latin)).rejects.toMatchObject({ code: 'DATABASE_NOT_UNICODE' })
    await expect(open(cluster.urlOf('postgres').replace('dragoman', 'guest'))).rejects.toThrow(/lacks a privilege/)
  })
})

describe('a wrong URL', () => {
  it.each([
    ['another scheme', 'postgres://', 'mysql://', 'DATABASE_URL_INVALID'],
    ['no scheme', 'postgres://', '', 'DATABASE_URL_INVALID'],
    ['a slash in the password', PASSWORD, `1/${PASSWORD}`, 'DATABASE_URL_INVALID'],
    ['a hash in the password', PASSWORD, `1#${PASSWORD}`, 'DATABASE_URL_INVALID'],
    ['a question mark in the password', PASSWORD, `1?${PASSWORD}`, 'DATABASE_URL_INVALID'],
    ['a wrong password', PASSWORD, `${PASSWORD}-staple`, 'DATABASE_REFUSED'],
    ['the password as the user', 'dragoman:', `${PASSWORD}:`, 'DATABASE_REFUSED'],
    ['no such database', /postgres$/, 'nothing', 'DATABASE_REFUSED'],
    ['TLS that the server lacks', /$/, '?sslmode=verify-full', 'DATABASE_UNREACHABLE'],
    ['a certificate that is missing', /$/, '?sslrootcert=missing.pem', 'DATABASE_URL_INVALID'],
  ])('with %s is named as such, without the password', async (_, from, to, code) => {
    const error = await open(cluster.urlOf('postgres').replace(from, to)).catch((thrown) => thrown)

    expect(error).toMatchObject({ code, exit: 2, message: expect.stringContaining('DRAGOMAN_DATABASE_URL') })
    expect(error.stack + error.hint).not.toContain(PASSWORD)
  })

  it('stops a run before anything is sent, and SQLite does not stand in', async () => {
    const { project, sim } = await catalogProject(['Open'])
    project.env.DRAGOMAN_DATABASE_URL = cluster.urlOf('nothing')
    const { exitCode, stdout, stderr } = await project.run('translate')

    expect([exitCode, sim.ledger.requests, project.workspace().hasDatabase()]).toEqual([2, 0, false])
    expect(stderr).toContain('no database of that name')
    expect(stdout + stderr).not.toMatch(new RegExp(`${PASSWORD}|\\n\\s+at `))
  })
})

describe('a write whose reply is lost', () => {
  it('has the result that it would have had', async () => {
    const link = await unreliable(await cluster.database())
    const { leases, runs, checkpoints, pacing } = await open(link.url)
    const cut = <Result>(after: string, write: () => Promise<Result>) => {
      link.cutAfter = after
      return write()
    }
    const next = { ...FENCE, token: 'next' }
    const ending = { run: runOf('a', { status: 'unavailable' }), continuation: runOf('b'), fence: next }

    expect(await cut('insert', () => leases.swap(FENCE, undefined, OWNER, MINUTE))).toBe(true)
    expect(await cut('update', () => leases.swap(next, FENCE.token, OWNER, MINUTE))).toBe(true)
    await cut('insert', () => checkpoints.save([{ key: 'k', text: 'x' }], next))
    await cut('insert', () => runs.insert(SCOPE, runOf('a')))
    expect(await cut('commit\0', () => runs.update(SCOPE, { ...ending, from: ['running'] }))).toBe(true)
    // The slot of the first try is lost, and never given twice.
    expect(await cut('commit\0', () => pacing.update('k', (slot = 0) => ({ state: +slot! + 1, result: slot })))).toBe(1)

    expect([link.cuts, await runs.list(SCOPE, {})]).toEqual([6, [ending.continuation, ending.run]])
  })
})

describe('a client that freezes in a transaction', () => {
  it('does not hold the others up for long, and then does its work again', async () => {
    const url = await cluster.database()
    const { pacing } = await open(url)
    const frozen = await Connection.open(url, new Project().workspace())
    onTestFinished(() => frozen.close())
    await pacing.update('k', () => ({ state: 0, result: 0 }))

    const ice = barrier()
    const adding = frozen.transact(async ({ $client }) => {
      await $client.query('update dragoman.pacing set state = state::int + 1')
      await ice.wait()
    })
    await ice.reached

    expect(await pacing.update('k', (state) => ({ state: 10, result: state }))).toBe(0)
    ice.open()
    await adding
    expect(await pacing.update('k', (state) => ({ state, result: state }))).toBe(11)
  })
})

describe('while the server is away', () => {
  it('work waits and says so, can be stopped, and goes on; a first contact gives up', async () => {
    const url = await cluster.database()
    const [warn, info, stop] = [vi.fn(), vi.fn(), new AbortController()]
    const patient = await open(url, { reporter: { ...silentReporter, warn, info } })
    const stopped = await open(url, { signal: stop.signal })
    await patient.leases.swap(FENCE, undefined, OWNER, MINUTE)
    await query(url, "update dragoman.leases set renewed_at = now() - interval '1 hour'")

    await cluster.stop('SIGQUIT')
    const saving = patient.checkpoints.save([{ key: 'k', text: 'x' }], FENCE)
    const asking = stopped.now()
    await vi.waitFor(() => expect(warn).toHaveBeenCalled(), PATIENTLY)

    stop.abort(new Error('Stopped'))
    await expect(asking).rejects.toThrow('Stopped')
    await expect(open(url, { clock: hurriedClock() })).rejects.toMatchObject({ code: 'DATABASE_UNREACHABLE', exit: 2 })

    await cluster.start()
    await saving
    expect([warn.mock.calls.length, info.mock.calls]).toEqual([1, [['PostgreSQL is back.']]])
    expect([...(await patient.checkpoints.find(['k'], MINUTE))]).toEqual([['k', 'x']])
    // Its holder had no way to renew it.
    expect(await patient.leases.read(FENCE.name)).toMatchObject({ expired: false })
  })
})
