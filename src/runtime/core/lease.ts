import { randomUUID } from 'node:crypto'
import { DragomanError } from '../contracts/index.js'
import { livenessOf, thisProcess } from './process/owner.js'
import type { Fence, LeaseRecord, LeaseStore } from './store/stores.js'
import { type WaitOptions, waitFor } from './wait.js'

const LIFETIME_MS = 30_000
const RENEW_EVERY_MS = 5000

export function leaseLost(): DragomanError {
  return new DragomanError('LEASE_LOST', 'Another process has taken over this work.', {
    hint: 'Nothing is lost. This happens when a process is frozen or cut off for half a minute.',
  })
}

/** The right to do one piece of work. It renews itself until it is released. */
export class Lease implements Fence {
  readonly name: string
  readonly token: string
  readonly #store: LeaseStore
  readonly #lost = new AbortController()
  readonly #timer: NodeJS.Timeout
  #renewedAt = Date.now()

  constructor(store: LeaseStore, { name, token }: Fence) {
    this.name = name
    this.token = token
    this.#store = store
    // A renewal that fails is tried again; the fence guards the writes meanwhile.
    this.#timer = setInterval(() => this.confirm().catch(() => {}), RENEW_EVERY_MS).unref()
  }

  /** Aborted once the lease is known to be lost. */
  get signal(): AbortSignal {
    return this.#lost.signal
  }

  /** Throws unless the lease has time left. Call it before a write that no transaction covers, such as a file or a push. */
  async confirm(): Promise<void> {
    // A renewal waits for the disk, and one that is fresh leaves plenty of time.
    const isFresh = Math.abs(Date.now() - this.#renewedAt) < RENEW_EVERY_MS / 2
    const record = isFresh ? await this.#store.read(this.name) : undefined
    if (record?.token === this.token && !record.expired) return

    const askedAt = Date.now()
    if (await this.#store.renew(this, LIFETIME_MS)) {
      this.#renewedAt = askedAt
      return
    }

    clearInterval(this.#timer)
    this.#lost.abort(leaseLost())
    this.signal.throwIfAborted()
  }

  async release(): Promise<void> {
    clearInterval(this.#timer)
    // A lease that cannot be released lapses, and the error in hand matters more.
    await this.#store.release(this).catch(() => {})
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.release()
  }
}

/** Takes leases by name. Hold one with `await using`, which releases it however the work ends. */
export class Leases {
  constructor(private readonly open: () => LeaseStore | Promise<LeaseStore>) {}

  async isHeld(name: string): Promise<boolean> {
    return isLive(await (await this.open()).read(name))
  }

  /** Undefined when a live owner has it. */
  async tryAcquire(name: string): Promise<Lease | undefined> {
    const store = await this.open()
    const current = await store.read(name)
    if (isLive(current)) return undefined

    const fence = { name, token: randomUUID() }
    return (await store.swap(fence, current?.token, thisProcess(), LIFETIME_MS)) ? new Lease(store, fence) : undefined
  }

  acquire(name: string, options: WaitOptions): Promise<Lease> {
    return waitFor(() => this.tryAcquire(name), options)
  }
}

/** A dead owner on this machine is noticed at once; any other keeps its lease until it lapses. */
function isLive(record: LeaseRecord | undefined): boolean {
  return record !== undefined && !record.expired && livenessOf(record.owner) !== 'dead'
}
