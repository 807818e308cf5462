// The live terminal view. It only reads, through the same operations as every other view.
import { stripVTControlCharacters } from 'node:util'
import { widthOf } from '../runtime/contracts/text-width.js'
import { perform, type ResultOf } from '../runtime/core/operation.js'
import type { Workspace } from '../runtime/core/workspace.js'
import { listRuns } from '../runtime/runs/operations.js'
import { listSessions, type SessionView, showSession } from '../runtime/speech/sessions/operations.js'
import { listJobs } from '../runtime/speech/transcription/operations/jobs.js'
import type { JobView } from '../runtime/speech/transcription/operations/views.js'
import { formatJobs } from './job-output.js'
import { formatSession, formatSessions, formatTurns, type SessionPage } from './print-sessions.js'
import { formatTable, paint } from './terminal.js'

const SESSIONS_SHOWN = 10
const JOBS_SHOWN = 5
const RUNS_SHOWN = 5
const TURNS_SHOWN = 50

export type WatchedState = { jobs: JobView[] } & (
  | { session: SessionPage }
  | ({ sessions: SessionView[] } & ResultOf<typeof listRuns>)
)

export async function takeSnapshot(workspace: Workspace, session?: string, language?: string): Promise<WatchedState> {
  if (session !== undefined) {
    const page = await perform(workspace, showSession, { session, language, last: true, limit: TURNS_SHOWN })
    const { jobs } = await perform(workspace, listJobs, { session: page.id, limit: JOBS_SHOWN })
    return { session: page, jobs: jobs.filter(({ status }) => status !== 'complete' && status !== 'superseded') }
  }

  const limit = SESSIONS_SHOWN
  const busy = await perform(workspace, listSessions, {
    limit,
    states: ['running', 'retry_wait', 'blocked', 'pending'],
  })
  const newest = await perform(workspace, listSessions, { limit })
  const sessions = new Map([...busy.sessions, ...newest.sessions].map((one) => [one.id, one]))

  return {
    sessions: [...sessions.values()].slice(0, limit),
    ...(await perform(workspace, listJobs, { limit: JOBS_SHOWN })),
    ...(await perform(workspace, listRuns, { limit: RUNS_SHOWN })),
  }
}

/** `head` stays in sight, and `tail` scrolls under it. With `now`, a deadline counts down. */
function formatSnapshot(snapshot: WatchedState, now?: number): { head: string; tail: string } {
  const { jobs } = snapshot

  if ('session' in snapshot) {
    const { session } = snapshot
    return {
      head: [formatSession(session, now), ...(jobs.length > 0 ? [formatJobs(jobs)] : [])].join('\n\n'),
      tail: formatTurns(session.turns, session, session.language) || 'No turns yet.',
    }
  }

  const { sessions, runs } = snapshot
  const runRows = runs.map(({ id, status, startedAt, dueAt, summary, reason }) => [
    id,
    startedAt ?? `due ${dueAt}`,
    summary?.units.translated ?? '',
    reason ? `${status} (${reason.code})` : status,
  ])
  const sections = [
    sessions.length > 0 ? formatSessions(sessions, now) : 'No sessions yet.',
    jobs.length > 0 ? formatJobs(jobs) : 'No transcription jobs yet.',
    runs.length > 0 ? formatTable(['Run', 'Started', 'Translated', 'Status'], runRows) : 'No runs yet.',
  ]
  return { head: sections.join('\n\n'), tail: '' }
}

/** The whole lines that fit on a screen, where long ones wrap: the head from its start, and the tail from its end. */
export function fitToScreen({ head, tail }: { head: string; tail: string }, rows: number, columns: number): string[] {
  let left = rows
  const fits = (line: string): boolean => {
    left -= Math.max(1, Math.ceil(widthOf(stripVTControlCharacters(line)) / columns))
    return left >= 0
  }

  const top = [...head.split('\n'), ''].filter(fits)
  return [...top, ...tail.split('\n').reverse().filter(fits).reverse()]
}

/** Redraws a terminal in place. Anywhere else, it prints the view again each time that it has changed. */
export class LiveView {
  readonly #stream: NodeJS.WriteStream
  readonly #live: boolean
  #shown: string | undefined

  /** `term` is the kind of terminal, as TERM names it. */
  constructor(stream: NodeJS.WriteStream, term: string | undefined) {
    this.#stream = stream
    this.#live = Boolean(stream.isTTY) && term !== 'dumb'
  }

  show(snapshot: WatchedState, now: number): void {
    const frame = this.#live ? this.#screen(snapshot, now) : this.#plain(snapshot)
    if (frame === this.#shown) return

    const enter = this.#live ? '\x1b[?1049h\x1b[?25l' : ''
    const between = this.#live ? '' : '\n'
    this.#stream.write((this.#shown === undefined ? enter : between) + frame)
    this.#shown = frame
  }

  /** Gives the terminal back as it was. */
  close(): void {
    if (this.#live && this.#shown !== undefined) this.#stream.write('\x1b[?25h\x1b[?1049l')
  }

  #plain(snapshot: WatchedState): string {
    const { head, tail } = formatSnapshot(snapshot)
    return tail ? `${head}\n\n${tail}\n` : `${head}\n`
  }

  #screen(snapshot: WatchedState, now: number): string {
    const rows = this.#stream.rows || 24
    const lines = fitToScreen(formatSnapshot(snapshot, now), rows - 1, this.#stream.columns || 80)

    return `\x1b[H\x1b[J${lines.join('\n')}\x1b[${rows}H${paint('dim', 'Ctrl-C ends the view, and leaves all work running.')}`
  }
}
