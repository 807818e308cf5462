// The real pacer and the real retry loop, with everything around them in virtual time.
import { SharedPacer } from '../../../../src/plugins/pacing/pacer.js'
import type { PacerOptions, PacingStore } from '../../../../src/runtime/contracts/index.js'
import { retryingSender } from '../../../../src/runtime/translator/providers/sender.js'
import { seededRandom } from '../../../support/simulator.js'
import { type ProviderOptions, type Size, virtualProvider } from './provider.js'
import { VirtualTime } from './time.js'

const ROUND_MS = 4

export interface WorldOptions {
  provider?: Partial<ProviderOptions>
  configured?: PacerOptions['configured']
  /** The round trip to the store. */
  storeMs?: number
  seed?: number
}

/** Like a catalog's batches: mostly short, with a long tail. */
export function requestSizes(count: number, seed = 1): Size[] {
  const random = seededRandom(seed)

  return Array.from({ length: count }, () => {
    const outputTokens = Math.round(20 + 35 * -Math.log(1 - random()) * (random() < 0.05 ? 3 : 1))
    return { inputTokens: 120 + outputTokens, outputTokens }
  })
}

export function longestFirst(sizes: Size[]) {
  return sizes.toSorted((a, b) => b.outputTokens - a.outputTokens)
}

export function virtualWorld({ provider: limits = {}, configured = {}, storeMs = 0, seed = 1 }: WorldOptions = {}) {
  const time = new VirtualTime()
  const provider = virtualProvider(time, limits, seed)
  const records = new Map<string, unknown>()
  /** The store's clock is far from the workers'. */
  const database = { updates: 0, clockOffset: 1.8e12 }

  const store: PacingStore = {
    async update(key, change) {
      if (storeMs) await time.sleep(storeMs / 2)
      const { state, result } = change(records.get(key) as never, Math.floor(time.now()) + database.clockOffset)
      records.set(key, state)
      database.updates++
      if (storeMs) await time.sleep(storeMs / 2)
      return result
    },
  }

  /** One process. */
  function worker({ key = 'model', attempts = 8 } = {}) {
    const stop = new AbortController()
    let rounds = Promise.resolve()
    const options = { key, store, configured, clock: time, random: seededRandom(seed) }
    const pacer = new SharedPacer(options, (round) => {
      rounds = rounds.then(() => time.sleep(ROUND_MS)).then(round)
      return rounds
    })
    const sender = retryingSender(pacer, time, attempts, stop.signal)
    const send = (size: Size, rank = 0) => sender.send({ ...size, rank }, () => provider.call(size))

    return { ...sender, call: sender.send, stop, send, sendAll: (sizes: Size[]) => Promise.all(sizes.map(send)) }
  }

  /** Shares the requests out between processes, and runs them to the end. */
  async function job(sizes: Size[], processes = 1) {
    const workers = Array.from({ length: processes }, () => worker())
    const startedAt = time.now()
    const earlier = provider.arrivals.length

    const shares = workers.map(async (one, index) => {
      await one.sendAll(sizes.filter((_, position) => position % processes === index))
      await one.close()
    })
    await time.run(Promise.all(shares))

    return {
      seconds: (time.now() - startedAt) / 1000,
      rejected: 1 - sizes.length / (provider.arrivals.length - earlier),
      heldBackBy: workers[0]!.heldBackBy(),
    }
  }

  return { time, provider, database, store, worker, job }
}
