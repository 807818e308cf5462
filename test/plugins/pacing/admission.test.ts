import { getEventListeners } from 'node:events'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { admit, type Round } from '../../../src/plugins/pacing/admission.js'
import { createPacer } from '../../../src/plugins/pacing/plugin.js'
import { WaitingRoom } from '../../../src/plugins/pacing/waiting-room.js'
import { type PacerOptions, ProviderError } from '../../../src/runtime/contracts/index.js'
import { systemClock } from '../../../src/runtime/core/system-clock.js'
import { Project } from '../../support/project.js'
import { requestSizes, virtualWorld } from './virtual/world.js'

const SIZE = { inputTokens: 100, outputTokens: 10 }
const HOUR = 3_600_000

function round(given: Partial<Round> = {}): Round {
  return { worker: 'a', configured: {}, inFlight: 0, reports: [], waiting: [SIZE], ...given }
}

describe('a round', () => {
  it('changes nothing that it is given, and keeps a record that survives JSON', () => {
    const { state, result } = admit(undefined, 0, round())
    const before = structuredClone(state)
    const reports = [{ ticket: result.tickets[0]!, outcome: { kind: 'rejection', hintMs: 500, overtaken: 0 } } as const]
    const next = admit(state, 10, round({ reports }))

    expect(state).toEqual(before)
    expect(JSON.parse(JSON.stringify(next.state))).toEqual(next.state)
    expect(next.result).toMatchObject({ tickets: [], waitMs: 500 })
  })

  it('frees the slots of a dead worker within seconds', () => {
    const configured = { concurrency: 1 }
    const { state } = admit(undefined, 0, round({ worker: 'dead', configured }))

    expect(admit(state, 1000, round({ configured })).result.tickets).toHaveLength(0)
    expect(admit(state, 3100, round({ configured })).result.tickets).toHaveLength(1)
  })

  it('lets a rerun start at once beside the remains of a killed run', () => {
    const { state } = admit(undefined, 0, round({ worker: 'dead', inFlight: 256 }))

    expect(admit(state, 600, round()).result.tickets).toHaveLength(1)
  })

  it('goes on from a guess that the first release stored', () => {
    const load = { size: 5, waves: 2, changes: 2 }
    const rate = { kind: 'rate', of: 'requests', perMs: 0.01, nextAt: 0, roomUntil: 0, fit: { spans: 0 } }
    const former = { ...rate, burst: { accepted: { requests: 9, size: 900 }, ms: 50 }, misfires: 1, crowd: load }
    const stored = { ...admit(undefined, 0, round()).state, version: 6, guess: { kind: 'cap', inFlight: 5, former } }

    const { state, result } = admit(stored as never, HOUR, round({ worker: 'b', waiting: Array(9).fill(SIZE) }))

    expect(result.tickets).toHaveLength(5)
    expect(state.guess).toMatchObject({ of: 'requests', perMs: 0.01, burst: { requests: 9 } })
  })

  it('starts afresh from a record of another version', () => {
    expect(admit({ version: -1 } as never, 0, round()).result.tickets).toHaveLength(1)
  })
})

describe('workers that share a record', () => {
  it.each([{ rpm: 600 }, { concurrency: 1 }])('take turns under %j', async (configured) => {
    const { time, worker } = virtualWorld({ configured })
    const long = worker().sendAll(requestSizes(300))
    const short = time.sleep(1000).then(() => worker().sendAll(requestSizes(10)))
    const [shortAt] = await time.run(Promise.all([short.then(() => time.now()), long]))

    expect(shortAt).toBeLessThan(time.now() / 4)
  })

  it('do not slow another credential or model', async () => {
    const { time, worker } = virtualWorld()
    const blocked = worker({ attempts: 1 }).call({ ...SIZE, rank: 0 }, async () => {
      throw new ProviderError('PROVIDER_RATE_LIMITED', 'Slow down', { waitMs: 60_000 })
    })
    await expect(time.run(blocked)).rejects.toThrow('Slow down')

    await time.run(worker({ key: 'another' }).send(SIZE))
    expect(time.now()).toBeLessThan(1000)
    await time.run(worker().send(SIZE))
    expect(time.now()).toBeGreaterThan(60_000)
  })

  it.each([-HOUR, HOUR])('carry on when the clock of the store jumps by %d ms', async (jump) => {
    const { time, database, job } = virtualWorld({ provider: { rpm: 600 } })
    void time.sleep(15_000).then(() => {
      database.clockOffset += jump
    })
    const { seconds, rejected } = await job(requestSizes(470), 2)

    expect(seconds).toBeLessThan(52)
    expect(rejected).toBeLessThan(0.1)
  })
})

describe('on SQLite and bottleneck', () => {
  async function realPacer(given: Partial<PacerOptions> = {}) {
    const { pacing } = await new Project().workspace().stores()
    const counted = { updates: 0 }
    const store: PacerOptions['store'] = {
      update(key, change) {
        counted.updates++
        return pacing.update(key, change)
      },
    }
    const pacer = createPacer({ key: 'k', store, configured: {}, clock: systemClock, random: Math.random, ...given })
    const stop = new AbortController()
    onTestFinished(() => pacer.close())

    const attempt = (rank: number, send = async () => ({})) =>
      pacer.attempt({ ...SIZE, rank, signal: stop.signal }, send)
    return { attempt, counted, stop }
  }

  it('admits twenty thousand requests in rank order, with few transactions and one listener', async () => {
    const { attempt, counted, stop } = await realPacer()
    const ranks = Array.from({ length: 20_000 }, (_, index) => (index * 7919) % 20_000)
    const sent: number[] = []
    const attempts = ranks.map((rank) => attempt(rank, async () => ({ order: sent.push(rank) })))

    expect(getEventListeners(stop.signal, 'abort')).toHaveLength(1)
    await Promise.all(attempts)
    expect(sent).toEqual(ranks.toSorted((a, b) => a - b))
    expect(counted.updates).toBeLessThan(200)
    expect(getEventListeners(stop.signal, 'abort')).toHaveLength(0)
  })

  it('stops waiting when the signal is aborted', async () => {
    const { attempt, stop } = await realPacer({ configured: { rpm: 1 } })
    await attempt(0)
    const waiting = attempt(1)
    stop.abort(new Error('Interrupted'))

    await expect(waiting).rejects.toThrow('Interrupted')
  })

  it('sends nothing when the store fails', async () => {
    const { attempt } = await realPacer({ store: { update: () => Promise.reject(new Error('Disk full')) } })

    await expect(attempt(0, () => expect.unreachable())).rejects.toThrow('Disk full')
  })
})

it('queues by rank, then by arrival', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(20)), (ranks) => {
      const { signal } = new AbortController()
      const requests = ranks.map((rank, arrival) => ({ rank, inputTokens: arrival, outputTokens: 0, signal }))
      const room = new WaitingRoom()
      for (const request of requests) room.enter(request)

      expect(room.takeFirst(100).map(({ request }) => request)).toEqual(requests.toSorted((a, b) => a.rank - b.rank))
    }),
  )
})
