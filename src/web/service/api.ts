// The page's only way to the service. Its types are those of the operations themselves.
import type * as z from 'zod'
import type { Problem } from '../../runtime/contracts/index.js'
import type * as estimate from '../../runtime/runs/estimate.js'
import type * as exchange from '../../runtime/runs/exchange/operations.js'
import type * as runs from '../../runtime/runs/operations.js'
import type * as review from '../../runtime/runs/review/operations.js'
import type * as status from '../../runtime/runs/status.js'
import type * as sessions from '../../runtime/speech/sessions/operations.js'
import type * as choices from '../../runtime/speech/transcription/operations/choices.js'
import type * as jobs from '../../runtime/speech/transcription/operations/jobs.js'
import type * as recordings from '../../runtime/speech/transcription/operations/recordings.js'

interface Operations {
  'project/status': typeof status.projectStatus
  'project/estimate': typeof estimate.estimateRun
  'runs/launch': typeof runs.launchTranslation
  'runs/failures': typeof runs.listFailures
  'runs/list': typeof runs.listRuns
  'runs/show': typeof runs.showRun
  'runs/cancel': typeof runs.cancelRun
  'review/list': typeof review.listUnits
  'review/choices': typeof review.reviewChoices
  'review/show': typeof review.showUnit
  'review/approve': typeof review.approveUnits
  'review/unapprove': typeof review.unapproveUnits
  'review/edit': typeof review.editUnits
  'review/redo': typeof review.redoUnits
  'review/restore': typeof review.restoreUnits
  'review/export': typeof exchange.exportUnits
  'review/import': typeof exchange.importUnits
  'jobs/list': typeof jobs.listJobs
  'jobs/retry': typeof jobs.retryJob
  'jobs/cancel': typeof jobs.cancelJob
  'jobs/restart': typeof jobs.restartTranscription
  'jobs/choices': typeof choices.transcriptionChoices
  'recordings/repair': typeof recordings.repairRecording
  'recordings/finish': typeof recordings.finishOpenRecording
  'sessions/list': typeof sessions.listSessions
  'sessions/show': typeof sessions.showSession
  'sessions/set': typeof sessions.setSession
  'sessions/export': typeof sessions.exportSession
  'sessions/correct': typeof sessions.correctSession
  'sessions/editTranslation': typeof sessions.editTranslation
  'sessions/translate': typeof sessions.translateSession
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
  hint: 'Start it again with `dragoman serve`. This page then goes on, with what you have typed.',
}

export function problemOf(error: unknown): Problem {
  return error instanceof ApiError ? error.problem : { code: 'PAGE_ERROR', message: String(error) }
}

/** Storage is for this port alone, and all of its tabs share it. */
export const STORED_KEY = 'key'

export async function request(
  path: string,
  init: RequestInit = {},
  secret = localStorage.getItem(STORED_KEY) ?? '',
): Promise<Response> {
  const headers = { authorization: `Bearer ${secret}`, 'content-type': 'application/json' }
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(unreachable)

  if (!response.ok) throw new ApiError(((await response.json().catch(unreachable)) as { error: Problem }).error)
  return response
}

export async function call<Of extends Route>(
  route: Of,
  input: RouteInput<Of>,
  signal?: AbortSignal,
): Promise<RouteResult<Of>> {
  const response = await request(route, { method: 'POST', body: JSON.stringify(input), signal })
  return response.json().catch(unreachable)
}

function unreachable(): never {
  throw new ApiError(UNREACHABLE)
}

/** Such a request was not at fault, and can be sent again when the page is connected. */
export function isConnectionProblem({ code }: Problem): boolean {
  return code === UNREACHABLE.code || code === 'TOKEN_REQUIRED'
}
