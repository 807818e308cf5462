/** Time as a dependency, so that tests can run in virtual time. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number
  /** Rejects with the signal's reason when it is aborted. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>
}

/** Returns a number from 0 up to, but not including, 1. */
export type Random = () => number

export type Environment = Readonly<Record<string, string | undefined>>
