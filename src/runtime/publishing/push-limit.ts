// GitHub asks for at most six pushes a minute to a repository. A push counts for a minute from its end.
import { randomUUID } from 'node:crypto'
import type { Clock } from '../contracts/index.js'
import { thisProcess } from '../core/process/owner.js'
import type { Fence, LeaseStore } from '../core/store/stores.js'

/** Waits until a push is allowed, and returns what to call when that push has ended. */
export type PushLimit = (signal: AbortSignal) => Promise<() => Promise<void>>

const PUSHES_A_MINUTE = 6
const MINUTE_MS = 60_000
const POLL_MS = 500

/** For a run that makes one push at a time. */
export function ownPushLimit(clock: Clock): PushLimit {
  const endedAt: number[] = []

  return async (signal) => {
    const oldest = endedAt.at(-PUSHES_A_MINUTE)
    const waitMs = oldest === undefined ? 0 : oldest + MINUTE_MS - clock.now()
    if (waitMs > 0) await clock.sleep(Math.min(waitMs, MINUTE_MS), signal)

    return async () => void endedAt.push(clock.now())
  }
}

export async function sharedPushesLeft(leases: LeaseStore, runId: string): Promise<number> {
  const records = await Promise.all(leaseNames(runId).map((name) => leases.read(name)))
  return records.filter((record) => !record || record.expired).length
}

function leaseNames(runId: string): string[] {
  return Array.from({ length: PUSHES_A_MINUTE }, (_, index) => `push ${runId} ${index}`)
}

/** For the parts of a distributed run. Each push takes one of six leases, and leaves it to lapse. */
export function sharedPushLimit(leases: LeaseStore, runId: string, clock: Clock): PushLimit {
  async function takeLapsedLease(): Promise<Fence | undefined> {
    for (const name of leaseNames(runId)) {
      const fence = { name, token: randomUUID() }
      const current = await leases.read(fence.name)
      if (current && !current.expired) continue
      if (await leases.swap(fence, current?.token, thisProcess(), MINUTE_MS)) return fence
    }
    return undefined
  }

  return async (signal) => {
    for (;;) {
      const fence = await takeLapsedLease()
      // The push has been made by then, and a database that is away must not turn it into a failure.
      if (fence) return async () => void (await leases.renew(fence, MINUTE_MS).catch(() => {}))

      await clock.sleep(POLL_MS, signal)
    }
  }
}
