export interface Progress {
  /** Names the bar: a later report with the same label replaces this one. */
  label: string
  done: number
  total: number
  unit?: 'bytes'
  /** Such as speed and time left. */
  detail?: string
}

/** Where the runtime tells a person what is going on. Results are returned, not reported. */
export interface Reporter {
  progress(progress: Progress): void
  info(message: string): void
  warn(message: string): void
}

export const silentReporter: Reporter = { progress() {}, info() {}, warn() {} }
