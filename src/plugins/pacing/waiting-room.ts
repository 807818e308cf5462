import TinyQueue from 'tinyqueue'
import type { PacedRequest } from '../../runtime/contracts/index.js'
import type { Ticket } from './record.js'

export interface Waiter {
  /** Decides between equal ranks. */
  arrival: number
  request: PacedRequest
  resolve(ticket: Ticket): void
  reject(reason: unknown): void
}

/** The requests of one process that wait for admission. */
export class WaitingRoom {
  readonly #queue = new TinyQueue<Waiter>([], (a, b) => a.request.rank - b.request.rank || a.arrival - b.arrival)
  /** One listener for each signal: adding a listener costs as much as the signal already has. */
  readonly #bySignal = new Map<AbortSignal, { waiters: Set<Waiter>; onAbort(): void }>()
  #arrivals = 0

  get isEmpty(): boolean {
    return this.#bySignal.size === 0
  }

  enter(request: PacedRequest): Promise<Ticket> {
    return new Promise((resolve, reject) => {
      const waiter = { request, arrival: this.#arrivals++, resolve, reject }
      this.#waitersOn(request.signal).add(waiter)
      this.#queue.push(waiter)
    })
  }

  /** Takes the first in line out of the queue. Each must then be admitted or put back. */
  takeFirst(count: number): Waiter[] {
    const called: Waiter[] = []

    while (called.length < count) {
      const waiter = this.#queue.pop()
      if (!waiter) break
      if (this.#holds(waiter)) called.push(waiter)
    }
    return called
  }

  putBack(waiter: Waiter): void {
    this.#queue.push(waiter)
  }

  /** False when the request has stopped waiting. */
  admit(waiter: Waiter, ticket: Ticket): boolean {
    const { signal } = waiter.request
    const waiters = this.#bySignal.get(signal)?.waiters
    if (!waiters?.delete(waiter)) return false

    if (waiters.size === 0) this.#dismiss(signal, undefined)
    waiter.resolve(ticket)
    return true
  }

  rejectAll(reason: unknown): void {
    for (const signal of this.#bySignal.keys()) this.#dismiss(signal, reason)
  }

  #holds(waiter: Waiter): boolean {
    return this.#bySignal.get(waiter.request.signal)?.waiters.has(waiter) ?? false
  }

  #waitersOn(signal: AbortSignal): Set<Waiter> {
    let group = this.#bySignal.get(signal)

    if (!group) {
      group = { waiters: new Set(), onAbort: () => this.#dismiss(signal, signal.reason) }
      signal.addEventListener('abort', group.onAbort)
      this.#bySignal.set(signal, group)
    }
    return group.waiters
  }

  #dismiss(signal: AbortSignal, reason: unknown): void {
    const group = this.#bySignal.get(signal)
    if (!group) return

    this.#bySignal.delete(signal)
    signal.removeEventListener('abort', group.onAbort)
    for (const waiter of group.waiters) waiter.reject(reason)
  }
}
