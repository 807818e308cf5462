// Measures automatic translation against a provider on loopback: `npx tsx bench/sessions.ts`, after `npm run build`.
// Name `latency`, `startUp` or `oneMoreTurn` to run that alone.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { builtin } from '../src/plugins/builtin.js'
import { perform } from '../src/runtime/core/operation.js'
import { packagePath } from '../src/runtime/core/package-path.js'
import { Workspace } from '../src/runtime/core/workspace.js'
import {
  appendToSession,
  exportSession,
  listSessions,
  newSession,
  showSession,
} from '../src/runtime/speech/sessions/operations.js'
import { applyRetention } from '../src/runtime/speech/sessions/retention.js'
import { appendTurns } from '../src/runtime/speech/sessions/source.js'
import { TranslationController } from '../src/runtime/speech/tracks/controller/index.js'
import { resumeSessions } from '../src/runtime/speech/tracks/resume.js'
import { startSimulator } from '../test/support/simulator.js'
import { expectTarget } from './targets.js'

const ROUNDS = 21
const CONFIG = `---
source_language: en
model: openai/sim
batch: { strings: 64 }
sessions: { auto_translate: true, translation_language: de }
---
`

const provider = await startSimulator()
const env = { ...provider.env, PATH: process.env.PATH }
let said = 0

const newTurns = (count: number) => Array.from({ length: count }, () => ({ text: `We ship item ${++said} on Friday.` }))
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0
const ms = (amount: number) => `${amount.toFixed(amount < 100 ? 1 : 0)} ms`

async function timed(work: () => Promise<unknown>) {
  const started = performance.now()
  await work()
  return performance.now() - started
}

async function inProject(measure: (open: () => Workspace) => Promise<void>) {
  const cwd = mkdtempSync(join(tmpdir(), 'dragoman-bench-'))
  const opened: Workspace[] = []
  writeFileSync(join(cwd, 'L10N.md'), CONFIG)
  provider.reset()

  try {
    await measure(() => {
      const workspace = new Workspace({ cwd, env, plugins: [builtin] })
      opened.push(workspace)
      return workspace
    })
  } finally {
    for (const workspace of opened) await workspace.close()
    rmSync(cwd, { recursive: true })
  }
}

/** The commit is made on another connection, so the service must find it by itself. */
async function latency(open: () => Workspace) {
  const writer = open()
  const database = await writer.database()
  const { id } = await perform(writer, newSession, { name: 'talk' })
  const controller = await TranslationController.start(open())
  const delays: number[] = []
  // Until the service is idle.
  await sleep(3000)

  for (let round = 0; round <= ROUNDS; round++) {
    await sleep(150 + 7 * round)
    provider.reset()
    appendTurns(writer, database, id, newTurns(1))
    const committedAt = performance.now()

    while (provider.ledger.answered === 0) await sleep(5)
    delays.push(provider.ledger.firstAt - committedAt)
  }
  await controller.shutDown()

  const [first = 0, ...rest] = delays
  console.log(`Commit to request: median ${ms(median(rest))}, worst ${ms(Math.max(...rest))}, first ${ms(first)}`)
  expectTarget(Math.max(...delays) < 250, 'a commit reaches the provider in under 250 ms')
}

async function startUp(open: () => Workspace) {
  const reader = open()
  const { $client } = await reader.database()
  $client.exec(`
    with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < 100000)
    insert into sessions (id, name, tags, last_change, created_at, updated_at)
      select 'ses_' || hex(randomblob(8)), 'talk ' || n, '[]', 1, 0, 0 from numbers;
    insert into turns (session_id, position, text, revision, change, created_at)
      select id, 1, 'This is ' || name, 1, 1, 0 from sessions;
    insert into translation_automation (session_id, state, attempts)
      select id, iif(rowid % 100 = 0, 'pending', 'completed'), 0 from sessions;
  `)

  const started = performance.now()
  const controller = await TranslationController.start(open())
  const startMs = performance.now() - started

  let mostHeld = controller.held
  while (provider.ledger.answered < 1000 || controller.held > 0) {
    mostHeld = Math.max(mostHeld, controller.held)
    await sleep(1)
  }
  const allMs = performance.now() - started
  await controller.shutDown()

  console.log(
    `100,000 sessions, 1,000 pending: start-up ${ms(startMs)}, first request after ${ms(provider.ledger.firstAt - started)}`,
  )
  console.log(`  all translated after ${ms(allMs)}, with at most ${mostHeld} in memory`)
  expectTarget(startMs < 2000 && mostHeld <= 128, 'start-up takes under 2 s, with at most 128 sessions in memory')
  console.log(`  recovery when idle ${ms(await timed(() => resumeSessions(reader)))}`)
  console.log(`  retention ${ms(await timed(() => applyRetention(reader)))}`)
  console.log(`  a page of the list ${ms(await timed(() => perform(reader, listSessions, {})))}`)
  console.log(`  the blocked ones ${ms(await timed(() => perform(reader, listSessions, { states: ['blocked'] })))}`)
}

async function oneMoreTurn(open: () => Workspace) {
  const workspace = open()
  const append = (session: string, count = 1) =>
    perform(workspace, appendToSession, { session, turns: newTurns(count) })
  const command = (session: string) =>
    execa(process.execPath, [packagePath('bin/run.js'), 'sessions', 'append', session, `Item ${++said} is late.`], {
      cwd: workspace.root,
      env,
      extendEnv: false,
    })

  for (const name of ['short', 'long']) await perform(workspace, newSession, { name })
  await append('short', 50)
  console.log(`50,000 turns appended and translated in ${ms(await timed(() => append('long', 50_000)))}`)

  for (const [way, act, rounds] of [
    ['in one process', append, ROUNDS],
    ['as a command', command, 5],
  ] as const) {
    const times = { short: [] as number[], long: [] as number[] }
    provider.reset()

    for (let round = 0; round < rounds; round++) {
      for (const session of ['short', 'long'] as const) times[session].push(await timed(() => act(session)))
    }

    const [short, long] = [median(times.short), median(times.long)]
    const strings = provider.strings().length / (2 * rounds)
    console.log(
      `  one more, ${way}: ${ms(long)} against ${ms(short)} after 50 (${(long / short).toFixed(2)}x), ${strings} string each`,
    )
    expectTarget(
      strings === 1 && long <= 2 * short,
      `one more turn, ${way}, costs one string and at most twice the time`,
    )
  }

  const session = 'long'
  console.log(`  its last page ${ms(await timed(() => perform(workspace, showSession, { session, last: true })))}`)
  console.log(
    `  export as SRT ${ms(await timed(() => perform(workspace, exportSession, { session, format: 'srt', language: 'de' })))}`,
  )
}

for (const measure of [latency, startUp, oneMoreTurn]) {
  if (process.argv.length === 2 || process.argv.includes(measure.name)) await inProject(measure)
}
await provider.close()
