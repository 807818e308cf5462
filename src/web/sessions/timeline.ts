// The page gives times as the exports do: a session's recordings follow one another.
import type { SessionDetails, ShownTurn } from './types.js'

/** Undefined for a turn that was typed without times. */
export function spanOf(
  { recordings }: SessionDetails,
  turn: ShownTurn,
): { startMs: number; endMs: number } | undefined {
  if (turn.startMs === null) return undefined

  const offsetMs = recordings.find(({ id }) => id === turn.recordingId)?.offsetMs ?? 0
  return { startMs: offsetMs + turn.startMs, endMs: offsetMs + (turn.endMs ?? turn.startMs) }
}

export function durationOf({ recordings }: SessionDetails): number {
  return recordings.reduce((total, { durationMs }) => total + durationMs, 0)
}

/** Reads 12:30 or 1:02:10. The page shows whole seconds, so it stands for the end of that second. */
export function momentIn(text: string): number | undefined {
  if (!/^\d{1,4}(:\d\d?){1,2}$/.test(text)) return undefined
  return 1000 * text.split(':').reduce((seconds, part) => 60 * seconds + Number(part), 0) + 999
}

export function hasTimes({ recordings, turns }: SessionDetails): boolean {
  return recordings.length > 0 || turns.some(({ startMs }) => startMs !== null)
}
