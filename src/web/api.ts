// The page's only way to the service. Its types are those of the operations themselves.
import type * as z from 'zod'
import type { Problem } from '../runtime/contracts/index.js'
import type * as survey from '../runtime/project/survey.js'
import type * as runs from '../runtime/runs/operations.js'
import type * as sessions from '../runtime/speech/sessions/operations.js'
import type * as jobs from '../runtime/speech/transcription/operations/jobs.js'

interface Operations {
  'project/status': typeof survey.projectStatus
  'runs/start': typeof runs.startTranslation
  'runs/list': typeof runs.listRuns
  'runs/show': typeof runs.showRun
  'runs/cancel': typeof runs.cancelRun
  'jobs/list': typeof jobs.listJobs
  'jobs/retry': typeof jobs.retryJob
  'jobs/cancel': typeof jobs.cancelJob
  'sessions/list': typeof sessions.listSessions
  'sessions/show': typeof sessions.showSession
  'sessions/set': typeof sessions.setSession
  'sessions/export': typeof sessions.exportSession
  'sessions/correct': typeof sessions.correctSession
  'sessions/editTranslation': typeof sessions.editTranslation
  'sessions/retry': typeof sessions.retrySession
  'sessions/cancel': typeof sessions.cancelSession
}

export type Route = keyof Operations
export type RouteInput<Of extends Route> = z.input<Operations[Of]['input']>
export type RouteResult<Of extends Route> = z.output<Operations[Of]['result']>

export class ApiError extends Error {
  readonly problem: Problem

  constructor(problem: Problem) {
    super(problem.message)
    this.problem = problem
  }
}

export const UNREACHABLE = {
  code: 'UNREACHABLE',
  message: 'The service does not answer.',
  hint: 'Start it again with `dragoman serve`.',
}

export function problemOf(error: unknown): Problem {
  return error instanceof ApiError ? error.problem : { code: 'PAGE_ERROR', message: String(error) }
}

/** Takes the token out of the address, so that it is in no bookmark or screenshot. Storage is for this port alone. */
export function signInFromLink(): boolean {
  const token = /^#token=(.+)/.exec(location.hash)?.[1]
  if (!token) return false

  localStorage.setItem('token', decodeURIComponent(token))
  history.replaceState(null, '', '#/')
  return true
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { authorization: `Bearer ${localStorage.getItem('token') ?? ''}`, 'content-type': 'application/json' }
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() =>
    Promise.reject(new ApiError(UNREACHABLE)),
  )

  if (!response.ok) throw new ApiError(((await response.json()) as { error: Problem }).error)
  return response
}

export async function call<Of extends Route>(route: Of, input: RouteInput<Of>): Promise<RouteResult<Of>> {
  return (await request(route, { method: 'POST', body: JSON.stringify(input) })).json()
}
