// Sends the reviewer's decisions in the background, so that the keyboard never waits for the service.
import type { Problem } from '../../../runtime/contracts/index.js'
import type { ReviewResult } from '../../../runtime/runs/review/schemas.js'
import { readDraft, writeDraft } from '../../parts/index.js'
import { call, isConnectionProblem, problemOf } from '../../service/api.js'
import { pause } from '../../service/connection.js'
import { Signal } from '../../service/signal.js'
import { idOf, placeOf, type UnitPlace, type UnitView } from '../units.js'

export interface ReviewAction {
  kind: 'approve' | 'unapprove' | 'edit' | 'restore' | 'redo'
  /** As the reviewer saw it. */
  unit: UnitView
  /** The forms of an edit, or the note of a redo. */
  texts?: string[]
}

export interface ActionOutcome {
  /** As it now is, if the service said so. */
  unit?: UnitView
  refusal?: Problem
}

const RETRY_MS = 1000
const LARGEST_BATCH = 100

export class Outbox {
  /** In the order of the keys that were pressed, with those that are being sent. */
  readonly pending: Signal<readonly ReviewAction[]>
  /** Whether the service is away, so that the actions wait for it. */
  readonly isWaiting = new Signal(false)
  /** What the last answer said besides its refusals, such as a failed push. */
  readonly problems = new Signal<Problem[]>([])

  readonly #storageName: string
  readonly #publish: boolean
  readonly #settle: (action: ReviewAction, outcome: ActionOutcome) => void
  readonly #sending = new Map<ReviewAction, AbortController>()

  constructor(storageName: string, publish: boolean, settle: (action: ReviewAction, outcome: ActionOutcome) => void) {
    this.#storageName = `${storageName} outbox`
    this.#publish = publish
    this.#settle = settle
    this.pending = new Signal<readonly ReviewAction[]>(readDraft(this.#storageName) ?? [])
    this.#sendNext()
  }

  add(action: ReviewAction): void {
    this.pending.value = [...this.pending.value, action]
    this.#sendNext()
  }

  /** The service goes on with one that it has got, and writes its text only if nobody has decided otherwise. */
  stopWaitingForRedo(place: UnitPlace): void {
    const redos = this.pending.value.filter(({ kind, unit }) => kind === 'redo' && idOf(unit) === idOf(place))
    if (redos.length === 0) return

    for (const redo of redos) this.#sending.get(redo)?.abort()
    this.pending.value = this.pending.value.filter((action) => !redos.includes(action))
    if (this.pending.value.length === 0) this.isWaiting.value = false
    this.#sendNext()
  }

  /** A redo waits for a model, so the other actions pass it. Those on one unit keep their order. */
  #sendNext(): void {
    const { value: pending } = this.pending
    const firstByUnit = new Map(pending.toReversed().map((action) => [idOf(action.unit), action]))
    const ready = pending.filter((action) => firstByUnit.get(idOf(action.unit)) === action)

    for (const isRedo of [false, true]) {
      const lane = ready.filter(({ kind }) => (kind === 'redo') === isRedo)
      const [first] = lane
      if (!first || lane.some((action) => this.#sending.has(action))) continue

      const others = isRedo ? [] : lane.slice(1, LARGEST_BATCH).filter(({ kind }) => kind === first.kind)
      void this.#send([first, ...others])
    }
    this.#store()
  }

  /** After a reload it is harmless to send an action again, except a redo, which would be paid for twice. */
  #store(): void {
    const toSend = this.pending.value.filter((action) => action.kind !== 'redo' || !this.#sending.has(action))
    writeDraft(this.#storageName, toSend.length > 0 ? toSend : undefined)
  }

  async #send(batch: [ReviewAction, ...ReviewAction[]]): Promise<void> {
    const waiting = new AbortController()
    for (const action of batch) this.#sending.set(action, waiting)

    const answer = await this.#deliver(batch, waiting.signal)
    for (const action of batch) this.#sending.delete(action)
    if (!answer) return

    const settled = batch.map((action) => ({ action, outcome: outcomeOf(action, answer) }))
    const rest = this.pending.value.filter((action) => !batch.includes(action))

    for (const { action, outcome } of settled) {
      for (const later of rest) later.unit = rebased(later.unit, action, outcome)
    }
    this.pending.value = rest
    for (const { action, outcome } of settled) this.#settle(action, outcome)

    this.problems.value = 'code' in answer ? [] : otherProblems(answer)
    this.#sendNext()
  }

  /** Undefined once the signal has ended the wait. */
  async #deliver(
    batch: [ReviewAction, ...ReviewAction[]],
    signal: AbortSignal,
  ): Promise<ReviewResult | Problem | undefined> {
    for (;;) {
      const answer = await request(batch, this.#publish, signal).catch(problemOf)
      if (signal.aborted) return undefined

      this.isWaiting.value = 'code' in answer && (isConnectionProblem(answer) || answer.code === 'INTERRUPTED')
      if (!this.isWaiting.value) return answer

      await pause(RETRY_MS)
    }
  }
}

/** The reviewer's own edit is no conflict for what they do next. A model's new text is, since they have not read it. */
export function rebased(seen: UnitView, action: ReviewAction, { unit, refusal }: ActionOutcome): UnitView {
  const isOwnChange = unit && !refusal && (action.kind === 'edit' || action.kind === 'restore')
  return isOwnChange && idOf(seen) === idOf(unit) && seen.version === action.unit.version ? unit : seen
}

function request(
  batch: [ReviewAction, ...ReviewAction[]],
  publish: boolean,
  signal: AbortSignal,
): Promise<ReviewResult> {
  const [{ kind, texts }] = batch
  const referenceTo = (unit: UnitView) => ({ ...placeOf(unit), version: unit.version })
  const units = batch.map(({ unit }) => referenceTo(unit))

  switch (kind) {
    case 'edit':
      return call('review/edit', {
        publish,
        edits: batch.map((edit) => ({ ...referenceTo(edit.unit), text: edit.texts ?? [] })),
      })
    case 'unapprove':
      return call('review/unapprove', {
        publish,
        units: batch.map(({ unit }) => ({ ...referenceTo(unit), flag: unit.flag })),
      })
    case 'redo':
      return call('review/redo', { publish, units, note: texts?.[0]?.trim() || undefined, wait: false }, signal)
    default:
      return call(`review/${kind}`, { publish, units })
  }
}

function outcomeOf({ unit }: ReviewAction, answer: ReviewResult | Problem): ActionOutcome {
  if ('code' in answer) return { refusal: answer }

  const refusal = answer.refused.find((own) => idOf(own) === idOf(unit))
  if (refusal)
    return { unit: refusal.current, refusal: { code: refusal.code, message: refusal.message, hint: refusal.hint } }

  const changed = answer.units.find((own) => idOf(own) === idOf(unit))
  // A file that could not be read or written leaves its units in neither list.
  return changed ? { unit: changed } : { refusal: otherProblems(answer)[0] }
}

function otherProblems({ problems, refused }: ReviewResult): Problem[] {
  return problems.filter(({ code }) => !refused.some((refusal) => refusal.code === code))
}
