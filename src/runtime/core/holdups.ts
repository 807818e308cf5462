// Why work stands still, in a form that is stored for other processes to show.
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { problemSchema } from './problems.js'
import { redacted } from './redacted-problem.js'
import type { Holdup, Progress, Reporter } from './reporter.js'
import type { Workspace } from './workspace.js'

export const storedHoldupSchema = problemSchema.extend({
  until: z.iso.datetime().optional().describe('When it is tried again, if that is known'),
})

export type StoredHoldup = z.output<typeof storedHoldupSchema>

/** A reporter that passes everything on, and tells `listener` what has held the work up for longest, whenever that changes. */
export function notingHoldups(reporter: Reporter, listener: (holdup: StoredHoldup | undefined) => void): Reporter {
  const holdups = new Map<string, Holdup>()
  let told: StoredHoldup | undefined

  function note(subject: string, holdup: Holdup | undefined): void {
    if (holdup) holdups.set(subject, holdup)
    else holdups.delete(subject)

    const [oldest] = holdups.values()
    const current = oldest && storable(oldest)
    if (isDeepStrictEqual(current, told)) return

    told = current
    listener(current)
  }

  return {
    info: (message) => reporter.info(message),
    warn: (message) => reporter.warn(message),
    heldUp: note,
    progress: (progress) => {
      if (progress.unit === 'bytes') note(progress.label, downloadOf(progress))
      reporter.progress(progress)
    },
  }
}

/** A workspace whose calls to a model have what holds them up stored, where every process can read it. */
export function storingHoldups(workspace: Workspace, store: (waiting: StoredHoldup | null) => void): Workspace {
  const reporter = notingHoldups(workspace.reporter, (holdup) => {
    try {
      store(holdup ? redacted(workspace, holdup) : null)
    } catch {
      // The work's own next write meets the same fault, and reports it.
    }
  })
  return workspace.withSignal(workspace.signal, reporter)
}

function storable({ until, ...reason }: Holdup): StoredHoldup {
  return { ...reason, until: until === undefined ? undefined : new Date(Math.ceil(until / 1000) * 1000).toISOString() }
}

function downloadOf({ label, done, total }: Progress): Holdup | undefined {
  const message = `${label}: ${Math.floor((100 * done) / total)}%.`
  return done < total ? { code: 'DOWNLOADING', message } : undefined
}
