// Work opens in quick steps rather than all at once, so that the first rejection can stop the rest.

export interface Opening {
  sent: number
  nextAt: number
}

/** Also the most that go together after a delay: on a busy machine, the rejections are late too. */
export const AT_ONCE = 12
/** These leave while connections are still being made, when a rejection is slowest to come back. */
const CAREFUL = { requests: 64, spacingMs: 10 }
const SPACING_MS = 3

export function newOpening(now: number): Opening {
  return { sent: 0, nextAt: now - AT_ONCE * CAREFUL.spacingMs }
}

export function takeOpeningSlot(opening: Opening, now: number): void {
  const spacingMs = ++opening.sent < CAREFUL.requests ? CAREFUL.spacingMs : SPACING_MS
  opening.nextAt = Math.max(opening.nextAt, now - (AT_ONCE - 1) * spacingMs) + spacingMs
}
