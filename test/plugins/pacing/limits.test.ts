import { describe, expect, it } from 'vitest'
import { describeScenario, type Scenario, steadyState } from './virtual/sweep.js'
import { longestFirst, requestSizes, virtualWorld } from './virtual/world.js'

const MINUTE = 60_000
const REQUESTS = 470
const job = longestFirst(requestSizes(REQUESTS))

describe('a short job', () => {
  it('takes no longer than its longest request when there is no limit', async () => {
    const { job: run, provider } = virtualWorld()
    const { seconds, heldBackBy } = await run(job)

    expect(seconds * 1000).toBeLessThan(1.05 * Math.max(...provider.arrivals.map(({ busyMs }) => busyMs)))
    expect(heldBackBy).toBeUndefined()
  })

  it.each([1, 4, 8].flatMap((processes) => (['seconds', 'none'] as const).map((hint) => ({ processes, hint }))))(
    'finds a request limit with $processes processes and hint $hint',
    async ({ processes, hint }) => {
      const { seconds, rejected } = await virtualWorld({ provider: { rpm: 600, hint } }).job(job, processes)

      expect(REQUESTS / seconds).toBeGreaterThan(0.9 * 10)
      expect(rejected).toBeLessThan(0.12)
    },
  )

  it.each([
    [{ rpm: 600 }, 'requests'],
    [{ tpm: 60_000 }, 'tokens'],
    [{ slots: 8 }, 'concurrency'],
  ])('tells that %j held it back', async (provider, limit) => {
    expect((await virtualWorld({ provider }).job(job)).heldBackBy).toBe(limit)
  })

  it.each([
    [60_000, 20],
    [200_000, 60],
    [200_000, 150],
  ])('does not blame requests for a limit of %i tokens in a job of %i', async (tpm, count) => {
    const { heldBackBy } = await virtualWorld({ provider: { tpm } }).job(longestFirst(requestSizes(count)))

    expect(heldBackBy).not.toBe('requests')
  })

  it('does not blame a configured request limit for the pauses that a token limit causes', async () => {
    const world = virtualWorld({ provider: { tpm: 60_000 }, configured: { rpm: 6000 } })

    expect((await world.job(longestFirst(requestSizes(40)))).heldBackBy).not.toBe('requests')
  })

  it.each([true, false])('keeps to a token limit that counts the cap, with the input: %s', async (addsToInput) => {
    const tpm = 200_000
    const { job: run, provider } = virtualWorld({ provider: { tpm }, configured: { tpm } })
    const { seconds, rejected } = await run(
      job.map((size) => ({ ...size, cap: { tokens: 3 * size.outputTokens + 256, addsToInput } })),
    )
    const tokens = provider.arrivals.reduce((total, arrival) => total + arrival.tokens, 0)

    expect(rejected).toBe(0)
    expect((60 * tokens) / seconds).toBeGreaterThan(0.9 * tpm)
  })

  it('is rejected no more once headers have stated the limit', async () => {
    const { job: run, provider } = virtualWorld({ provider: { rpm: 600, hint: 'headers' } })
    const { seconds } = await run(job, 4)
    const rejected = provider.arrivals.filter(({ accepted }) => !accepted)

    expect(rejected.at(-1)!.at - rejected[0]!.at).toBeLessThan(50)
    expect(REQUESTS / seconds).toBeGreaterThan(0.95 * 10)
  })

  it('spends the allowance that headers say remains', async () => {
    const { seconds, rejected } = await virtualWorld({ provider: { rpm: 600, burst: 60, hint: 'headers' } }).job(job)

    expect(seconds).toBeLessThan(10)
    expect(rejected).toBe(0)
  })

  it.each([{ rpm: 600 }, { tpm: 200_000 }])('is never rejected with %j configured', async (limit) => {
    const world = virtualWorld({ provider: { ...limit, tokenFactor: 1.1 }, configured: limit })

    expect((await world.job(job, 4)).rejected).toBe(0)
  })

  it('shares a configured concurrency between processes', async () => {
    const world = virtualWorld({ provider: { slots: 3 }, configured: { concurrency: 3 } })

    expect(await world.job(requestSizes(60), 4)).toMatchObject({ rejected: 0, heldBackBy: 'concurrency' })
  })

  it('starts from what the last run learned', async () => {
    const { job: run, time } = virtualWorld({ provider: { rpm: 600 } })
    const first = await run(job)
    await time.run(time.sleep(60 * MINUTE))
    const second = await run(job)

    expect(second.rejected).toBeLessThan(first.rejected / 2)
    expect(REQUESTS / second.seconds).toBeGreaterThan(0.9 * 10)
  })

  it('takes again the burst that the provider once took', async () => {
    const { job: run, time } = virtualWorld({ provider: { rpm: 60, burst: 60 } })
    await run(requestSizes(200))
    await time.run(time.sleep(10 * MINUTE))

    expect((await run(requestSizes(30))).seconds).toBeLessThan(10)
  })

  it('does not let small requests starve one that is larger than the burst', async () => {
    const { time, provider, worker } = virtualWorld({ provider: { tpm: 200_000, hint: 'none' } })
    const [busy, other] = [worker(), worker()]
    const large = time.sleep(20_000).then(() => other.send({ inputTokens: 9000, outputTokens: 100 }))
    await time.run(Promise.all([busy.sendAll(requestSizes(2000)), large]))

    expect(provider.arrivals.find(({ tokens, accepted }) => tokens > 9000 && accepted)!.at).toBeLessThan(MINUTE)
  })

  it('narrows the spacing only after a minute with no rejection', async () => {
    const { time, provider, job: run } = virtualWorld({ provider: { rpm: 600 } })
    void time.sleep(30_000).then(() => Object.assign(provider.options, { rpm: 0 }))
    await run(Array(3000).fill({ inputTokens: 100, outputTokens: 10 }))

    const lastRejection = provider.arrivals.findLast(({ accepted }) => !accepted)!.at
    const sentIn = (from: number) =>
      provider.arrivals.filter(({ at }) => at >= lastRejection + from && at < lastRejection + from + 10_000).length
    expect(sentIn(49_000)).toBeLessThanOrEqual(sentIn(10_000) + 1)
    expect(sentIn(70_000)).toBeGreaterThan(2 * sentIn(10_000))
  })
})

