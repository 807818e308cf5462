// A throwaway PostgreSQL cluster on loopback.
import { once } from 'node:events'
import { chmodSync, chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa, execaSync } from 'execa'
import pg from 'pg'

export const PASSWORD = 'correct-horse-battery'

const DEBIAN = '/usr/lib/postgresql'
const SMALL = { shared_buffers: '16MB', autovacuum: 'off', fsync: 'off' }

export type Cluster = Awaited<ReturnType<typeof startCluster>>

export function program(name: string) {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : []
  return versions.map((version) => join(DEBIAN, version, 'bin', name)).find(existsSync) ?? name
}

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return undefined

  const idOf = (flag: string) => Number(execaSync('id', [flag, 'nobody']).stdout)
  return { uid: idOf('-u'), gid: idOf('-g') }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo

  await once(server.close(), 'close')
  return port
}

export async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(text, values).finally(() => client.end())).rows
}

export async function startCluster(settings: Record<string, string> = SMALL) {
  const folder = mkdtempSync(join(tmpdir(), 'dragoman-postgres-'))
  const user = unprivileged()
  const options = { cwd: folder, ...user }
  if (user) chownSync(folder, user.uid, user.gid)

  writeFileSync(join(folder, 'password'), PASSWORD)
  chmodSync(join(folder, 'password'), 0o644)
  const flags = '-D data -U dragoman -E UTF8 --no-locale --no-sync --auth=password --pwfile=password'
  await execa(program('initdb'), flags.split(' '), options)

  const port = await freePort()
  const urlOf = (database: string) => `postgres://dragoman:${PASSWORD}@127.0.0.1:${port}/${database}`
  const all = { ...settings, port, listen_addresses: '127.0.0.1', unix_socket_directories: '' }
  const args = ['-D', 'data', ...Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`])]
  let server: ReturnType<typeof execa> | undefined
  let databases = 0

  async function start() {
    const started = execa(program('postgres'), args, { ...options, reject: false, forceKillAfterDelay: false })
    server = started

    while (!(await query(urlOf('postgres'), 'select').catch(() => undefined))) {
      if (started.exitCode !== null) throw new Error(`PostgreSQL did not start: ${(await started).stderr}`)
      await sleep(25)
    }
  }

  /** SIGINT is a clean stop, and SIGQUIT is like a crash. */
  async function stop(signal: 'SIGINT' | 'SIGQUIT' = 'SIGINT') {
    server?.kill(signal)
    await server
  }

  await start()
  return {
    port,
    urlOf,
    start,
    stop,

    /** The URL of a new, empty database. */
    async database(clauses = '') {
      const name = `test_${++databases}`
      await query(urlOf('postgres'), `create database ${name} ${clauses}`)
      return urlOf(name)
    },

    async remove() {
      await stop('SIGQUIT')
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
