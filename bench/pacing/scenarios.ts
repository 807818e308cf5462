import type { Scenario } from '../../test/plugins/pacing/virtual/sweep.js'

const HINTS = ['seconds', 'exact', 'headers', 'none'] as const
const RPMS = [10, 30, 60, 200, 600, 1200, 3000, 10_000]
const TPMS = [5000, 30_000, 200_000, 1_000_000]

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

export const GROUPS: Record<string, Scenario[]> = {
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
    ...(['bucket', 'sliding'] as const).flatMap((meter) =>
      [10, 60].map(
        (rpm): Scenario => ({ provider: { rpm, meter, countsRejected: true, hint: 'none' }, configured: { rpm } }),
      ),
    ),
  ],
}
