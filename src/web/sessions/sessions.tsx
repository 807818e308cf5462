// The list of sessions.
import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { languageName } from '../../runtime/contracts/locale.js'
import type { JobView } from '../../runtime/speech/transcription/operations/views.js'
import { JobBadge } from '../jobs/job-state.js'
import {
  Badge,
  count,
  counted,
  Empty,
  KeyLine,
  KeysDialog,
  listenToKeys,
  Pager,
  Pills,
  SearchField,
  Show,
  When,
} from '../parts/index.js'
import { useQuery } from '../service/live.js'
import { useSignals } from '../service/signal.js'
import { address, linkTo } from '../shell/address.js'
import { SessionList, STATE_FILTERS } from './session-list.js'
import { listShortcuts } from './shortcuts.js'
import { UNFINISHED } from './transcription.js'
import { badgeOf } from './translation-state.js'
import type { ListedSession } from './types.js'

const JOBS_LOOKED_AT = 500

const SHORTCUTS = listShortcuts<SessionList>('session', [
  { keys: ['Enter'], label: 'open', description: 'Open the session', run: (list) => list.open() },
])

export function SessionsView(): VNode {
  const list = useSessionList()
  const jobs = useQuery('jobs/list', { status: UNFINISHED, limit: JOBS_LOOKED_AT }, { isCostly: true }).value?.jobs
  const { search = '', state = '' } = address.value.parameters
  const { sessions, current, query } = list

  return (
    <div class="list-screen">
      <h1 class="visually-hidden">Sessions</h1>
      <div class="list-bar">
        <search class="toolbar">
          <SearchField
            placeholder="Search names, tags and what was said"
            value={search}
            onSearch={(typed) => list.filter({ search: typed })}
            onLeave={() => list.takeKeyboard()}
            onFocus={() => {
              list.wantsFocus.value = false
            }}
          />
        </search>
        <div class="toolbar">
          <Pills
            label="State of the translation"
            choices={STATE_FILTERS}
            chosen={state}
            onChoose={(chosen) => {
              list.filter({ state: chosen })
              list.takeKeyboard()
            }}
          />
        </div>
      </div>

      <div class="list-body units" aria-busy={!list.isSettled}>
        <Show loaded={list.loaded.value}>
          {() =>
            sessions.length === 0 ? (
              <NoSessions isFiltered={Boolean(query.search || query.states || query.offset)} />
            ) : (
              <ol class="card" aria-label="Sessions">
                {sessions.map((session) => (
                  <SessionRow
                    key={session.id}
                    list={list}
                    session={session}
                    job={jobs?.find(({ sessionId }) => sessionId === session.id)}
                    isCurrent={session === current}
                  />
                ))}
              </ol>
            )
          }
        </Show>
      </div>

      <footer class="list-footer toolbar">
        <KeyLine shortcuts={SHORTCUTS} />
        <span class="spacer" />
        <Pager
          earlier={query.offset}
          shown={sessions.length}
          hasMore={list.loaded.value.value?.more ?? false}
          labels={['Newer', 'Older']}
          onTurn={(step) => list.turnPage(step)}
        />
      </footer>
      <KeysDialog shortcuts={SHORTCUTS} />
    </div>
  )
}

function useSessionList(): SessionList {
  const list = useMemo(() => new SessionList(), [])
  useSignals([address, list.loaded, list.wantsFocus])

  // A search reads every transcript.
  const options = { version: JSON.stringify(list.query), isCostly: Boolean(list.query.search) }
  const loaded = useQuery('sessions/list', list.query, options)

  useLayoutEffect(() => {
    list.loaded.value = loaded
  }, [loaded])
  useLayoutEffect(() => listenToKeys(SHORTCUTS, list, list), [list])
  return list
}

function NoSessions({ isFiltered }: { isFiltered: boolean }): VNode {
  return isFiltered ? (
    <Empty title="No session matches" hint="Try other words, or another state.">
      <a href={linkTo('sessions')}>Show all sessions</a>
    </Empty>
  ) : (
    <Empty title="No sessions yet" hint="A session is a transcript with its translations. `dragoman record` makes one.">
      <a href={linkTo('jobs')}>Transcribe a file</a>
    </Empty>
  )
}

interface SessionRowProps {
  list: SessionList
  session: ListedSession
  /** Its newest transcription that is not finished. */
  job: JobView | undefined
  isCurrent: boolean
}

function SessionRow({ list, session, job, isCurrent }: SessionRowProps): VNode {
  const { name, title, tags, turnCount, tracks, updatedAt } = session
  const link = useRef<HTMLAnchorElement>(null)
  const badge = badgeOf(session)
  const translations = tracks.map(({ language, translated }) => {
    const part = translated < turnCount ? ` (${count(translated)})` : ''
    return `${languageName(language) ?? language}${part}`
  })

  useLayoutEffect(() => {
    if (!isCurrent || !list.wantsFocus.value || !list.isSettled) return

    link.current?.focus({ preventScroll: true })
    link.current?.closest('li')?.scrollIntoView({ block: 'nearest' })
    list.wantsFocus.value = false
  })

  function onClick(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return

    event.preventDefault()
    list.open(session)
  }

  return (
    <li class="unit session-row" aria-current={isCurrent || undefined}>
      <div>
        <a ref={link} href={list.linkTo(session)} tabIndex={isCurrent ? 0 : -1} onClick={onClick}>
          <bdi>{name}</bdi>
        </a>
        <small class="muted">
          <bdi>{[title, ...tags].filter(Boolean).join(' · ')}</bdi>
        </small>
      </div>
      <div>
        {[counted(turnCount, 'turn'), ...translations].join(' · ')}
        <small class="muted">
          <When at={updatedAt} />
        </small>
      </div>
      <div class="toolbar">
        {job && <JobBadge job={job} />}
        {badge && <Badge {...badge} />}
      </div>
    </li>
  )
}
