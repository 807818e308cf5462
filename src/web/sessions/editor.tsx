import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { isComposing, localeLabel, Notice } from '../parts/index.js'
import { ApiError, call } from '../service/api.js'
import { useAction } from '../service/live.js'
import { setParameters } from '../shell/address.js'
import { changedSide, draftOf, type TurnDraft } from './drafts.js'
import type { Reader } from './reader.js'
import { attributesOf, TurnText } from './turn-text.js'
import type { SessionDetails, ShownTurn } from './types.js'

interface EditorProps {
  reader: Reader
  session: SessionDetails
  turn: ShownTurn
  draft: TurnDraft
}

export function TurnEditor({ reader, session, turn, draft }: EditorProps): VNode {
  const { busy, problem, run } = useAction()
  const form = useRef<HTMLFormElement>(null)
  const { drafts } = reader
  const { side } = draft
  const language = side === 'source' ? turn.language : draft.language
  const isOtherLanguage = side === 'translation' && language !== session.language
  const changed = busy ? undefined : changedSide(draft, session, turn)
  const latest = (): TurnDraft => drafts.of(draft) ?? draft

  // The reason and the buttons under it must not lie behind the footer.
  useLayoutEffect(() => {
    if (form.current?.matches(':focus-within')) form.current.scrollIntoView({ block: 'nearest' })
  }, [changed, problem])

  function close(): void {
    drafts.delete(draft)
    if (reader.current?.id === turn.id) reader.focusRequest.value = 'row'
  }

  async function save(sent: TurnDraft): Promise<void> {
    // To save a doubtful translation as it is says that it is right.
    const isUntouched = sent.text === sent.read[side] && !(side === 'translation' && turn.translation?.doubt)
    if (isUntouched && !changed) return close()

    await run(async () => {
      const read = await send(session, sent)
      if (latest().text === sent.text) close()
      // What was typed meanwhile builds on what has just been saved.
      else drafts.set({ ...latest(), read })
    })
  }

  function saveOver(): void {
    const { read } = draftOf(session, turn, side)
    const rebased = { ...latest(), read: isOtherLanguage ? { ...read, translation: draft.read.translation } : read }

    drafts.set(rebased)
    void save(rebased)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || !(event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey))) return

    event.preventDefault()
    if (event.repeat) return
    if (event.key === 'Escape') close()
    else void save(latest())
  }

  return (
    <form ref={form} class="editor">
      <textarea
        {...attributesOf(draft.text, language)}
        rows={1}
        spellcheck
        aria-label={`${side} of turn ${turn.position}`}
        value={draft.text}
        onKeyDown={onKeyDown}
        onInput={({ currentTarget }) => drafts.set({ ...latest(), text: currentTarget.value })}
      />
      {isOtherLanguage && language && (
        <small class="muted">
          This is saved as the translation into {localeLabel(language)}.{' '}
          <button type="button" class="link" onClick={() => setParameters({ language })}>
            Show that language
          </button>
        </small>
      )}

      {changed ? (
        <div class="notice warn conflict" role="alert">
          <p>The {changed} changed after you began. Your text is above, and is not saved yet.</p>
          <div>
            <small class="muted">The {changed} is now</small>
            {changed === 'source' ? (
              <TurnText text={turn.text} language={turn.language} />
            ) : (
              <TurnText text={turn.translation?.text ?? ''} language={language} />
            )}
          </div>
        </div>
      ) : (
        <Notice problem={problem} />
      )}

      <div class="toolbar">
        <button type="button" class="primary" aria-busy={busy} onClick={() => (changed ? saveOver() : save(latest()))}>
          {changed ? 'Save mine' : 'Save'}
        </button>
        <button type="button" onClick={close}>
          {changed ? 'Discard mine' : 'Discard'}
        </button>
      </div>
    </form>
  )
}

/** Returns what the turn holds once the draft is saved. */
async function send(session: SessionDetails, draft: TurnDraft): Promise<TurnDraft['read']> {
  const { turnId, side, text, language, read } = draft
  const edit = { session: session.id, turnId, text, revision: read.revision }
  if (text.trim() === '') throw new ApiError({ code: 'TURN_EMPTY', message: 'Type some text, or discard the edit.' })

  if (side === 'translation' && language) {
    await call('sessions/editTranslation', { ...edit, language, replaces: read.translation })
    return { ...read, translation: text }
  }

  const { turns } = await call('sessions/correct', edit)
  return { ...read, source: text, revision: turns[0]?.revision ?? read.revision }
}
