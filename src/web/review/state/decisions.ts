// What the reviewer has typed and decided, in the working tree or on the branch. It outlives filters and screens.
import type { Problem } from '../../../runtime/contracts/index.js'
import { changes, projectName } from '../../service/connection.js'
import { Signal } from '../../service/signal.js'
import { idOf, isSameText, type UnitPlace, type UnitView } from '../units.js'
import { isUntouched, type UnitDraft, UnitDrafts } from './drafts.js'
import { type ActionOutcome, Outbox, type ReviewAction, rebased } from './outbox.js'

export interface RefusedAction {
  action: ReviewAction
  refusal: Problem
}

export class Decisions {
  readonly drafts: UnitDrafts
  readonly outbox: Outbox
  /** Those that have no draft to hold their refusal, by unit. */
  readonly refused = new Signal<ReadonlyMap<string, RefusedAction>>(new Map())
  /** The unit that the service has last answered for. */
  readonly answered = new Signal<UnitView | undefined>(undefined)

  constructor(storageName: string, publish: boolean) {
    this.drafts = new UnitDrafts(storageName)
    this.outbox = new Outbox(storageName, publish, (action, outcome) => this.#settle(action, outcome))

    // The service got these notes before a reload, and goes on with them.
    for (const { kind, isSent, unit } of this.drafts.all.value.values()) {
      if (kind === 'redo' && isSent && this.pendingOn(unit).length === 0) this.drafts.delete(unit)
    }
  }

  /** The units with typed text or a refusal. */
  get unsaved(): UnitView[] {
    const typed = [...this.drafts.all.value.values()].filter(
      (draft) => !isUntouched(draft) && this.openDraftOf(draft.unit),
    )
    const refused = [...this.refused.value.values()].map(({ action }) => action)

    return [...new Map([...typed, ...refused].map(({ unit }) => [idOf(unit), unit])).values()]
  }

  send(action: ReviewAction): void {
    const { kind, unit } = action
    this.dismissRefusal(unit)

    // A person's later decision does not queue behind a model.
    if (kind !== 'redo') {
      if (this.drafts.of(unit)?.kind === 'redo' && !this.openDraftOf(unit)) this.drafts.delete(unit)
      this.outbox.stopWaitingForRedo(unit)
    }
    this.outbox.add(action)
  }

  dismissRefusal(place: UnitPlace): void {
    this.refused.value = new Map([...this.refused.value].filter(([id]) => id !== idOf(place)))
  }

  pendingOn({ file, locale, key }: UnitPlace): ReviewAction[] {
    return this.outbox.pending.value.filter(
      ({ unit }) => unit.key === key && unit.locale === locale && unit.file === file,
    )
  }

  /** The unit as it will be once its pending actions are through. */
  expected(unit: UnitView): UnitView {
    return this.pendingOn(unit).reduce(afterAction, unit)
  }

  /** A draft that is being sent is out of sight, unless it comes back refused. */
  openDraftOf(place: UnitPlace): UnitDraft | undefined {
    const draft = this.drafts.of(place)
    return draft?.isSent && this.pendingOn(place).length > 0 ? undefined : draft
  }

  #settle(action: ReviewAction, outcome: ActionOutcome): void {
    if (outcome.refusal) this.#handBack(action, outcome.refusal)
    else this.#finish(action, outcome)

    if (outcome.unit) this.answered.value = outcome.unit
    changes.value++
  }

  #finish(action: ReviewAction, outcome: ActionOutcome): void {
    const draft = this.drafts.of(action.unit)
    if (!draft) return

    const isItsDraft = draft.isSent && draft.kind === action.kind && isSameText(draft.texts, action.texts)
    if (isItsDraft) this.drafts.delete(action.unit)
    else this.drafts.set({ ...draft, unit: rebased(draft.unit, action, outcome) })
  }

  /** Refused text goes back into the editor, unless the reviewer has typed on from it. */
  #handBack(action: ReviewAction, refusal: Problem): void {
    const { kind, unit, texts } = action
    const draft = this.drafts.of(unit)

    if (texts && (kind === 'edit' || kind === 'redo') && (!draft || draft.kind === kind)) {
      const isSentAgain = this.pendingOn(unit).some((later) => later.kind === kind)
      if (!isSentAgain) this.drafts.set({ kind, unit, texts: draft?.texts ?? texts, refusal })
    } else {
      this.refused.value = new Map(this.refused.value).set(idOf(unit), { action, refusal })
    }
  }
}

function afterAction(unit: UnitView, { kind, texts, unit: seen }: ReviewAction): UnitView {
  const approved = { ...unit, state: 'approved', reason: undefined } as const

  switch (kind) {
    case 'approve':
      return { ...approved, error: unit.error && { ...unit.error, waived: true } }
    case 'unapprove':
      return { ...unit, state: seen.state, reason: seen.reason }
    case 'edit':
      return { ...approved, translation: texts, author: 'person', earlier: undefined, error: undefined }
    case 'restore':
      return { ...approved, translation: (seen.earlier ?? seen).translation, author: 'person', earlier: undefined }
    case 'redo':
      return unit
  }
}

const opened = new Map<string, Decisions>()

export function decisionsFor(publish: boolean): Decisions {
  const storageName = publish ? 'branch' : 'working tree'
  const name = `${projectName()} ${storageName}`
  const decisions = opened.get(name) ?? new Decisions(storageName, publish)

  opened.set(name, decisions)
  return decisions
}
