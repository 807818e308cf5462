// What follows a job's last commit. None of it can undo or fail the job.
import { toProblem } from '../../../core/problems.js'
import type { Workspace } from '../../../core/workspace.js'
import { afterSourceCommitted } from '../../tracks/source-hooks.js'
import { findSession } from '../../transcripts/sessions.js'
import type { TranscriptionJob } from '../jobs/rows.js'
import { makeDueTitles, type TitleOptions } from '../rewriting/titles.js'

const NOTIFY_TIMEOUT_MS = 30_000

export async function afterCompletion(
  workspace: Workspace,
  job: TranscriptionJob,
  options: TitleOptions,
): Promise<void> {
  const steps = {
    'The title': () => makeDueTitles(workspace, { ...options, sessionId: job.sessionId }),
    'The notify command': () => notify(workspace, job, options.signal),
    "The session's translation": () => afterSourceCommitted(workspace, job.sessionId, options),
  }

  for (const [name, step] of Object.entries(steps)) {
    try {
      await step()
    } catch (error) {
      options.signal.throwIfAborted()
      workspace.reporter.warn(`${name} failed, but the transcript is saved: ${toProblem(error).message}`)
    }
  }
}

async function notify(workspace: Workspace, job: TranscriptionJob, signal: AbortSignal): Promise<void> {
  const command = workspace.settings().transcription?.notify
  if (!command) return

  const { runProjectCommand } = await import('../../../core/process/project-command.js')
  const session = findSession(await workspace.database(), job.sessionId)
  const { outcome, exitCode, output } = await runProjectCommand(command, {
    cwd: workspace.root,
    secrets: await workspace.secrets(),
    timeoutMs: NOTIFY_TIMEOUT_MS,
    signal,
    variables: {
      DRAGOMAN_JOB_ID: job.id,
      DRAGOMAN_RECORDING_ID: job.recordingId,
      DRAGOMAN_SESSION_ID: job.sessionId,
      DRAGOMAN_SESSION_NAME: session?.name ?? '',
      DRAGOMAN_SESSION_TITLE: session?.title ?? '',
    },
  })

  const ending = outcome === 'failed' ? `exit ${exitCode}` : outcome.replace('_', ' ')
  if (outcome !== 'passed') throw new Error(`${command[0]}: ${ending}. ${output}`.trim())
}
