import { render, type VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { CoverageView } from './coverage/coverage.js'
import { JobsView } from './jobs/jobs.js'
import { Badge, Empty, Notice } from './parts/index.js'
import { ReviewView } from './review/review.js'
import { RunView } from './runs/run.js'
import { RunsView } from './runs/runs.js'
import { UNREACHABLE } from './service/api.js'
import { connect, connection } from './service/connection.js'
import { useSignal } from './service/signal.js'
import { SessionView } from './sessions/session.js'
import { SessionsView } from './sessions/sessions.js'
import { followAddress, linkBackTo, useAddress } from './shell/address.js'
import { ignoreDoubleClicks } from './shell/double-clicks.js'

const SCREENS = { coverage: 'Coverage', review: 'Review', runs: 'Runs', jobs: 'Transcription', sessions: 'Sessions' }
type Screen = keyof typeof SCREENS

const SIGN_IN_HINT = 'Open the link that `dragoman serve` printed when it last started.'

function viewOf(screen: Screen, id: string | undefined): VNode {
  if (screen === 'review') return <ReviewView />
  if (screen === 'runs') return id ? <RunView key={id} id={id} /> : <RunsView />
  if (screen === 'sessions') return id ? <SessionView key={id} id={id} /> : <SessionsView />
  return screen === 'jobs' ? <JobsView /> : <CoverageView />
}

function App(): VNode {
  const { state, project } = useSignal(connection)
  const { screen, id } = useAddress()
  const current = Object.hasOwn(SCREENS, screen) ? (screen as Screen) : 'coverage'

  useEffect(() => {
    document.title = [SCREENS[current], project, 'Dragoman'].filter(Boolean).join(' · ')
  }, [current, project])

  return (
    <>
      <header class="top">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <strong>{project ?? 'Dragoman'}</strong>
        <nav aria-label="Views">
          {Object.entries(SCREENS).map(([name, label]) => (
            <a key={name} href={linkBackTo(name)} aria-current={name === current ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <span role="status">
          <Badge state={state} />
        </span>
      </header>
      <main key={project}>
        <Notice problem={state === 'offline' ? UNREACHABLE : undefined} />
        {state === 'signed out' ? (
          <Empty title="Not signed in" hint={SIGN_IN_HINT} />
        ) : (
          project !== undefined && viewOf(current, id)
        )}
      </main>
    </>
  )
}

await followAddress()
connect()
ignoreDoubleClicks()
render(<App />, document.body)
