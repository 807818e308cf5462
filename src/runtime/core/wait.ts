import type { Clock } from '../contracts/index.js'

const POLL_MS = 100

export interface WaitOptions {
  clock: Clock
  signal: AbortSignal
  pollMs?: number
  /** Called once, if the first attempt gives nothing. */
  onWait?(): void
}

/** Repeats the attempt until it gives something other than undefined. */
export async function waitFor<Found>(
  attempt: () => Found | undefined | Promise<Found | undefined>,
  { clock, signal, pollMs = POLL_MS, onWait }: WaitOptions,
): Promise<Found> {
  for (let tries = 0; ; tries++) {
    const found = await attempt()
    if (found !== undefined) return found

    if (tries === 0) onWait?.()
    await clock.sleep(pollMs, signal)
  }
}
