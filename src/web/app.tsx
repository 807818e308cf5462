import { render, type VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { signInFromLink, UNREACHABLE } from './api.js'
import { CoverageView } from './coverage.js'
import { JobsView } from './jobs.js'
import { useConnection } from './live.js'
import { Badge, Empty, Notice } from './parts.js'
import { RunsView, RunView } from './runs.js'
import { SessionView } from './session.js'
import { SessionsView } from './sessions.js'

const TABS = { coverage: 'Coverage', runs: 'Runs', jobs: 'Transcription', sessions: 'Sessions' }

function viewOf(tab: string, id: string | undefined): VNode {
  if (tab === 'runs') return id ? <RunView key={id} id={id} /> : <RunsView />
  if (tab === 'sessions') return id ? <SessionView key={id} id={id} /> : <SessionsView />
  return tab === 'jobs' ? <JobsView /> : <CoverageView />
}

function App(): VNode {
  const { state, project } = useConnection()
  const [hash, setHash] = useState(location.hash)
  const [, tab, id] = hash.split('/')
  const current = tab && tab in TABS ? tab : 'coverage'

  useEffect(
    () => addEventListener('hashchange', () => (signInFromLink() ? location.reload() : setHash(location.hash))),
    [],
  )
  useEffect(() => {
    document.title = project ? `${project} · Dragoman` : 'Dragoman'
  }, [project])

  return (
    <>
      <header class="top">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <strong>{project ?? 'Dragoman'}</strong>
        <nav aria-label="Views">
          {Object.entries(TABS).map(([name, label]) => (
            <a key={name} href={`#/${name}`} aria-current={name === current ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <span role="status">
          <Badge state={state} />
        </span>
      </header>
      <main>
        <Notice problem={state === 'offline' ? UNREACHABLE : undefined} />
        {state === 'signed out' ? (
          <Empty
            title="Not signed in"
            hint="Open the link that `dragoman serve` printed. It changes with each start, unless `DRAGOMAN_TOKEN` is set."
          />
        ) : (
          viewOf(current, id)
        )}
      </main>
    </>
  )
}

signInFromLink()
render(<App />, document.body)
