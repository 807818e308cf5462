// The share of a limit that pacing holds in steady state, in virtual time. Exits 1 if any run misses the target.
//   npx tsx bench/pacing-sweep.ts [--only REGEX] [--seeds 1,2,3,4,5] [--all]
import { parseArgs } from 'node:util'
import { describeScenario, type Scenario, steadyState } from '../test/plugins/pacing/virtual/sweep.js'
import { GROUPS } from './pacing/scenarios.js'
import { expectTarget } from './targets.js'

const TARGET = 0.9

interface Shares {
  used: number
  rejected: number
}

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    seeds: { type: 'string', default: '1,2,3,4,5' },
    all: { type: 'boolean', default: false },
  },
})
const seeds = flags.seeds.split(',').map(Number)
if (!seeds.every(Number.isInteger)) throw new Error('--seeds takes whole numbers, such as 1,2,3.')

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`
const median = (shares: number[]): string => percent(shares.toSorted((a, b) => a - b)[shares.length >> 1]!)
const range = (shares: number[]): string => `${percent(Math.min(...shares))} to ${percent(Math.max(...shares))}`

/** One run for each seed. A run that gives up has used nothing. */
async function runScenario(name: string, scenario: Scenario): Promise<Shares[]> {
  const runs: Shares[] = []

  for (const seed of seeds) {
    const run = await steadyState({ ...scenario, seed }).catch((error) => {
      console.error(`${name}, seed ${seed}, gave up: ${error.message}`)
      return { used: 0, rejected: 1 }
    })
    const line = `${name}, seed ${seed}: ${percent(run.used)} used, ${percent(run.rejected)} rejected`

    if (flags.all) console.error(line)
    expectTarget(run.used >= TARGET, line)
    runs.push(run)
  }
  return runs
}

console.log('| Group | Runs | Below 90% | Used | Median used | Rejected | Median rejected |\n|-|-|-|-|-|-|-|')
let total = 0

for (const [group, scenarios] of Object.entries(GROUPS)) {
  const runs: Shares[] = []

  for (const scenario of scenarios) {
    const name = `${group}: ${describeScenario(scenario)}`
    if (new RegExp(flags.only).test(name)) runs.push(...(await runScenario(name, scenario)))
  }
  if (runs.length === 0) continue

  const used = runs.map((run) => run.used)
  const rejected = runs.map((run) => run.rejected)
  const misses = used.filter((share) => share < TARGET).length
  const cells = [group, runs.length, misses, range(used), median(used), range(rejected), median(rejected)]

  console.log(`| ${cells.join(' | ')} |`)
  total += runs.length
}

if (total === 0) throw new Error(`No scenario matches ${flags.only}.`)
