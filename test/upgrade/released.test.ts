// Everything under fixtures/ was written by the first release. If one of these fails, mend the code and not the fixture.
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extract } from 'tar'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { openSqlite } from '../../src/runtime/core/store/sqlite/driver.js'
import { type Cluster, query, startCluster } from '../support/postgres.js'
import { Project } from '../support/project.js'
import { simulator } from '../support/provider.js'
import { accent } from '../support/simulator.js'
import { FIXTURES, PROVIDER, REMOTE, UNANSWERED } from './shop.js'

const fixture = (name: string) => readFileSync(join(FIXTURES, name), 'utf8')
const shown = JSON.parse(fixture('shown.json'))

let cluster: Cluster
beforeAll(async () => {
  cluster = await startCluster()
})
afterAll(() => cluster.remove())

/** The committed files, as a fresh clone has them. */
async function cloneShop() {
  // Another checkout's tests may have the port for a moment.
  const provider = await vi.waitFor(() => simulator(PROVIDER), { timeout: 60_000, interval: 200 })
  const project = new Project({}, provider.env)

  cpSync(join(FIXTURES, 'shop'), project.root, { recursive: true })
  project.git('init', '-q')
  project.git('remote', 'add', 'origin', REMOTE)
  project.commit()
  return { project, provider }
}

/** Checkpoints and leases go by the clock, so their times are set as if the release had stopped a minute ago. */
async function withSqlite() {
  const { project, provider } = await cloneShop()
  await extract({ file: join(FIXTURES, 'state.tar.gz'), cwd: project.root, preserveOwner: false })

  async function sql(text: string) {
    const database = openSqlite(project.path('.dragoman/state/state.db'))
    const statement = database.prepare(text)
    const rows = statement.reader ? statement.all() : [statement.run()]

    database.close()
    return rows as { state: string }[]
  }

  const stoppedAt = Date.now() - 60_000
  await sql(`update checkpoints set saved_at = ${stoppedAt}`)
  await sql(`update pacing set used_at = ${stoppedAt}`)
  await sql(`update leases set expires_at = ${stoppedAt}`)
  return { project, provider, sql }
}

async function withPostgres() {
  const { project, provider } = await cloneShop()
  const url = await cluster.database()
  project.env.DRAGOMAN_DATABASE_URL = url
  await query(url, fixture('postgres.sql'))

  const sql = (text: string) => query(`${url}?options=-csearch_path%3Ddragoman`, text)
  await sql('update checkpoints set saved_at = now(); update pacing set used_at = now()')
  return { project, provider, sql }
}

describe('lockfiles of the first release', () => {
  it.each([
    ['a fresh clone', cloneShop],
    ['the folder that made them', withSqlite],
  ])('cost no request and no diff in %s', async (_, open) => {
    const { project, provider } = await open()
    const before = project.snapshot()

    expect(await project.json('translate', '--locale', 'de,pl')).toMatchObject({ exitCode: 0 })
    expect(provider.strings()).toEqual([])
    expect(project.snapshot()).toEqual(before)
    expect(await project.json('check', '--locale', 'de,pl')).toMatchObject({ exitCode: 0 })
  })

  it("still tell a person's text from a model's", async () => {
    const { project, provider } = await cloneShop()
    project.edit('L10N.md', 'friendly', 'brisk')
    provider.options.answer = ({ texts }) => texts.map((text) => accent(text).replaceAll('é', 'è'))

    expect(await project.json('translate', '--locale', 'de', '--refresh')).toMatchObject({ exitCode: 0 })
    expect(project.read('locales/de/basket.json')).toMatch(/Schön, dass du wieder da bist.*Wè dèlívèr/s)
    expect(project.read('locales/de/orders.json')).toMatch(/Du hast # offene Bestellung.*Plèásè ásk/s)
    expect(project.read('po/de.po')).toMatch(/Der Ofen ist heiß.*Wè árè clósèd/s)
    expect(project.read('docs/de/guide.md')).toMatch(/Jedes Brot ist Handarbeit.*Cóllèct ít/s)
  })

  it('still tell which source each text was made from', async () => {
    const { project, provider } = await cloneShop()
    project.edit('locales/en/basket.json', 'Choose your bread', 'Choose your cake')
    project.edit('docs/en/guide.md', 'your own bag', 'your own box')

    expect(await project.json('translate', '--locale', 'pl')).toMatchObject({ exitCode: 0 })
    expect(provider.strings().sort()).toEqual(['Bring your own box', 'Choose your cake'])
  })
})

describe.each([
  ['SQLite', withSqlite],
  ['PostgreSQL', withPostgres],
])('a database of the first release in %s', (store, open) => {
  const runs = shown.runs[store]

  it('shows every run as it was', async () => {
    const { project } = await open()
    const listed = (await project.json('runs', 'list')).runs

    expect(listed.map(({ id }: { id: string }) => id)).toEqual(runs.map(({ id }: { id: string }) => id))
    for (const run of runs.slice(0, 4)) expect(await project.json('runs', 'show', run.id)).toMatchObject(run)
  })

  it('continues a stopped run, pays for nothing again, and goes on with its pacing record', async () => {
    const { project, provider, sql } = await open()
    const [scheduled] = runs
    const pacing = async () => (await sql('select state from pacing')).map(({ state }) => JSON.parse(state))
    const [before] = await pacing()
    await sql(`update runs set run = replace(run, '${scheduled.dueAt}', '2000-01-01T00:00:00.000Z')`)

    expect(await project.json('recover')).toMatchObject({ exitCode: 0 })
    expect(provider.strings()).toEqual(Array(4).fill(expect.stringContaining(UNANSWERED)))
    expect(await project.json('runs', 'show', scheduled.id)).toMatchObject({ status: 'completed' })
    expect(await project.json('check')).toMatchObject({ exitCode: 0 })
    expect(project.read('po/fr.po')).toContain(accent('Sold %d cakes to %s'))

    // A record that was started afresh would count only this run's requests.
    expect(await pacing()).toMatchObject([{ succeeded: before.succeeded + 4 }])
  })
})

describe('transcripts of the first release', () => {
  it('keep their corrections, settings and tracks, and go on being translated', async () => {
    const { project, provider } = await withSqlite()
    for (const language of ['de', 'pl'])
      expect(await project.json('sessions', 'show', 'meeting', '-l', language)).toMatchObject(shown.meeting[language])

    await project.run('sessions', 'append', 'meeting', 'That is all.')
    const { stdout } = await project.run('sessions', 'export', 'meeting', '--language', 'de', '--format', 'txt')

    expect(provider.strings()).toEqual(['That is all.'])
    expect(stdout).toContain(`Wir brauchen einen zweiten Ofen.\n${accent('That is all.')}`)
  })

  it('finish a killed job from its stored audio, and hear no chunk twice', async () => {
    const { project } = await withSqlite()
    project.env.ENGINE_LOG = project.path('engine.log')
    const [job] = (await project.json('jobs', 'list')).jobs

    expect(await project.json('jobs', 'retry', job.id)).toMatchObject({ exitCode: 0 })
    expect(project.read('engine.log')).toBe('31\n61\n')

    const { turns } = await project.json('sessions', 'show', 'talk')
    expect(turns).toMatchObject([
      { text: 'Second 1.', startMs: 0 },
      { text: 'Second 31.', startMs: 30_000 },
      { text: 'Second 61.', startMs: 60_000, endMs: 65_000 },
    ])
  })
})
