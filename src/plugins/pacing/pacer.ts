import { randomUUID } from 'node:crypto'
import {
  type Metered,
  type PacedRequest,
  type Pacer,
  type PacerOptions,
  ProviderError,
} from '../../runtime/contracts/index.js'
import { type Admission, admit, HEARTBEAT_MS, type Round } from './admission.js'
import { backoffMs, hintMs } from './backoff.js'
import type { OutcomeReport, RequestOutcome } from './outcomes.js'
import type { Constraint, Limit, PacingRecord } from './record.js'
import { type Waiter, WaitingRoom } from './waiting-room.js'
import { DEFAULT_CONCURRENCY } from './window.js'

/** Runs rounds one at a time, and never before its caller has returned. */
export type RoundScheduler = (round: () => Promise<void>) => Promise<void>

/** A success or a new request starts no round of its own if one is due within this time. */
const PATIENCE_MS = 250
const SMALLEST_ROUND = 16
/** Less waiting than this is not worth telling the user about. */
const NOTABLE_WAIT_MS = 1000

/** One process's side of admission: it keeps the queue, and takes what has happened to the shared record in rounds. */
export class SharedPacer implements Pacer {
  readonly #name = randomUUID()
  readonly #room = new WaitingRoom()
  readonly #heldMs = new Map<Constraint, number>()
  readonly #heartbeat = setInterval(() => this.#inFlight > 0 && this.#askForRound(), HEARTBEAT_MS).unref()

  #reports: OutcomeReport[] = []
  #inFlight = 0
  #succeeded = 0
  #roundSize = SMALLEST_ROUND
  #roundIsComing = false
  #lastRound: Promise<void> = Promise.resolve()
  #alarm: { cancel: AbortController; isSoon: boolean; at: number } | undefined
  #held: { by: Constraint; since: number } | undefined
  #guessed: Limit | undefined
  #closed = false

  constructor(
    private readonly options: PacerOptions,
    private readonly schedule: RoundScheduler,
  ) {}

  async attempt<Result extends Metered>(request: PacedRequest, send: () => Promise<Result>): Promise<Result> {
    request.signal.throwIfAborted()
    if (this.#closed) throw new Error('The pacer is closed')

    const admitted = this.#room.enter(request)
    if (!this.#alarm?.isSoon) this.#askForRound()
    const ticket = await admitted

    let outcome: RequestOutcome = { kind: 'void' }
    try {
      request.signal.throwIfAborted()
      const result = await send()
      outcome = { kind: 'success', usage: result.usage, limits: result.limits }
      return result
    } catch (error) {
      outcome = outcomeOf(error, request)
      throw error
    } finally {
      this.#inFlight--
      this.#reports.push({ ticket, outcome })
      if (outcome.kind !== 'success' || !this.#alarm?.isSoon) this.#askForRound()
    }
  }

  backoffMs(failures: number, error: ProviderError): number {
    return backoffMs(failures, error, this.options.random)
  }

  successes(): number {
    return this.#succeeded + this.#reports.filter(({ outcome }) => outcome.kind === 'success').length
  }

  heldBackBy(): Limit | undefined {
    const [[constraint, ms] = [undefined, 0]] = [...this.#heldMs].sort(([, a], [, b]) => b - a)
    if (ms < NOTABLE_WAIT_MS) return undefined

    return constraint === 'guess' ? this.#guessed : constraint
  }

  heldUntil(): number | undefined {
    return this.#alarm?.at
  }

  async close(): Promise<void> {
    this.#room.rejectAll(new Error('The pacer is closed'))
    if (this.#alarm || this.#inFlight > 0) this.#askForRound()

    this.#closed = true
    clearInterval(this.#heartbeat)
    await this.#lastRound
  }

  #askForRound(): void {
    if (this.#roundIsComing || this.#closed) return

    this.#roundIsComing = true
    this.#lastRound = this.schedule(() => this.#round())
  }

  async #round(): Promise<void> {
    const { key, store, configured } = this.options
    const called = this.#room.takeFirst(this.#roundSize)
    const round: Round = {
      worker: this.#name,
      configured,
      inFlight: this.#closed ? 0 : this.#inFlight,
      reports: this.#reports,
      waiting: called.map(({ request: { inputTokens, outputTokens, cap } }) => ({ inputTokens, outputTokens, cap })),
    }

    this.#succeeded = this.successes()
    this.#reports = []
    this.#roundIsComing = false
    this.#alarm?.cancel.abort(null)
    this.#alarm = undefined

    try {
      const admission = await store.update<PacingRecord, Admission>(key, (record, now) => admit(record, now, round))
      this.#release(called, admission)
      this.#planNextRound(called, admission)
    } catch (error) {
      // Nothing is sent unpaced. Replies in flight still reach their callers.
      this.#room.rejectAll(error)
    }
  }

  #release(called: readonly Waiter[], { tickets, succeeded }: Admission): void {
    // A rejection that came during the round is not in the record yet.
    const isCoolingDown = this.#reports.some(({ outcome }) => outcome.kind === 'rejection')
    this.#succeeded = succeeded

    called.forEach((waiter, index) => {
      const ticket = tickets[index]
      if (ticket && !isCoolingDown && this.#room.admit(waiter, ticket)) {
        this.#inFlight++
        return
      }

      this.#room.putBack(waiter)
      if (ticket) this.#reports.push({ ticket, outcome: { kind: 'void' } })
    })
  }

  #planNextRound(called: readonly Waiter[], { tickets, waitMs, wantsRoom, heldBackBy, guessed }: Admission): void {
    const now = this.options.clock.now()

    if (this.#held) {
      const { by, since } = this.#held
      this.#heldMs.set(by, (this.#heldMs.get(by) ?? 0) + Math.max(0, now - since))
    }
    this.#guessed = guessed ?? this.#guessed
    this.#held = heldBackBy && { by: heldBackBy, since: now }
    this.#roundSize = Math.min(DEFAULT_CONCURRENCY, SMALLEST_ROUND + 2 * tickets.length)

    if (this.#reports.length > 0 || (tickets.length === called.length && !this.#room.isEmpty)) {
      this.#askForRound()
    } else if (waitMs !== undefined && !this.#closed) {
      this.#setAlarm(waitMs, waitMs <= PATIENCE_MS && !wantsRoom)
    }
  }

  #setAlarm(ms: number, isSoon: boolean): void {
    const alarm = { cancel: new AbortController(), isSoon, at: this.options.clock.now() + ms }
    const ring = (): void => {
      if (this.#alarm !== alarm) return

      this.#alarm = undefined
      this.#askForRound()
    }

    this.#alarm = alarm
    // It rejects when an earlier round has made it needless.
    this.options.clock.sleep(Math.ceil(ms), alarm.cancel.signal).then(ring, ring)
  }
}

function outcomeOf(error: unknown, { overtaken = 0 }: PacedRequest): RequestOutcome {
  if (!(error instanceof ProviderError) || !error.retryable) return { kind: 'void' }
  if (error.code !== 'PROVIDER_RATE_LIMITED') return { kind: 'failure' }

  return { kind: 'rejection', hintMs: hintMs(error), overtaken, limits: error.limits }
}
