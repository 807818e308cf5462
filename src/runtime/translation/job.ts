import type { Policy } from '../config/policy.js'
import type { FormatEntry, Pair } from '../contracts/index.js'

/** One source in one locale. Paths are relative to the project. */
export interface Job {
  source: string
  output: string
  lock: string
  locale: string
  format: FormatEntry
  policy: Policy
  /** Set when the output is filled in place from its own message ids. */
  catalog?: Pair<unknown>['catalog']
  /** The audio or video that `source` is the transcript of. */
  recording?: string
  /** Where the locale is asked for. */
  declaredAt: { file: string; line: number }
  /** Whether an overlay describes the locale, which makes even an unknown one deliberate. */
  hasOverlay: boolean
}

export const LOCKS_FOLDER = '.dragoman/locks'

export function lockPath(source: string, locale: string): string {
  return `${LOCKS_FOLDER}/${source}/${locale}.lock`
}

/** The file that a job's units are written in. */
export function unitsFile(job: Job, targetExists: boolean): string {
  return job.catalog && targetExists ? job.output : job.source
}
