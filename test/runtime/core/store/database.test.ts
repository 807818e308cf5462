import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { openDatabase } from '../../../../src/runtime/core/store/sqlite/database.js'
import { openSqlite } from '../../../../src/runtime/core/store/sqlite/driver.js'
import { migrate } from '../../../../src/runtime/core/store/sqlite/migrate.js'
import { catalogProject } from '../../../support/catalogs.js'
import { temporaryFolder } from '../../../support/project.js'

const FIRST = ['create table notes (text)', "insert into notes values ('kept')"]

it('runs in WAL mode, with foreign keys and a sync level that survives power loss', async () => {
  const { $client } = await openDatabase(temporaryFolder())
  const settings = ['journal_mode', 'foreign_keys', 'synchronous'].map((name) => $client.pragma(name, { simple: true }))
  $client.close()

  expect(settings).toEqual(['wal', 1, 2])
})

it('backs up before a migration, and rolls a failed one back whole', () => {
  const path = join(temporaryFolder(), 'state.db')
  const client = openSqlite(path)
  client.pragma('journal_mode = wal')
  migrate(client, [FIRST])

  expect(() => migrate(client, [FIRST, ['delete from notes', 'not sql']])).toThrow(/syntax/)
  expect(client.prepare('select * from notes').all()).toEqual([{ text: 'kept' }])

  migrate(client, [FIRST, ['alter table notes add author']])
  expect(client.prepare('select * from notes').all()).toEqual([{ text: 'kept', author: null }])
  expect(openSqlite(`${path}.v1.backup`).prepare('select * from notes').all()).toEqual([{ text: 'kept' }])
})

it.each([
  [
    'from a newer release',
    'DATABASE_TOO_NEW',
    (path: string) => openSqlite(path).exec('pragma user_version = 9999').close(),
  ],
  ['that is damaged', 'DATABASE_DAMAGED', (path: string) => writeFileSync(path, 'not a database, '.repeat(100))],
])('refuses a database %s, and leaves it untouched', async (_, code, make) => {
  const folder = temporaryFolder()
  const path = join(folder, 'state.db')
  make(path)
  const before = readFileSync(path)

  await expect(openDatabase(folder)).rejects.toMatchObject({ code, file: path, hint: expect.any(String) })
  expect([readFileSync(path), readdirSync(folder).sort()]).toEqual([before, ['.gitignore', 'state.db']])
})

it('is made once when several processes start together, where DRAGOMAN_STATE_DIR says', async () => {
  const targets = ['de', 'fr', 'pl', 'ja']
  const { project } = await catalogProject(['Open'], { settings: { targets } })
  project.env.DRAGOMAN_STATE_DIR = temporaryFolder()
  const runs = await Promise.all(targets.map((locale) => project.json('translate', '--locale', locale)))

  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0])
  expect(readdirSync(project.path('.dragoman'))).toEqual(['locks'])
  expect((await project.json('runs', 'list')).runs).toHaveLength(4)
})

it("takes over no folder that holds other files, and follows no link in the project's place for it", async () => {
  const { project } = await catalogProject(['Open'])
  const refused = { exitCode: 2, error: { code: 'STATE_FOLDER_UNSAFE' } }
  symlinkSync(temporaryFolder(), project.path('.dragoman'))
  await expect(project.workspace().database()).rejects.toMatchObject(refused.error)

  rmSync(project.path('.dragoman'))
  project.env.DRAGOMAN_STATE_DIR = 'po'
  expect(await project.json('translate')).toMatchObject(refused)
  expect(readdirSync(project.path('po'))).toEqual(['app.pot'])
})
