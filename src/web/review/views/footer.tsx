// Stays in view under the list: what is not saved, the keys, and how far the saving is.
import type { VNode } from 'preact'
import { count, KeyLine, Notice, Notices, textAttributes } from '../../parts/index.js'
import { EDITOR_KEYS, SHORTCUTS } from '../shortcuts.js'
import type { Reviewer } from '../state/reviewer.js'
import { idOf, nameOf, type UnitView } from '../units.js'
import { refusalNotice } from './refusal.js'

const SERVICE_AWAY = {
  message: 'Your changes are kept in this browser for now.',
  hint: 'They are saved when `dragoman serve` runs again.',
}

export function Footer({ reviewer }: { reviewer: Reviewer }): VNode {
  const { isWaiting, problems } = reviewer.decisions.outbox

  return (
    <footer class="list-footer">
      <div class="unfinished">
        <Notice tone="warn" problem={isWaiting.value ? SERVICE_AWAY : undefined} />
        <Notices tone="warn" problems={problems.value} />
        {reviewer.unfinished.map((unit, index) => (
          <Unfinished key={idOf(unit)} reviewer={reviewer} unit={unit} isFirst={index === 0} />
        ))}
      </div>

      <div class="toolbar">
        <KeyLine shortcuts={SHORTCUTS} editorKeys={EDITOR_KEYS} />
        <span class="spacer" />
        <span role="status">{savingState(reviewer)}</span>
      </div>
    </footer>
  )
}

function savingState({ decisions, publish }: Reviewer): string {
  const { pending, isWaiting, problems } = decisions.outbox
  const amount = count(pending.value.length)

  if (pending.value.length > 0) {
    if (isWaiting.value) return `${amount} waiting to be saved`
    return pending.value.every(({ kind }) => kind === 'redo') ? `Redoing ${amount}…` : `Saving ${amount}…`
  }
  if (decisions.unsaved.length + problems.value.length > 0) return 'Not all saved'
  return publish ? 'All saved to the branch' : 'All saved'
}

function Unfinished({ reviewer, unit, isFirst }: { reviewer: Reviewer; unit: UnitView; isFirst: boolean }): VNode {
  const draft = reviewer.decisions.openDraftOf(unit)
  const refusal = draft?.refusal ?? reviewer.decisions.refused.value.get(idOf(unit))?.refusal

  return (
    <div class={`notice toolbar ${refusal ? 'bad' : 'warn'}`} role={refusal ? 'alert' : undefined}>
      <p class="spacer">
        <bdi>{nameOf(unit)}</bdi> {draft?.kind === 'redo' ? 'is not redone' : 'is not saved'}.{' '}
        {refusal && refusalNotice(refusal).message}{' '}
        {draft && (
          <bdi class="muted" {...textAttributes(draft.kind === 'edit' ? unit.locale : undefined)}>
            {draft.texts.join(' · ')}
          </bdi>
        )}
      </p>
      <button type="button" onClick={() => reviewer.open(unit)}>
        Open {isFirst && <kbd>n</kbd>}
      </button>
      <button type="button" onClick={({ detail }) => detail <= 1 && reviewer.discard(unit)}>
        Discard
      </button>
    </div>
  )
}
