// Makes the fixtures with a built checkout of the release: npx tsx test/upgrade/make-fixtures.ts CHECKOUT
import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { create } from 'tar'
import { SAMPLE_RATE, wavOf } from '../../src/runtime/contracts/index.js'
import { openSqlite } from '../../src/runtime/core/store/sqlite/driver.js'
import { program, startCluster } from '../support/postgres.js'
import { accent, startSimulator } from '../support/simulator.js'
import { FIRST_FILES, FIXTURES, PROVIDER, REMOTE, UNANSWERED } from './shop.js'

const [checkout] = process.argv.slice(2)
assert(checkout, 'Name a built checkout of 0.1.0.')

/** A recording remembers where it came from, so the folder is the same on every machine. */
const ROOT = '/tmp/dragoman-shop'
const STATE = '.dragoman/state'

const provider = await startSimulator({ ...PROVIDER, rpm: 60_000, hint: 'openai' })
const env: Record<string, string | undefined> = { PATH: process.env.PATH, ...provider.env }
const inProject = { cwd: ROOT, env, extendEnv: false }

const start = (...args: string[]) =>
  execa(process.execPath, [resolve(checkout, 'bin/run.js'), ...args], { ...inProject, reject: false })

async function dragoman(...args: string[]) {
  const { exitCode, stdout, stderr } = await start(...args, '--json')
  assert.equal(exitCode, 0, stdout + stderr)
  return JSON.parse(stdout)
}

function write(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(resolve(ROOT, path)), { recursive: true })
  writeFileSync(resolve(ROOT, path), content)
}

function edit(path: string, from: string, to: string) {
  const text = readFileSync(join(ROOT, path), 'utf8')
  assert(text.includes(from), `${path} lacks ${from}`)
  write(path, text.replace(from, to))
}

/** Leaves German and Polish complete, with people's texts, a model's, and one whose source changed under a person. */
async function translateAndCorrect() {
  for (const [path, text] of Object.entries(FIRST_FILES)) write(path, text)
  await execa('git', ['init', '-q'], inProject)
  await execa('git', ['remote', 'add', 'origin', REMOTE], inProject)
  await dragoman('translate', '--locale', 'de,pl')

  edit('docs/de/guide.md', accent('Every loaf is made by hand.'), 'Jedes Brot ist Handarbeit.')
  edit('locales/pl/basket.json', accent('Your basket'), 'Twój koszyk')
  edit('po/pl.po', accent('Open the drawer'), 'Otwórz szufladę')
  await dragoman('translate', '--locale', 'de,pl')

  edit('locales/en/basket.json', 'Your basket', 'Your bread basket')
  edit('po/shop.pot', 'Open the drawer', 'Open the cash drawer')
  await dragoman('translate', '--locale', 'de,pl')
}

/** Leaves checkpoints for French but no file, then a run that met an outage, and its continuation. */
async function stopHalfWay() {
  provider.reset()
  provider.options.answer = ({ texts }) => (texts.join().includes(UNANSWERED) ? new Promise(() => {}) : undefined)

  const { total } = await dragoman('translate', '--locale', 'fr', '--dry-run')
  const stopped = start('translate', '--locale', 'fr')
  while (provider.ledger.requests < total.requests) await sleep(50)
  stopped.kill('SIGINT')
  assert.equal((await stopped).exitCode, 130)

  provider.options.answer = () => ({ status: 503 })
  assert.equal((await start('translate', '--locale', 'fr')).exitCode, 75)
  provider.options.answer = undefined

  const { runs } = await dragoman('runs', 'list')
  return Promise.all(runs.map(({ id }: { id: string }) => dragoman('runs', 'show', id)))
}

async function holdMeeting() {
  await dragoman('sessions', 'create', 'meeting', 'auto_translate=true', 'translation_language=de', 'tags=bakers')
  await dragoman('sessions', 'append', 'meeting', 'The flower arrives on Monday.', '--speaker', 'Baker')
  await dragoman('sessions', 'append', 'meeting', 'We need a second oven.')
  await dragoman('sessions', 'correct', 'meeting', '1', 'The flour arrives on Monday.')
  await dragoman('sessions', 'correct', 'meeting', '2', 'Wir brauchen einen zweiten Ofen.', '--language', 'de')
  await dragoman('sessions', 'translate', 'meeting', '--language', 'pl')

  return {
    de: await dragoman('sessions', 'show', 'meeting', '--language', 'de'),
    pl: await dragoman('sessions', 'show', 'meeting', '--language', 'pl'),
  }
}

/** An even level is cut every 30 seconds, and packs small. Each second starts with its own number. */
async function transcribeHalf() {
  const samples = new Int16Array(65 * SAMPLE_RATE).map((_, at) => (at % SAMPLE_RATE ? 1000 : at / SAMPLE_RATE + 1))
  write('talk.wav', wavOf(samples))

  env.DIE_AT = '31'
  assert.equal((await start('transcribe', 'talk.wav')).signal, 'SIGKILL')
  rmSync(join(ROOT, 'talk.wav'))
}

/** Owners name this machine, and are the one thing that is changed by hand. */
function packState() {
  const database = openSqlite(join(ROOT, STATE, 'state.db'))
  for (const table of ['leases', 'translation_jobs'])
    database.exec(`update ${table} set owner = json_set(owner, '$.machine', 'elsewhere')`)
  database.exec('vacuum')
  database.close()

  create({ file: join(FIXTURES, 'state.tar.gz'), cwd: ROOT, gzip: true, portable: true, sync: true }, [STATE])
}

async function stopHalfWayOnPostgres() {
  const cluster = await startCluster()

  try {
    env.DRAGOMAN_DATABASE_URL = await cluster.database()
    const runs = await stopHalfWay()
    const { stdout } = await execa(program('pg_dump'), ['--inserts', '--no-owner', env.DRAGOMAN_DATABASE_URL])

    // Comments and the commands of psql go, so that any client can run it.
    write(join(FIXTURES, 'postgres.sql'), `${stdout.replace(/^(--.*|\\\w+ .*)?\n/gm, '').trim()}\n`)
    return runs
  } finally {
    await cluster.remove()
  }
}

rmSync(FIXTURES, { recursive: true, force: true })
mkdirSync(FIXTURES)
mkdirSync(ROOT)

try {
  await translateAndCorrect()
  const runs = await stopHalfWay()
  const meeting = await holdMeeting()
  await transcribeHalf()
  packState()
  const postgresRuns = await stopHalfWayOnPostgres()

  cpSync(ROOT, join(FIXTURES, 'shop'), { recursive: true, filter: (path) => !/\/(\.git|state)$/.test(path) })
  write(
    join(FIXTURES, 'shown.json'),
    `${JSON.stringify({ runs: { SQLite: runs, PostgreSQL: postgresRuns }, meeting })}\n`,
  )
} finally {
  rmSync(ROOT, { recursive: true })
  await provider.close()
}
