import type { VNode } from 'preact'
import { isComposing, Notice, textAttributes } from '../../parts/index.js'
import type { UnitDraft } from '../state/drafts.js'
import type { Reviewer } from '../state/reviewer.js'
import { formsOf, type UnitView } from '../units.js'
import { Conflict, refusalNotice } from './refusal.js'
import { FormLabel } from './unit-text.js'

interface EditorProps {
  reviewer: Reviewer
  unit: UnitView
  draft: UnitDraft
}

const LONGEST_NOTE = 2000

/** For a translation with all its forms, or for the note of a redo. */
export function Editor({ reviewer, unit, draft }: EditorProps): VNode {
  const { decisions } = reviewer
  const isNote = draft.kind === 'redo'
  const hasConflict = draft.unit.version !== unit.version && decisions.pendingOn(unit).length === 0

  function type(index: number, typed: string): void {
    const latest = decisions.drafts.of(unit) ?? draft
    const text = isNote ? typed : withLineEndsOf(formsOf(unit.translation ?? unit.source).join(''), typed)
    decisions.drafts.set({ ...latest, isSent: false, texts: latest.texts.with(index, text) })
  }

  function onKeyDown(event: KeyboardEvent): void {
    const field = event.currentTarget as HTMLTextAreaElement
    if (isComposing(event) || !(event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey))) return

    event.preventDefault()
    if (event.repeat) return

    const fields = [...(field.form?.querySelectorAll('textarea') ?? [])]
    const nextEmpty = fields.slice(fields.indexOf(field) + 1).find(({ value }) => value === '')

    if (event.key === 'Escape') reviewer.discard()
    else if (nextEmpty) nextEmpty.focus()
    else reviewer.save()
  }

  return (
    <form class="editor">
      {draft.texts.map((text, index) => {
        const plural = isNote ? undefined : draft.unit.plurals?.[index]
        return (
          <label key={index}>
            {isNote && <small class="muted">Note for the model (optional)</small>}
            {!isNote && <span class="visually-hidden">Translation </span>}
            <FormLabel plural={plural} />
            <textarea
              {...textAttributes(isNote ? undefined : unit.locale)}
              rows={1}
              spellcheck
              maxLength={isNote ? LONGEST_NOTE : undefined}
              placeholder={isNote ? 'Shorter, and less formal' : plural?.source}
              value={text}
              onKeyDown={onKeyDown}
              onInput={({ currentTarget }) => type(index, currentTarget.value)}
            />
          </label>
        )
      })}

      {hasConflict ? (
        <Conflict reviewer={reviewer} unit={unit} draft={draft} />
      ) : (
        <>
          <Notice problem={draft.refusal && refusalNotice(draft.refusal)} />
          <div class="toolbar">
            <button type="button" class="primary" onClick={({ detail }) => detail <= 1 && reviewer.save()}>
              {isNote ? 'Ask the model' : 'Save'}
            </button>
            <button type="button" onClick={() => reviewer.discard()}>
              Discard
            </button>
            {!isNote && unit.variables.map((variable) => <InsertButton key={variable} variable={variable} />)}
          </div>
        </>
      )}
    </form>
  )
}

function InsertButton({ variable }: { variable: string }): VNode {
  function insert(button: HTMLButtonElement): void {
    const fields = [...(button.form?.querySelectorAll('textarea') ?? [])]
    const field = fields.find((own) => own === document.activeElement) ?? fields[0]

    field?.focus()
    // Unlike setting the value, this keeps the field's own undo.
    document.execCommand('insertText', false, variable)
  }

  return (
    <button
      type="button"
      class="variable"
      aria-label={`Insert ${variable}`}
      title={`Insert ${variable}`}
      onMouseDown={(event) => event.preventDefault()}
      onClick={({ currentTarget }) => insert(currentTarget)}
    >
      {variable}
    </button>
  )
}

/** A text field turns every line end into a line feed. */
function withLineEndsOf(original: string, typed: string): string {
  return original.includes('\r\n') ? typed.replaceAll('\n', '\r\n') : typed
}
