// The share of a limit that pacing holds in steady state, in virtual time. Exits 1 if any scenario misses the target.
//   npx tsx bench/pacing-sweep.ts [--only REGEX] [--seed 1] [--all]
import { parseArgs } from 'node:util'
import { describeScenario, type Scenario, steadyState } from '../test/plugins/pacing/virtual/sweep.js'

const TARGET = 0.9
const HINTS = ['seconds', 'exact', 'headers', 'none'] as const
const RPMS = [10, 30, 60, 200, 600, 1200, 3000, 10_000]
const TPMS = [5000, 30_000, 200_000, 1_000_000]

/** Why some scenarios miss the target. They still count as misses. */
const KNOWN_SHORTFALLS: [pattern: RegExp, reason: string][] = [
  [/^rejections count: rpm 10, .*hint none/, 'with no hint, each probe spends a tenth of the allowance'],
  [/^rejections count: rpm (10, meter bucket.*(seconds|exact)|60, .*none)/, 'probes spend a small allowance'],
  [/^other bursts: tpm 30000, burst 1, hint none/, 'a bucket of about two requests overflows in each pause'],
  [/^a distant .*: (rpm 60, .*seconds|tpm 30000, .*none)/, 'delays blur which limit a few requests have met'],
]

type Limits = Scenario['provider']

const withEachHint = (limits: Limits[], rest: Omit<Scenario, 'provider'> = {}): Scenario[] =>
  limits.flatMap((provider) => HINTS.map((hint) => ({ provider: { ...provider, hint }, ...rest })))

const rates: Limits[] = [...RPMS.map((rpm) => ({ rpm })), ...TPMS.map((tpm) => ({ tpm }))]
const someRates: Limits[] = [{ rpm: 10 }, { rpm: 60 }, { rpm: 600 }, { rpm: 3000 }, { tpm: 30_000 }, { tpm: 200_000 }]
const changes: [Limits, Limits][] = [
  [{ rpm: 600 }, { rpm: 60 }],
  [{ rpm: 600 }, { rpm: 400 }],
  [{ rpm: 600 }, { rpm: 900 }],
  [{ rpm: 60 }, { rpm: 1200 }],
  [{ rpm: 3000 }, { rpm: 300 }],
  [{ tpm: 200_000 }, { tpm: 50_000 }],
  [{ tpm: 50_000 }, { tpm: 200_000 }],
  [{ slots: 16 }, { slots: 4 }],
  [{ slots: 4 }, { slots: 16 }],
  [{ rpm: 600 }, { tpm: 50_000 }],
]

const GROUPS: Record<string, Scenario[]> = {
  'request limits': withEachHint(RPMS.map((rpm) => ({ rpm }))),
  'token limits': withEachHint(TPMS.map((tpm) => ({ tpm }))),
  'concurrency caps': withEachHint([1, 2, 4, 8, 32, 100].map((slots) => ({ slots }))),
  'two limits': withEachHint([
    { rpm: 600, tpm: 100_000 },
    { rpm: 600, tpm: 200_000 },
    { rpm: 600, slots: 6 },
    { rpm: 300, slots: 16 },
  ]),
  'other bursts': withEachHint([1, 10, 60].flatMap((burst) => someRates.map((rate) => ({ ...rate, burst })))),
  'fixed windows': withEachHint(rates.map((rate) => ({ ...rate, meter: 'fixed' }))),
  'sliding windows': withEachHint(rates.map((rate) => ({ ...rate, meter: 'sliding' }))),
  'rejections count': withEachHint(
    (['bucket', 'fixed', 'sliding'] as const).flatMap((meter) =>
      [10, 60, 600, 3000].map((rpm) => ({ rpm, meter, countsRejected: true })),
    ),
  ),
  'limits that change': changes.flatMap(([limits, change]) => withEachHint([limits], { change })),
  'eight processes': withEachHint([...someRates, { slots: 8 }], { processes: 8 }),
  'a distant store and provider': withEachHint(
    [...someRates, { slots: 32, firstTokenMs: 3000 }].map((rate) => ({ ...rate, networkMs: 60 })),
    { processes: 4, storeMs: 20 },
  ),
  'configured limits': [
    ...RPMS.map((rpm) => ({ provider: { rpm }, configured: { rpm } })),
    ...TPMS.map((tpm) => ({ provider: { tpm, tokenFactor: 1.4 }, configured: { tpm } })),
    // The cure for the worst of the known shortfalls.
    ...(['bucket', 'sliding'] as const).flatMap((meter) =>
      [10, 60].map(
        (rpm): Scenario => ({ provider: { rpm, meter, countsRejected: true, hint: 'none' }, configured: { rpm } }),
      ),
    ),
  ],
}

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    seed: { type: 'string', default: '1' },
    all: { type: 'boolean', default: false },
  },
})
const percent = (share: number) => `${(100 * share).toFixed(1)}%`
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]!

console.log('| Group | Scenarios | Least used | Median used | Median rejected | Most rejected |\n|-|-|-|-|-|-|')

for (const [group, scenarios] of Object.entries(GROUPS)) {
  const used: number[] = []
  const rejected: number[] = []

  for (const scenario of scenarios) {
    const name = `${group}: ${describeScenario(scenario)}`
    if (!new RegExp(flags.only).test(name)) continue

    const result = await steadyState({ ...scenario, seed: Number(flags.seed) }).catch((error) => ({
      used: 0,
      rejected: 1,
      heldBackBy: `gave up: ${error.message}`,
    }))
    used.push(result.used)
    rejected.push(result.rejected)

    const [, reason] = KNOWN_SHORTFALLS.find(([pattern]) => pattern.test(name)) ?? []
    if (result.used < TARGET) process.exitCode = 1
    if (result.used < TARGET || flags.all) {
      const shares = `${percent(result.used)} used, ${percent(result.rejected)} rejected`
      console.error(`${name}: ${shares}, ${result.heldBackBy}${reason ? ` (cause: ${reason})` : ''}`)
    }
  }

  if (used.length === 0) continue
  const shares = [Math.min(...used), median(used), median(rejected), Math.max(...rejected)]
  console.log(`| ${[group, used.length, ...shares.map(percent)].join(' | ')} |`)
}
