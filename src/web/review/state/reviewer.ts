// What each key and button does. Every method acts at once on the current unit, and none waits for the service.
import { Signal } from '../../service/signal.js'
import { address, goTo, linkToUnits } from '../../shell/address.js'
import { filterOf } from '../filter.js'
import { editableForms, idOf, type UnitView } from '../units.js'
import { type Decisions, decisionsFor } from './decisions.js'
import { isUntouched, type UnitDraft } from './drafts.js'
import type { ReviewAction } from './outbox.js'
import { UnitRows } from './rows.js'

interface UndoStep {
  unit: UnitView
  undo(now: UnitView): void
}

export class Reviewer {
  readonly rows = new UnitRows()
  readonly decisions: Decisions
  readonly publish: boolean
  /** Where the keyboard should go in the current row. The row takes the request away when it has met it. */
  readonly focusRequest = new Signal<'row' | 'editor' | undefined>('editor')

  #undoSteps: UndoStep[] = []

  constructor(publish: boolean) {
    this.publish = publish
    this.decisions = decisionsFor(publish)
  }

  get current(): UnitView | undefined {
    const unit = this.rows.units[this.rows.index]
    return unit && this.decisions.expected(unit)
  }

  /** The unsaved units that the reviewer has left behind. */
  get unfinished(): UnitView[] {
    const { current } = this
    return this.decisions.unsaved.filter((unit) => !current || idOf(unit) !== idOf(current))
  }

  select(unit: UnitView): void {
    this.#closeUntouchedEditor()
    this.rows.select(unit)
  }

  /** Leaves the filter for a unit that is outside it. */
  open(unit: UnitView, focus: 'row' | 'editor' = 'editor'): void {
    const { paths, locales } = filterOf(address.value.parameters)
    const isOnPage = this.rows.units.some((own) => idOf(own) === idOf(unit))

    if (isOnPage || paths.length + locales.length === 0) this.select(unit)
    else goTo(linkToUnits({ file: unit.sourceFile, locale: unit.locale, branch: this.publish, at: unit }))
    this.focusRequest.value = focus
  }

  move(step: 1 | -1): void {
    this.#closeUntouchedEditor()
    this.rows.move(step)
    this.focusRequest.value = 'row'
  }

  approve(): void {
    const unit = this.current
    if (!unit) return

    // What is approved is what the row shows.
    if (this.decisions.openDraftOf(unit)?.kind === 'edit') {
      this.save()
    } else {
      this.#approve(unit)
      this.move(1)
    }
  }

  /** Opens the editor, with `texts` if they are given. */
  edit(texts?: string[]): void {
    this.#openDraft('edit', texts)
  }

  askForRedo(): void {
    this.#openDraft('redo')
  }

  /** The note comes back into the editor. */
  stopWaiting(unit: UnitView): void {
    this.decisions.outbox.stopWaitingForRedo(unit)
    this.focusRequest.value = 'row'
  }

  restore(): void {
    const unit = this.current
    if (!unit || !canRestore(unit)) return

    this.#sendRewrite({ kind: 'restore', unit })
    this.move(1)
  }

  /** Sends what the editor holds, and moves on. */
  save(): void {
    const draft = this.current && this.decisions.openDraftOf(this.current)
    if (!draft) return

    if (draft.kind === 'edit' && isUntouched(draft)) {
      this.#approve(draft.unit)
    } else {
      this.decisions.drafts.set({ ...draft, isSent: true, refusal: undefined })
      this.#sendRewrite({ kind: draft.kind, unit: draft.unit, texts: draft.texts })
    }
    this.move(1)
  }

  /** Saves although the unit has changed since the editor was opened. */
  saveOver(): void {
    const unit = this.current
    const draft = unit && this.decisions.openDraftOf(unit)
    if (!draft) return

    this.decisions.drafts.set({
      ...draft,
      unit,
      texts: draft.kind === 'edit' ? editableForms(unit, draft.texts) : draft.texts,
    })
    this.save()
  }

  discard(unit = this.current): void {
    const draft = unit && this.decisions.openDraftOf(unit)
    this.focusRequest.value = 'row'
    if (unit) this.decisions.dismissRefusal(unit)
    if (!draft) return

    this.decisions.drafts.delete(unit)
    if (!isUntouched(draft)) this.#undoSteps.push({ unit, undo: () => this.decisions.drafts.set(draft) })
  }

  undo(): void {
    const step = this.#undoSteps.pop()
    if (!step) return

    const listed = this.rows.units.find((unit) => idOf(unit) === idOf(step.unit))
    this.#closeUntouchedEditor()
    step.undo(this.decisions.expected(listed ?? step.unit))
    this.open(step.unit, 'row')
  }

  #approve(unit: UnitView): void {
    if (!canApprove(unit)) return

    this.decisions.send({ kind: 'approve', unit })
    this.#undoSteps.push({ unit, undo: () => this.decisions.send({ kind: 'unapprove', unit }) })
  }

  /** Undoing it only offers the earlier text in the editor: saving that makes it the reviewer's own. */
  #sendRewrite(action: ReviewAction): void {
    const { unit } = action
    this.decisions.send(action)

    this.#undoSteps = this.#undoSteps.filter((step) => idOf(step.unit) !== idOf(unit))
    this.#undoSteps.push({
      unit,
      undo: (now) => {
        if (!this.decisions.openDraftOf(now))
          this.decisions.drafts.set({ kind: 'edit', unit: now, texts: editableForms(unit) })
      },
    })
  }

  #openDraft(kind: UnitDraft['kind'], texts?: string[]): void {
    const unit = this.current
    if (!unit) return

    const open = this.decisions.openDraftOf(unit)
    if (open?.kind === kind && !texts) {
      // It may have come from another tab. From now on this one has its own copy.
      this.decisions.drafts.set(open)
    } else {
      this.discard()
      this.decisions.drafts.set({ kind, unit, texts: kind === 'edit' ? editableForms(unit, texts) : [''] })
    }
    this.focusRequest.value = 'editor'
  }

  #closeUntouchedEditor(): void {
    const draft = this.current && this.decisions.openDraftOf(this.current)
    if (draft && isUntouched(draft)) this.decisions.drafts.delete(draft.unit)
  }
}

export function canApprove({ state, translation }: UnitView): boolean {
  return state === 'flagged' || (state !== 'approved' && translation !== undefined)
}

/** Before the next run, a person's outdated text is still in the output. */
export function canRestore({ earlier, state, author }: UnitView): boolean {
  return earlier !== undefined || (state === 'stale' && author === 'person')
}
