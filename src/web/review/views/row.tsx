import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { Badge, Notice } from '../../parts/index.js'
import { canApprove, canRestore, type Reviewer } from '../state/reviewer.js'
import { idOf, keyLabel, type UnitView } from '../units.js'
import { Editor } from './editor.js'
import { RefusalOfAction, refusalNotice } from './refusal.js'
import { StateBadge } from './state-badge.js'
import { Forms } from './unit-text.js'

interface RowProps {
  reviewer: Reviewer
  unit: UnitView
  isCurrent: boolean
  isGone: boolean
  /** The details, where the screen is too narrow to have them at the side. */
  children?: ComponentChildren
}

/** A key concerns a row or two, so the others are not drawn again. */
export function UnitRow(props: RowProps): VNode {
  const { reviewer, unit, isCurrent } = props
  const { decisions } = reviewer
  const isIdle = !isCurrent && !decisions.drafts.of(unit) && decisions.pendingOn(unit).length === 0
  const kept = useMemo(() => <Row {...props} />, [reviewer, unit, isIdle, decisions.refused.value.get(idOf(unit))])

  return isIdle ? kept : <Row {...props} />
}

function Row({ reviewer, unit, isCurrent, isGone, children }: RowProps): VNode {
  const { decisions } = reviewer
  const row = useFocusRequest(reviewer, isCurrent)
  const draft = decisions.openDraftOf(unit)
  const refused = decisions.refused.value.get(idOf(unit))
  const isRedoing = decisions.pendingOn(unit).some(({ kind }) => kind === 'redo')

  return (
    <li
      ref={row}
      class="unit"
      tabIndex={isCurrent ? 0 : -1}
      aria-current={isCurrent || undefined}
      // Safari does not focus a button that is clicked.
      onClickCapture={({ detail }) => !isCurrent && detail === 1 && reviewer.select(unit)}
      onFocusIn={() => !isCurrent && reviewer.select(unit)}
    >
      <div class="unit-head">
        <code class="muted">{keyLabel(unit) || (unit.line && `line ${unit.line}`)}</code>
        {isCurrent && !draft && !isGone && <Actions reviewer={reviewer} unit={unit} />}
        {isRedoing ? <Badge state="running" label="Redoing…" /> : <StateBadge unit={unit} />}
      </div>

      <div class="unit-source">
        <Forms text={unit.source} locale={unit.sourceLocale} variables={unit.variables} />
        {unit.note && (
          <small class="muted note" dir="auto">
            {unit.note}
          </small>
        )}
      </div>

      <div class="unit-translation">
        {draft?.kind !== 'edit' && <Translation reviewer={reviewer} unit={unit} />}
        {draft && <Editor key={draft.kind} reviewer={reviewer} unit={unit} draft={draft} />}
        {isRedoing && isCurrent && !draft && <RedoWait reviewer={reviewer} unit={unit} />}
        {unit.reason && <small class="warn reason">{unit.reason}</small>}
        {unit.error && <small class={`reason ${unit.error.waived ? 'warn' : 'bad'}`}>{unit.error.message}</small>}
        {refused && <RefusalOfAction reviewer={reviewer} refused={refused} />}
        {isGone && !draft?.refusal && !refused && (
          <Notice tone="warn" problem={refusalNotice({ code: 'UNIT_NOT_FOUND', message: '' })} />
        )}
      </div>
      {children}
    </li>
  )
}

function Translation({ reviewer, unit }: { reviewer: Reviewer; unit: UnitView }): VNode {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Edit button and its key do the same
    <div onDblClick={() => reviewer.edit()}>
      {unit.translation === undefined ? (
        <p class="muted">Not translated yet</p>
      ) : (
        <Forms text={unit.translation} locale={unit.locale} variables={unit.variables} plurals={unit.plurals} />
      )}
    </div>
  )
}

function RedoWait({ reviewer, unit }: { reviewer: Reviewer; unit: UnitView }): VNode {
  const problem = {
    message: 'Waiting for the model.',
    hint: 'Its text replaces this one when it comes, unless you have edited or approved it by then.',
  }

  return (
    <Notice tone="busy" problem={problem}>
      <button type="button" onClick={({ detail }) => detail <= 1 && reviewer.stopWaiting(unit)}>
        Stop waiting
      </button>
    </Notice>
  )
}

function Actions({ reviewer, unit }: { reviewer: Reviewer; unit: UnitView }): VNode {
  const actions = [
    canRestore(unit) && { label: 'Restore', key: 'b', act: () => reviewer.restore() },
    { label: unit.translation === undefined ? 'Translate' : 'Redo', key: 'r', act: () => reviewer.askForRedo() },
    { label: 'Edit', key: 'e', act: () => reviewer.edit() },
    canApprove(unit) && { label: 'Approve', key: 'a', act: () => reviewer.approve() },
  ].filter((action) => action !== false)

  return (
    <span class="unit-actions">
      {actions.map(({ label, key, act }) => (
        // The next unit's button may be under the second half of a double click.
        <button key={key} type="button" aria-keyshortcuts={key} onClick={({ detail }) => detail <= 1 && act()}>
          {label}
        </button>
      ))}
    </span>
  )
}

/** The list's first row brings the filters and notices above it into view too. */
export function reveal(row: HTMLElement | null, isFirst: boolean): void {
  if (isFirst) scrollTo(0, 0)
  else row?.scrollIntoView({ block: row.offsetHeight > innerHeight / 2 ? 'start' : 'nearest' })
}

/** It runs before the browser takes the next key, so that what is typed after `e` is text. */
function useFocusRequest({ focusRequest, rows }: Reviewer, isCurrent: boolean): { current: HTMLLIElement | null } {
  const row = useRef<HTMLLIElement>(null)

  useLayoutEffect(() => {
    const request = focusRequest.value
    if (!request || !isCurrent || !row.current) return

    // While the list is loading, this row only keeps the keyboard for the one that is meant.
    const field = request === 'editor' && rows.isSettled ? row.current.querySelector('textarea') : null
    field?.setSelectionRange(field.value.length, field.value.length)
    ;(field ?? row.current).focus({ preventScroll: true })

    reveal(row.current, !field && rows.isAtStart)
    if (rows.isSettled) focusRequest.value = undefined
  })

  return row
}
