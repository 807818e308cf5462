// Tells an MCP client that a call is still at work. Clients give up on one that stays silent for a minute.
import type { Reporter } from '../../core/reporter.js'

/** Also while nothing moves, as when a model takes minutes over one reply. */
const INTERVAL_MS = 2000

export interface CallProgress {
  /** The protocol wants it to rise with each notice, so it counts the notices. */
  progress: number
  /** The latest of the work's own reports. */
  message?: string
}

/** Runs `work` with a reporter whose progress is also sent to the client. */
export async function withProgress<Result>(
  reporter: Reporter,
  send: (progress: CallProgress) => void,
  work: (reporter: Reporter) => Promise<Result>,
): Promise<Result> {
  let notices = 0
  let message: string | undefined
  const timer = setInterval(() => send({ progress: ++notices, message }), INTERVAL_MS)

  try {
    return await work({
      info: (text) => reporter.info(text),
      warn: (text) => reporter.warn(text),
      progress(progress) {
        message = `${progress.label}: ${progress.done}/${progress.total}`
        reporter.progress(progress)
      },
    })
  } finally {
    clearInterval(timer)
  }
}
