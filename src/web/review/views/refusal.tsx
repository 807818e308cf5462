// Why something was not saved, and the way on.
import type { VNode } from 'preact'
import type { Problem } from '../../../runtime/contracts/index.js'
import { Notice } from '../../parts/index.js'
import type { RefusedAction } from '../state/decisions.js'
import type { UnitDraft } from '../state/drafts.js'
import type { Reviewer } from '../state/reviewer.js'
import { isSameText, type UnitView } from '../units.js'
import { Difference, Forms } from './unit-text.js'

/** The service's hints for these speak of the command line. */
const ON_THE_PAGE: Record<string, Partial<Problem>> = {
  EDIT_CONFLICT: { message: 'It changed meanwhile.', hint: 'Read it as it is now, and decide again.' },
  TRANSLATION_BROKEN: { hint: 'Correct the text, and save it.' },
  UNIT_NOT_FOUND: {
    message: 'The project no longer has this string.',
    hint: 'Its source was reworded or removed. Copy your text if you need it, then discard it.',
  },
}

const NOT_DONE = {
  approve: 'Not approved',
  unapprove: 'Not undone',
  edit: 'Not saved',
  restore: 'Not restored',
  redo: 'Not redone',
}

export function refusalNotice(refusal: Problem): Problem {
  return { ...refusal, ...ON_THE_PAGE[refusal.code] }
}

export function RefusalOfAction({ reviewer, refused }: { reviewer: Reviewer; refused: RefusedAction }): VNode {
  const { action, refusal } = refused
  const problem = refusalNotice(refusal)
  const canRetry = !(refusal.code in ON_THE_PAGE)

  return (
    <Notice problem={{ ...problem, message: `${NOT_DONE[action.kind]}. ${problem.message}` }}>
      {canRetry && (
        <button type="button" onClick={() => reviewer.decisions.send(action)}>
          Try again
        </button>
      )}
      <button type="button" onClick={() => reviewer.discard(action.unit)}>
        Dismiss
      </button>
    </Notice>
  )
}

export function Conflict({ reviewer, unit, draft }: { reviewer: Reviewer; unit: UnitView; draft: UnitDraft }): VNode {
  const isNewSource = !isSameText(draft.unit.source, unit.source)
  const isNewTranslation = !isSameText(draft.unit.translation, unit.translation)
  const what = isNewSource ? 'The source' : isNewTranslation ? 'The translation' : 'The note'

  return (
    <div class="notice warn conflict" role="alert">
      <p>{what} changed after you began. Your text is above, and is not saved yet.</p>
      {isNewSource && (
        <div>
          <small class="muted">Source, before and now</small>
          <Difference before={draft.unit.source} after={unit.source} locale={unit.sourceLocale} />
        </div>
      )}
      {isNewTranslation && (
        <div>
          <small class="muted">The translation is now{unit.translation === undefined && ' missing'}</small>
          <Forms text={unit.translation} locale={unit.locale} variables={unit.variables} plurals={unit.plurals} />
        </div>
      )}
      <div class="toolbar">
        <button type="button" class="primary" onClick={({ detail }) => detail <= 1 && reviewer.saveOver()}>
          {draft.kind === 'redo' ? 'Ask the model anyway' : 'Save mine'}
        </button>
        <button type="button" onClick={() => reviewer.discard()}>
          Discard mine
        </button>
      </div>
    </div>
  )
}
