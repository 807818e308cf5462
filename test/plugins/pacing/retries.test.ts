import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { backoffMs } from '../../../src/plugins/pacing/backoff.js'
import { ProviderError } from '../../../src/runtime/contracts/index.js'
import { requestSizes, virtualWorld } from './virtual/world.js'

const REQUEST = { inputTokens: 100, outputTokens: 10, rank: 0 }
const throttled = (waitMs?: number) => new ProviderError('PROVIDER_RATE_LIMITED', 'Slow down', { waitMs })
const unavailable = (waitMs?: number) => new ProviderError('PROVIDER_UNAVAILABLE', 'Overloaded', { waitMs })

describe('backoff', () => {
  it('doubles up to thirty seconds, plus jitter', () => {
    const seconds = [1, 2, 3, 4, 5, 6, 7].map((failures) => backoffMs(failures, unavailable(), () => 0) / 1000)

    expect(seconds).toEqual([1, 2, 4, 8, 16, 30, 30])
    expect(backoffMs(7, unavailable(), () => 0.5)).toBe(33_750)
  })

  it.each([
    [100, 4000],
    [45_000, 45_000],
    [3_600_000, 300_000],
    [Number.NaN, 4000],
  ])('turns a hint of %d ms into %d ms', (hint, expected) => {
    expect(backoffMs(3, throttled(hint), () => 0)).toBe(expected)
  })
})

describe('retries', () => {
  it('pauses all workers together, and fails none', async () => {
    const { time, worker } = virtualWorld()
    const sentAt: number[] = []
    const call = async () => {
      sentAt.push(time.now())
      await time.sleep(20)
      if (time.now() < 2000) throw throttled(2000)
      return {}
    }
    const workers = [worker(), worker(), worker(), worker()]
    await time.run(Promise.all(workers.flatMap((one) => requestSizes(50).map(() => one.call(REQUEST, call)))))

    expect(sentAt.filter((at) => at > 50 && at < 2000)).toEqual([])
    expect(time.now()).toBeLessThan(4000)
  })

  it('does not count throttling against a request while others succeed', async () => {
    const { time, worker } = virtualWorld({ configured: { rpm: 60 } })
    const sender = worker()
    let tries = 0
    const unlucky = sender.call(REQUEST, async () => {
      if (++tries <= 20) throw throttled()
      return {}
    })
    await time.run(Promise.all([unlucky, sender.sendAll(requestSizes(100))]))

    expect(tries).toBe(21)
  })

  it('gives up a request that keeps failing, although others succeed', async () => {
    const { time, worker } = virtualWorld({ configured: { rpm: 60 } })
    const sender = worker()
    let tries = 0
    const poisoned = sender.call(REQUEST, async () => {
      tries++
      throw unavailable()
    })
    const [, others] = await time.run(Promise.allSettled([poisoned, sender.sendAll(requestSizes(500))]))

    expect(tries).toBe(8)
    expect(others).toMatchObject({ status: 'rejected', reason: { code: 'PROVIDER_UNAVAILABLE' } })
  })

  it.each([
    ['429 with a hint', () => throttled(1000)],
    ['a bare 429', () => throttled()],
    ['503', () => unavailable()],
  ])('ends an outage of %s in about two minutes, without trying every request', async (_, error) => {
    const { time, worker } = virtualWorld()
    const sender = worker()
    let calls = 0
    const call = async () => {
      calls++
      await time.sleep(20)
      throw error()
    }
    const requests = Array.from({ length: 5000 }, (_, rank) => sender.call({ ...REQUEST, rank }, call))
    const results = await time.run(Promise.allSettled(requests))

    expect(results.every(({ status }) => status === 'rejected')).toBe(true)
    expect(time.now()).toBeGreaterThan(60_000)
    expect(time.now()).toBeLessThan(150_000)
    expect(calls).toBeLessThan(500)
  })

  it('stops at once for a failure that is not retryable', async () => {
    const { time, worker } = virtualWorld({ configured: { concurrency: 1 } })
    const sender = worker()
    let calls = 0
    const call = async () => {
      calls++
      throw new ProviderError('PROVIDER_QUOTA', 'No credit')
    }
    const results = await time.run(Promise.allSettled([sender.call(REQUEST, call), sender.call(REQUEST, call)]))

    expect(results).toMatchObject(Array(2).fill({ reason: { code: 'PROVIDER_QUOTA' } }))
    expect(calls).toBe(1)
  })

  it('sends fewer at once to a server that queues requests until their deadline', async () => {
    const { time, worker } = virtualWorld()
    const sender = worker()
    let freeAt = 0
    let deadlines = 0
    const call = async () => {
      const doneAt = Math.max(freeAt, time.now()) + 5000
      if (doneAt - time.now() > 120_000) {
        deadlines++
        await time.sleep(120_000)
        throw unavailable()
      }
      freeAt = doneAt
      await time.sleep(doneAt - time.now())
      return {}
    }
    await time.run(Promise.all(requestSizes(400).map((_, rank) => sender.call({ ...REQUEST, rank }, call))))

    expect(deadlines).toBeLessThan(300)
    expect(time.now()).toBeLessThan(1.1 * 400 * 5000)
  })

  it('finishes every request under any mix of limits and stray faults', async () => {
    const provider = fc.record({
      rpm: fc.constantFrom(0, 20, 600),
      tpm: fc.constantFrom(0, 10_000, 200_000),
      slots: fc.constantFrom(0, 1, 8),
      meter: fc.constantFrom('bucket', 'fixed', 'sliding'),
      hint: fc.constantFrom('seconds', 'exact', 'headers', 'none'),
      strayRejections: fc.constantFrom(0, 0.05),
      errors: fc.constantFrom(0, 0.05),
    })

    await fc.assert(
      fc.asyncProperty(provider, fc.integer({ min: 1, max: 4 }), fc.nat(1000), async (provider, processes, seed) => {
        const world = virtualWorld({ provider, seed, storeMs: seed % 2 ? 10 : 0 })

        expect((await world.job(requestSizes(60, seed), processes)).seconds).toBeLessThan(600)
      }),
    )
  })
})
