import type { Problem } from '../contracts/index.js'

export interface Progress {
  /** Names the bar: a later report with the same label replaces this one. */
  label: string
  done: number
  total: number
  unit?: 'bytes'
  /** Such as speed and time left. */
  detail?: string
}

/** Why work stands still, though nothing has failed for good. */
export interface Holdup extends Pick<Problem, 'code' | 'message' | 'hint'> {
  /** When it is tried again, in milliseconds since the epoch. */
  until?: number
}

/** Where the runtime tells a person what is going on. Results are returned, not reported. */
export interface Reporter {
  progress(progress: Progress): void
  info(message: string): void
  warn(message: string): void
  /** Says what holds `subject` up now. Undefined when it goes on. */
  heldUp?(subject: string, holdup: Holdup | undefined): void
}

export const silentReporter: Reporter = { progress() {}, info() {}, warn() {} }