// bench/pacing-sweep.ts is the full version.
const SWEEP: Scenario[] = [
  { provider: { rpm: 10 } },
  { provider: { rpm: 30, hint: 'none' } },
  { provider: { rpm: 200, hint: 'exact' } },
  { provider: { rpm: 200, hint: 'headers' } },
  { provider: { rpm: 1200 } },
  { provider: { tpm: 5000 } },
  { provider: { tpm: 60_000, hint: 'none' } },
  { provider: { slots: 1 } },
  { provider: { slots: 4, hint: 'none' } },
  { provider: { rpm: 200, meter: 'fixed' } },
  { provider: { rpm: 200, meter: 'fixed', hint: 'headers' } },
  { provider: { rpm: 200, meter: 'sliding', hint: 'none' } },
  { provider: { rpm: 200, countsRejected: true } },
  { provider: { rpm: 10, countsRejected: true } },
  { provider: { rpm: 10, countsRejected: true, hint: 'none' } },
  { provider: { rpm: 60, countsRejected: true, hint: 'none' } },
  { provider: { rpm: 60, countsRejected: true, hint: 'none', meter: 'sliding' } },
  { provider: { rpm: 300 }, change: { rpm: 30 } },
  { provider: { rpm: 30 }, change: { rpm: 300 } },
  { provider: { rpm: 60 }, processes: 8 },
  { provider: { rpm: 200, networkMs: 60 }, processes: 4, storeMs: 20 },
]

describe('in steady state', () => {
  it.each(SWEEP.map((scenario) => [describeScenario(scenario), scenario] as const))(
    'holds nine tenths of the limit: %s',
    async (_, scenario) => {
      const { used, updatesPerRequest } = await steadyState(scenario)

      expect(used).toBeGreaterThanOrEqual(0.9)
      if (!scenario.processes) expect(updatesPerRequest).toBeLessThan(3.5)
    },
  )
})
