// One session: the state of its translation, and its source beside a track.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { ActionButton, count, Empty, Notice, Show, saveFile } from '../parts/index.js'
import { ApiError, call, type RouteInput, type RouteResult } from '../service/api.js'
import { useQuery } from '../service/live.js'
import { Automation } from './automation.js'
import { usePlayer } from './player.js'
import { TurnRow } from './turn.js'

export type SessionDetails = RouteResult<'sessions/show'>

const PAGE = 200
const FORMATS = ['txt', 'srt', 'vtt'] as const

async function download(
  { id, name, language }: SessionDetails,
  format: RouteInput<'sessions/export'>['format'],
): Promise<void> {
  const { content, untranslated } = await call('sessions/export', {
    session: id,
    format,
    language: language ?? undefined,
  })
  saveFile([name, language, format].filter(Boolean).join('.'), content)

  if (untranslated > 0) {
    const message = `Saved, but not all of it is in ${language}: ${count(untranslated)} of its turns kept their source.`
    throw new ApiError({ code: 'TRANSLATION_MISSING', message })
  }
}

export function SessionView({ id }: { id: string }): VNode {
  const [language, setLanguage] = useState<string>()
  // Undefined follows the end of a session that is still growing.
  const [after, setAfter] = useState<number | undefined>(0)
  const loaded = useQuery('sessions/show', { session: id, language, after, last: true, limit: PAGE })
  const player = usePlayer()

  return (
    <Show loaded={loaded}>
      {(session) => {
        const first = session.turns[0]?.position ?? 1
        // The selected language has no track until its first pass.
        const languages = new Set([session.selectedLanguage, ...session.tracks.map((track) => track.language)])
        const formats = session.turns.some(({ startMs }) => startMs !== null) ? FORMATS : FORMATS.slice(0, 1)

        return (
          <>
            <div class="heading">
              <h1 dir="auto">{session.title ?? session.name}</h1>
              {languages.size > 1 && (
                <select
                  aria-label="Translation"
                  value={session.language ?? ''}
                  onChange={({ currentTarget }) => setLanguage(currentTarget.value)}
                >
                  {[...languages].map((one) => (
                    <option key={one}>{one}</option>
                  ))}
                </select>
              )}
              {session.turnCount > 0 &&
                formats.map((format) => (
                  <ActionButton key={format} label={`Save .${format}`} work={() => download(session, format)} />
                ))}
            </div>
            <Automation session={session} />
            <Notice problem={player.problem} />

            {session.turnCount === 0 ? (
              <Empty
                title="Nothing has been said yet"
                hint="Turns appear here when a recording is finished, or after `dragoman sessions append`."
              />
            ) : (
              <ol class={`card turns ${session.language ? session.effective.presentation : 'source'}`}>
                {session.turns.map((turn) => (
                  <TurnRow key={turn.id} session={session} turn={turn} player={player} />
                ))}
              </ol>
            )}

            {session.turnCount > PAGE && (
              <div class="toolbar">
                <span class="muted">
                  Turns {count(first)} to {count(first + session.turns.length - 1)} of {count(session.turnCount)}
                </span>
                <button type="button" disabled={first === 1} onClick={() => setAfter(Math.max(0, first - 1 - PAGE))}>
                  Earlier
                </button>
                <button
                  type="button"
                  disabled={session.next === null}
                  onClick={() => setAfter(session.next ?? undefined)}
                >
                  Later
                </button>
                <button type="button" disabled={after === undefined} onClick={() => setAfter(undefined)}>
                  Follow the latest
                </button>
              </div>
            )}
          </>
        )
      }}
    </Show>
  )
}
