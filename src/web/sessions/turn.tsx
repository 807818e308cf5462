import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { languageName, languageOf } from '../../runtime/contracts/locale.js'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'
import { count } from '../parts/index.js'
import { TurnEditor } from './editor.js'
import type { FocusRequest, Reader } from './reader.js'
import { spanOf } from './timeline.js'
import { TurnText } from './turn-text.js'
import type { SessionDetails, ShownTurn, TurnSide } from './types.js'

interface TurnProps {
  reader: Reader
  session: SessionDetails
  turn: ShownTurn
  isCurrent: boolean
}

export function TurnRow(props: TurnProps & { isHeard: boolean }): VNode {
  const { reader, session, turn, isCurrent, isHeard } = props
  const row = useFocusRequest(reader, isCurrent)
  const { speaker, language } = turn
  const isOtherLanguage = language && languageOf(language) !== languageOf(session.spokenLanguage ?? '')

  return (
    <li
      ref={row}
      class={`unit turn ${isHeard ? 'heard' : ''}`}
      tabIndex={isCurrent ? 0 : -1}
      aria-current={isCurrent || undefined}
      onFocusIn={() => !isCurrent && reader.select(turn)}
    >
      <div class="turn-place">
        <Stamp {...props} />
        {speaker && <bdi class="speaker">{speaker}</bdi>}
        {isOtherLanguage && <span class="badge">{languageName(language) ?? language}</span>}
        {isCurrent && reader.isFiltered && (
          <button type="button" class="link" aria-keyshortcuts="a" onClick={() => reader.showAll()}>
            In context
          </button>
        )}
      </div>

      <Side {...props} side="source">
        <TurnText
          text={turn.text}
          language={language}
          words={turn.edited ? null : turn.words}
          search={reader.query.search}
        />
        {turn.edited && <small class="muted">corrected</small>}
      </Side>
      {session.language && (
        <Side {...props} side="translation">
          <Translation {...props} />
        </Side>
      )}
    </li>
  )
}

function Stamp({ reader, session, turn, isCurrent, isHeard }: TurnProps & { isHeard: boolean }): VNode {
  const span = spanOf(session, turn)
  const isPlaying = isHeard && reader.player.playback.value.isPlaying
  if (!span || turn.recordingId === null) {
    return <span class="stamp">{span ? clockTime(span.startMs) : count(turn.position)}</span>
  }

  return (
    <button
      type="button"
      class={`stamp ${isPlaying ? 'pause' : 'play'}`}
      tabIndex={isCurrent ? 0 : -1}
      aria-label={`${isPlaying ? 'Pause' : 'Play'} turn ${turn.position} at ${clockTime(span.startMs)}`}
      onClick={() => (isPlaying ? reader.player.pause() : reader.playFrom(turn))}
    >
      {clockTime(span.startMs)}
    </button>
  )
}

function Side({ side, children, ...props }: TurnProps & { side: TurnSide; children: ComponentChildren }): VNode {
  const { reader, turn, isCurrent } = props
  const draft = reader.drafts.of({ turnId: turn.id, side })

  if (draft) {
    return (
      <div class={`${side} editing`}>
        <TurnEditor {...props} draft={draft} />
      </div>
    )
  }

  return (
    <div class={side}>
      <div>{children}</div>
      <button
        type="button"
        class="link edit"
        tabIndex={isCurrent ? 0 : -1}
        aria-label={`Edit ${side} of turn ${turn.position}`}
        onClick={() => reader.edit(side, turn)}
      >
        Edit
      </button>
    </div>
  )
}

function Translation({ reader, session: { language }, turn }: TurnProps): VNode {
  const { translation, rejection, earlierEdit } = turn

  return (
    <>
      {translation?.text ? (
        <TurnText text={translation.text} language={language} search={reader.query.search} />
      ) : (
        <p class="muted">{placeholderOf(turn)}</p>
      )}
      {translation?.origin === 'person' && <small class="muted">edited</small>}
      {translation?.doubt && <small class="warn reason">{translation.doubt}</small>}
      {rejection && <small class="bad reason">No reply of the model passed the checks: {rejection}</small>}
      {earlierEdit && (
        <div class="earlier muted">
          <small>A person wrote this before the source changed</small>
          <TurnText text={earlierEdit.text} language={language} />
        </div>
      )}
    </>
  )
}

function placeholderOf({ translation, rejection }: ShownTurn): string {
  if (translation) return 'Translated with the rest of its sentence'
  return rejection ? 'Not translated' : 'Not translated yet'
}

/** It runs before the browser takes the next key, so that what is typed after `e` is text. */
function useFocusRequest(reader: Reader, isCurrent: boolean): { current: HTMLLIElement | null } {
  const row = useRef<HTMLLIElement>(null)

  useLayoutEffect(() => {
    const request = reader.focusRequest.value
    if (!request || !isCurrent || !row.current) return

    const field = fieldFor(request, row.current)
    // The turn that a jump goes to is not there yet. But an editor that has just opened must take the very next key.
    if (!reader.isSettled && !field) return

    field?.setSelectionRange(field.value.length, field.value.length)
    if (request !== 'view') (field ?? row.current).focus({ preventScroll: true })

    if (reader.current?.position === 1 && !field) scrollTo(0, 0)
    else row.current.scrollIntoView({ block: 'nearest' })
    reader.focusRequest.value = undefined
  })

  return row
}

function fieldFor(request: FocusRequest, row: Element): HTMLTextAreaElement | null {
  if (request === 'row' || request === 'view') return null
  return row.querySelector(request === 'any editor' ? 'textarea' : `.${request} textarea`)
}
