// One session: the state of its transcription and translation, and its source beside a track.
import type { VNode } from 'preact'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import { Empty, KeysDialog, listenToKeys, Show, showDialog } from '../parts/index.js'
import { useQuery } from '../service/live.js'
import { useSignals } from '../service/signal.js'
import { address, linkBackTo } from '../shell/address.js'
import { EXPORT_DIALOG, ExportDialog } from './export.js'
import { TurnFilters } from './filters.js'
import { moveWithPlayer, scrollToEnd, stopFollowingOnScroll } from './follow.js'
import { SessionFooter } from './footer.js'
import { Reader } from './reader.js'
import { SettingsDialog } from './settings.js'
import { EDITOR_KEYS, TURN_SHORTCUTS } from './shortcuts.js'
import { Transcription } from './transcription.js'
import { TranslationPanel } from './translation-panel.js'
import { TurnRow } from './turn.js'
import type { SessionDetails } from './types.js'

interface SessionProps {
  reader: Reader
  session: SessionDetails
}

export function SessionView({ id }: { id: string }): VNode {
  const reader = useReader(id)

  return (
    <div class="list-screen session">
      <a class="back" href={linkBackTo('sessions')}>
        All sessions
      </a>
      <Show loaded={reader.loaded.value}>{(session) => <SessionPage reader={reader} session={session} />}</Show>
    </div>
  )
}

function useReader(id: string): Reader {
  const reader = useMemo(() => new Reader(id), [id])
  useSignals([address, reader.loaded])

  const loaded = useQuery('sessions/show', reader.query, { version: JSON.stringify(reader.query) })
  useLayoutEffect(() => reader.receive(loaded), [loaded])

  useLayoutEffect(() => {
    const stops = [listenToKeys(TURN_SHORTCUTS, reader, reader), stopFollowingOnScroll(reader), moveWithPlayer(reader)]

    return () => {
      for (const stop of stops) stop()
      reader.player.stop()
    }
  }, [reader])

  return reader
}

function SessionPage({ reader, session }: SessionProps): VNode {
  const { name, title, turnCount } = session
  useSignals([reader.focusRequest, reader.drafts.all, reader.player.playback])

  useLayoutEffect(() => {
    if (reader.isFollowing) scrollToEnd()
  }, [session, reader.isFollowing, reader.focusRequest.value])

  return (
    <>
      <div class="heading">
        <h1>
          <bdi>{title ?? name}</bdi>
        </h1>
        {turnCount > 0 && (
          <button type="button" onClick={() => showDialog(EXPORT_DIALOG)}>
            Save as a file…
          </button>
        )}
      </div>
      <TranslationPanel reader={reader} session={session} />
      <Transcription session={session} />

      {turnCount > 0 && <TurnFilters reader={reader} session={session} />}
      <div class="list-body">{turnCount > 0 && <Turns reader={reader} session={session} />}</div>
      <SessionFooter reader={reader} session={session} />

      <SettingsDialog session={session} />
      <ExportDialog session={session} />
      <KeysDialog shortcuts={TURN_SHORTCUTS} editorKeys={EDITOR_KEYS} />
    </>
  )
}

function Turns({ reader, session }: SessionProps): VNode {
  const { current, heard } = reader
  const presentation = session.language ? session.effective.presentation : 'source'

  if (session.turns.length === 0) {
    return (
      <Empty title="No turn matches" hint="Try other words, or another filter.">
        <button type="button" class="link" onClick={() => reader.showAll()}>
          Show all turns
        </button>
      </Empty>
    )
  }

  return (
    <div class="units" aria-busy={!reader.isSettled}>
      <ol class={`card turns showing-${presentation}`} aria-label="Turns">
        {session.turns.map((turn) => (
          <TurnRow
            // A turn that is transcribed again gets a new id, and its editor must keep the keyboard.
            key={turn.position}
            reader={reader}
            session={session}
            turn={turn}
            isCurrent={turn === current}
            isHeard={turn === heard}
          />
        ))}
      </ol>
    </div>
  )
}
