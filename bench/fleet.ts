// Measures many machines on one: processes in clones of their own, a real PostgreSQL, and the provider simulator.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { execa, execaSync } from 'execa'
import { stringify } from 'yaml'
import { type Admission, admit } from '../src/plugins/pacing/admission.js'
import type { OutcomeReport } from '../src/plugins/pacing/outcomes.js'
import type { PacingRecord } from '../src/plugins/pacing/record.js'
import { Workspace } from '../src/runtime/core/workspace.js'
import { startCluster } from '../test/support/postgres.js'
import { type SimulatorOptions, startSimulator } from '../test/support/simulator.js'
import { judge, loadWorkload } from './peers/workload.js'
import { expectTarget } from './targets.js'

const USAGE = `Usage: npm run build && npx tsx bench/fleet.ts [FOLDER] [--scenarios limit,workers,admissions]

FOLDER holds English .po or .pot files; without it, catalogs are generated. Needs PostgreSQL's programs and msgfmt.`

const CLI = fileURLToPath(new URL('../bin/run.js', import.meta.url))
const LATENCY = { firstTokenMs: 400, tokensPerSecond: 100 }
const LIMIT = { runners: 8, rpm: 1200 }
const ADMISSION_SECONDS = 5

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { scenarios: { type: 'string', default: 'limit,workers,admissions' } },
})
const workload = loadWorkload(positionals[0])
const root = mkdtempSync(join(tmpdir(), 'dragoman-fleet-'))
// With PostgreSQL's own defaults, so that commits wait for the disk.
const cluster = await startCluster({})

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`

function git(cwd: string, ...args: string[]): void {
  execaSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], { cwd })
}

/** A bare repository that holds the workload. */
function host(): string {
  const [remote, author] = [mkdtempSync(join(root, 'remote-')), mkdtempSync(join(root, 'author-'))]
  const settings = {
    source_language: 'en',
    model: 'openai/sim',
    sources: { 'locale/en/*.po': 'locale/{locale}/{basename}.po' },
    targets: workload.locales,
  }

  mkdirSync(join(author, 'locale/en'), { recursive: true })
  for (const { name, text } of workload.catalogs) writeFileSync(join(author, 'locale/en', name), text)
  writeFileSync(join(author, 'L10N.md'), `---\n${stringify(settings)}---\n`)

  git(remote, 'init', '--bare', '-b', 'main')
  git(author, 'init', '-b', 'main')
  git(author, 'add', '-A')
  git(author, 'commit', '-m', 'Add the catalogs')
  git(author, 'push', remote, 'main')
  return remote
}

function clone(remote: string, branch = 'main'): string {
  const folder = mkdtempSync(join(root, 'clone-'))
  git(folder, 'clone', '-b', branch, remote, '.')
  return folder
}

/** A simulator and a database of their own, and a way to run the command against them. */
async function stage(provider: Partial<SimulatorOptions>) {
  const sim = await startSimulator({ ...LATENCY, ...provider })
  const env = { ...sim.env, PATH: process.env.PATH, HOME: root, DRAGOMAN_DATABASE_URL: await cluster.database() }
  const dragoman = (cwd: string, ...args: string[]) =>
    execa(process.execPath, [CLI, ...args], { cwd, env, extendEnv: false })

  return { sim, dragoman }
}

/** Each runner translates a repository of its own into one locale. None is told the limit. */
async function limit(hint: SimulatorOptions['hint']): Promise<object> {
  let lastAdmittedAt = 0
  const answer = (): undefined => {
    lastAdmittedAt = performance.now()
  }
  const { sim, dragoman } = await stage({ rpm: LIMIT.rpm, hint, answer })
  const clones = Array.from({ length: LIMIT.runners }, () => clone(host()))

  const localeOf = (index: number): string => workload.locales[index % workload.locales.length]!
  await Promise.all(clones.map((folder, index) => dragoman(folder, 'translate', '--locale', localeOf(index))))
  await sim.close()

  const { billed, requests, throttled, firstAt } = sim.ledger
  const seconds = (lastAdmittedAt - firstAt) / 1000
  // The allowance that had been saved up at the start counts as there to be used.
  const allowed = (LIMIT.rpm / 60) * (seconds + sim.options.burst)

  expectTarget(billed.length >= 0.85 * allowed, 'the runners together use at least 85% of the limit')
  expectTarget(throttled <= 0.15 * requests, 'at most 15% of their requests are rejected')

  return {
    'A rejection says': hint,
    Requests: billed.length,
    Seconds: seconds.toFixed(1),
    'Limit used': percent(billed.length / allowed),
    Rejected: percent(throttled / requests),
  }
}

/** From the start of `translate` until it has seen the last part published, with the workers already waiting. */
async function workers(count: number): Promise<{ Seconds: number }> {
  const { sim, dragoman } = await stage({})
  const remote = host()
  const user = clone(remote)
  const fleet = Array.from({ length: count }, () => dragoman(root, 'worker', remote, '--concurrency', '8'))
  const ended = Promise.allSettled(fleet)

  try {
    await Promise.all(fleet.map(({ stderr }) => new Promise((ready) => stderr.once('data', ready))))
    const startedAt = performance.now()
    await dragoman(user, 'translate', '--publish', '--distribute', '--wait')
    const seconds = (performance.now() - startedAt) / 1000

    const branch = clone(remote, 'l10n/translations')
    const score = await judge(workload, (locale, catalog) => join(branch, 'locale', locale, catalog))
    expectTarget(score.translated === score.messages && score.valid === score.files, 'the branch is whole and valid')

    const row = {
      Workers: count,
      Seconds: Number(seconds.toFixed(1)),
      Requests: sim.ledger.billed.length,
      'Most at once': sim.ledger.peakInFlight,
      Translated: `${score.translated}/${score.messages}`,
      'Valid files': `${score.valid}/${score.files}`,
    }
    return row
  } finally {
    for (const worker of fleet) worker.kill()
    await ended
    await sim.close()
  }
}

/** The worst case: each transaction reports one reply and admits one request. Each client has its own connection. */
async function admissions(count: number): Promise<object> {
  const env = { DRAGOMAN_DATABASE_URL: await cluster.database() }
  const workspaces = Array.from({ length: count }, () => new Workspace({ cwd: root, env, plugins: [] }))
  const clients = await Promise.all(workspaces.map((workspace) => workspace.stores()))
  const endsAt = performance.now() + 1000 * ADMISSION_SECONDS
  const waits: number[] = []
  let admitted = 0

  await Promise.all(
    clients.map(async ({ pacing }, index) => {
      const waiting = [{ inputTokens: 200, outputTokens: 50 }]
      let reports: OutcomeReport[] = []

      for (let at = performance.now(); at < endsAt; at = performance.now()) {
        const round = { worker: `client ${index}`, configured: {}, inFlight: 0, reports, waiting }
        const { tickets } = await pacing.update<PacingRecord, Admission>('key', (state, now) =>
          admit(state, now, round),
        )

        waits.push(performance.now() - at)
        admitted += tickets.length
        reports = tickets.map((ticket) => ({ ticket, outcome: { kind: 'success' } }))
      }
    }),
  )
  for (const workspace of workspaces) await workspace.close()

  waits.sort((a, b) => a - b)
  const waitAt = (share: number): string => waits[Math.floor(share * waits.length)]!.toFixed(1)
  return {
    Clients: count,
    'Admissions a second': Math.round(admitted / ADMISSION_SECONDS),
    'Median ms': waitAt(0.5),
    '99th percentile ms': waitAt(0.99),
  }
}

const SCENARIOS: Record<string, () => Promise<object[]>> = {
  limit: async () => [await limit('retry-after'), await limit('none')],
  async workers() {
    const rows = [await workers(1), await workers(4)]
    expectTarget(rows[0]!.Seconds >= 3.2 * rows[1]!.Seconds, 'four workers are at least 3.2 times as fast as one')

    return rows.map((row) => ({ ...row, 'Times as fast': (rows[0]!.Seconds / row.Seconds).toFixed(2) }))
  },
  admissions: async () => [await admissions(1), await admissions(8), await admissions(32)],
}

try {
  for (const name of flags.scenarios.split(',')) {
    if (!Object.hasOwn(SCENARIOS, name)) throw new Error(`Unknown scenario "${name}".\n\n${USAGE}`)
    console.table(await SCENARIOS[name]!())
  }
} finally {
  await cluster.remove()
  rmSync(root, { recursive: true, force: true })
}
