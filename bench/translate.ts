// Runs Dragoman beside its peers on the provider simulator, one at a time, and prints a table for each scenario.
// Exits 1 if Dragoman misses a target.
import { mkdtempSync, rmSync } from 'node:fs'
import { networkInterfaces, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { execa } from 'execa'
import { dragoman, dragomanLargeBatches, dragomanPerLocale } from './peers/dragoman.js'
import { gptPo } from './peers/gpt-po.js'
import { i18nAiTranslate } from './peers/i18n-ai-translate.js'
import { lingo } from './peers/lingo.js'
import { type Measurement, measure, type Scenario } from './peers/measure.js'
import { measureStopping } from './peers/stopping.js'
import { table } from './peers/table.js'
import { checkTargets } from './peers/targets.js'
import { install } from './peers/tool.js'
import { loadWorkload } from './peers/workload.js'

const LATENCY = { firstTokenMs: 400, tokensPerSecond: 100 }
const SCENARIOS: Record<string, Scenario> = {
  open: { title: 'No limits', provider: LATENCY },
  rpm: { title: '600 requests a minute', provider: { ...LATENCY, rpm: 600 } },
  headers: { title: '600 requests a minute, stated in headers', provider: { ...LATENCY, rpm: 600, hint: 'openai' } },
  tpm: { title: '200,000 tokens a minute', provider: { ...LATENCY, tpm: 200_000 } },
  idle: { title: 'Nothing to do', provider: {}, idle: true },
  stop: { title: 'Ctrl-C at the height of the run', provider: LATENCY },
}

const TOOLS = Object.fromEntries(
  [dragoman, dragomanLargeBatches, dragomanPerLocale, i18nAiTranslate, lingo, gptPo].map((tool) => [tool.name, tool]),
)

const USAGE = `Usage: npm run build && npm run bench -- [FOLDER] [OPTIONS]

FOLDER holds English .po or .pot files; without it, catalogs are generated. Needs gettext's msgfmt.

  --scenarios LIST  of ${Object.keys(SCENARIOS).join(', ')} (default: all but headers)
  --tools LIST      of ${Object.keys(TOOLS).join(', ')} (default: all but dragoman-per-locale)
  --cap SECONDS     cuts off a run that takes longer (default: 150)
  --peers FOLDER    where the peers are installed, and kept for the next time (default: a temporary folder)
  --keep            keeps each run's project and log`

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scenarios: { type: 'string', default: 'open,rpm,tpm,idle,stop' },
    tools: { type: 'string', default: 'dragoman,dragoman-64,i18n-ai-translate,lingo.dev,gpt-po' },
    cap: { type: 'string', default: '150' },
    peers: { type: 'string' },
    keep: { type: 'boolean', default: false },
    help: { type: 'boolean', default: false },
  },
})

function choose<Choice>(list: string, choices: Record<string, Choice>): Choice[] {
  return list.split(',').map((name) => {
    if (!Object.hasOwn(choices, name)) throw new Error(`Unknown name "${name}".\n\n${USAGE}`)
    return choices[name]!
  })
}

/** Starts again in a network namespace that has nothing but loopback. False where the system offers none. */
async function rerunIsolated(peersFolder: string): Promise<boolean> {
  const isolate = ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']

  if ((await execa('unshare', [...isolate, 'true'], { reject: false })).failed) {
    console.error('No network namespace is available. Connections are confined to loopback inside Node only.')
    return false
  }

  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1), '--peers', peersFolder]
  const { exitCode } = await execa('unshare', [...isolate, ...command], { stdio: 'inherit', reject: false })
  process.exitCode = exitCode ?? 1
  return true
}

async function main(root: string): Promise<void> {
  const scenarios = choose(flags.scenarios, SCENARIOS)
  const tools = choose(flags.tools, TOOLS)
  const peers = tools.filter((tool) => tool.version)
  const peersFolder = resolve(flags.peers ?? join(root, 'peers'))
  const bench = { workload: loadWorkload(positionals[0]), peersFolder, capSeconds: Number(flags.cap) }

  await execa('msgfmt', ['--version'])
  for (const peer of peers) await install(peersFolder, peer)

  const isOnline = Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))
  if (peers.length > 0 && isOnline && (await rerunIsolated(peersFolder))) return

  for (const scenario of scenarios) {
    if (scenario === SCENARIOS.stop) {
      await measureStopping(dragoman, scenario, mkdtempSync(join(root, 'stop-')), bench)
      continue
    }

    const rows: Measurement[] = []

    for (const tool of tools) {
      const folder = mkdtempSync(join(root, `${tool.name}-`))
      console.error(`${scenario.title}: ${tool.name}${flags.keep ? ` in ${folder}` : ''}`)
      rows.push(await measure(tool, scenario, folder, bench))
    }
    console.log(`\n${table(scenario, rows)}`)
    checkTargets(scenario, rows)
  }
}

if (flags.help) {
  console.log(USAGE)
} else {
  const root = mkdtempSync(join(tmpdir(), 'dragoman-bench-'))

  try {
    await main(root)
  } catch (error) {
    console.error(error instanceof Error ? error.message : error)
    process.exitCode = 1
  } finally {
    if (!flags.keep) rmSync(root, { recursive: true, force: true })
  }
}
