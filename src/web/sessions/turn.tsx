import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'
import { isComposing, Notice, textAttributes, useDraft } from '../parts/index.js'
import { call } from '../service/api.js'
import { useAction } from '../service/live.js'
import type { Player } from './player.js'
import type { SessionDetails } from './session.js'

type Turn = SessionDetails['turns'][number]

export function TurnRow({ session, turn, player }: { session: SessionDetails; turn: Turn; player: Player }): VNode {
  const { position, revision, recordingId, startMs, endMs, translation } = turn
  const { language } = session
  const target = { session: session.id, turnId: turn.id }
  const { at } = player
  const isPlaying = at?.recording === recordingId && at.ms >= (startMs ?? 0) && at.ms < (endMs ?? 0)

  return (
    <li class={isPlaying ? 'playing' : ''}>
      {recordingId !== null && startMs !== null ? (
        <button
          type="button"
          class="stamp"
          aria-label={`${isPlaying ? 'Pause' : 'Play'} turn ${position}`}
          onClick={() => (isPlaying ? player.stop() : player.play(recordingId, startMs))}
        >
          {isPlaying ? '■' : '▶\uFE0E'} {clockTime(startMs)}
        </button>
      ) : (
        <span class="stamp">{startMs === null ? position : clockTime(startMs)}</span>
      )}

      <Editable
        side="source"
        turnId={turn.id}
        label={`source of turn ${position}`}
        text={turn.text}
        language={turn.language}
        revision={revision}
        remark={[turn.speaker, turn.edited && 'corrected'].filter(Boolean).join(' · ')}
        save={(draft) => call('sessions/correct', { ...target, text: draft.text, revision: draft.revision })}
      />
      {language && (
        <Editable
          side="translation"
          turnId={turn.id}
          label={`translation of turn ${position}`}
          text={translation?.text}
          language={language}
          revision={revision}
          remark={
            translation?.origin === 'person'
              ? 'edited'
              : (turn.rejection ??
                translation?.doubt ??
                (turn.earlierEdit && `Edited before the source changed: ${turn.earlierEdit.text}`))
          }
          save={(draft) =>
            call('sessions/editTranslation', { ...target, ...draft, language: draft.language ?? language })
          }
        />
      )}
    </li>
  )
}

interface EditableProps {
  side: 'source' | 'translation'
  turnId: Turn['id']
  label: string
  text: string | undefined
  language: string | null
  revision: number
  remark: string | null
  save(draft: TurnDraft): Promise<unknown>
}

/** Bound to what the person was reading. A change underneath must not put their words into another revision or language. */
interface TurnDraft extends Pick<EditableProps, 'language' | 'revision'> {
  text: string
}

function Editable({ side, turnId, label, text, language, revision, remark, save }: EditableProps): VNode {
  const [draft, setDraft] = useDraft<TurnDraft>(`turn ${turnId} ${side}`)
  const { problem, run } = useAction()
  const cell = useRef<HTMLDivElement>(null)
  const hasOpened = useRef(false)
  const isEditing = draft !== undefined

  useLayoutEffect(() => {
    hasOpened.current ||= isEditing
    if (hasOpened.current) cell.current?.querySelector<HTMLElement>('textarea, button')?.focus()
  }, [isEditing])

  async function submit(event: Event): Promise<void> {
    event.preventDefault()
    if (!draft) return

    const isUnchanged = draft.text === text && draft.language === language
    const isDone = isUnchanged || (await run(() => save(draft)))
    // After a refusal the person has been told, and may save again.
    setDraft(isDone ? undefined : { ...draft, revision })
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return
    if (event.key === 'Escape') setDraft(undefined)
    if (event.key === 'Enter' && !event.shiftKey) void submit(event)
  }

  return (
    <div class={side} ref={cell}>
      {draft ? (
        <form onSubmit={submit}>
          <textarea
            {...textAttributes(draft.language)}
            aria-label={label}
            value={draft.text}
            onKeyDown={onKeyDown}
            onInput={({ currentTarget }) => setDraft({ ...draft, text: currentTarget.value })}
          />
          <div class="toolbar">
            <button type="submit" class="primary">
              Save
            </button>
            <button type="button" onClick={() => setDraft(undefined)}>
              Discard
            </button>
            <small class="muted">Enter saves, Escape discards</small>
          </div>
          <Notice problem={problem} />
          {problem?.code === 'STALE_EDIT' && side === 'source' && (
            <p dir="auto" class="muted">
              It now reads: {text}
            </p>
          )}
        </form>
      ) : (
        <>
          <p {...textAttributes(text === undefined ? undefined : language)} class={text === undefined ? 'muted' : ''}>
            {text ?? 'Not translated yet'}
          </p>
          <button
            type="button"
            class="edit"
            aria-label={`Edit ${label}`}
            onClick={() => setDraft({ text: text ?? '', language, revision })}
          >
            Edit
          </button>
          {remark && <small class="muted">{remark}</small>}
        </>
      )}
    </div>
  )
}
