import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { catalogProject, numbered } from '../../../support/catalogs.js'
import { query } from '../../../support/postgres.js'
import { temporaryFolder } from '../../../support/project.js'
import { clusterForFile } from '../../core/store/shared.js'
import { GERMAN, publish } from '../../publishing/hosted.js'
import { fleet, STRINGS, until } from './fleet.js'

const cluster = clusterForFile()

describe('runners on one database', () => {
  it('share one limit across projects', async () => {
    const { runner, sim, url, holdAfter } = await fleet(cluster, { providers: { openai: { concurrency: 3 } } })
    const gate = holdAfter(0)
    const runners = ['a', 'b', 'c'].map((name) => {
      const project = runner()
      project.git('remote', 'set-url', 'origin', project.path(name))
      return project
    })

    const running = Promise.all(runners.map((project) => project.json('translate')))
    const waiting = "select json_object_keys(state::json->'workers') from dragoman.pacing"
    await until(async () => gate.held >= 3 && (await query(url, waiting)).length === 3)
    gate.open()

    const results = await running
    expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0])
    expect([sim.ledger.billed.length, sim.ledger.peakInFlight]).toEqual([3 * STRINGS, 3])
  })

  it("finish a dead one's job from a fresh clone; another account or project gets nothing of it", async () => {
    const { runner, sim, holdAfter, checkpoints, onBranch } = await fleet(cluster)
    const gate = holdAfter(10)
    const dying = runner().run('translate', '--publish')
    await until(async () => (await checkpoints()) === 10)
    dying.kill('SIGKILL')
    await dying
    gate.letOthersPass()

    const otherProject = runner()
    otherProject.git('remote', 'set-url', 'origin', otherProject.path('elsewhere'))
    for (const stranger of [runner({ DRAGOMAN_ACCOUNT: 'other' }), otherProject]) {
      expect((await stranger.json('runs', 'list')).runs).toEqual([])
      expect(await stranger.json('translate')).toMatchObject({ units: { translated: STRINGS, reused: 0 } })
    }

    sim.reset()
    const fresh = runner()
    expect(await publish(fresh)).toMatchObject({ exitCode: 0, units: { translated: STRINGS - 10, reused: 10 } })
    expect([sim.strings().length, fresh.workspace().hasDatabase()]).toEqual([STRINGS - 10, false])
    expect(onBranch(GERMAN)).toContain('Ápp númbér 13')

    const { runs } = await fresh.json('runs', 'list')
    expect(runs).toMatchObject([{ status: 'completed' }, { status: 'superseded' }, { status: 'interrupted' }])
  })
})

describe('without a database URL', () => {
  it('no PostgreSQL library is loaded', async () => {
    const { project } = await catalogProject(numbered(2))
    // The coverage report lists every script that the process has run.
    const folder = temporaryFolder()
    project.env.NODE_V8_COVERAGE = folder
    await project.run('translate')

    const loaded = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))
    expect(loaded.join()).toContain('node_modules/better-sqlite3')
    expect(loaded.join()).not.toMatch(/node_modules\/pg(-boss)?\/|postgresLeases/)
  })

  it('distributing and working are refused', async () => {
    const { project } = await catalogProject(numbered(2))
    const refusal = { exitCode: 2, error: { code: 'DATABASE_URL_MISSING' } }

    expect(await project.json('translate', '--publish', '--distribute')).toMatchObject(refusal)
    expect(await project.json('worker', '.')).toMatchObject(refusal)
  })
})
