const LONGEST_STRETCH_MS = 50

let lastPause = performance.now()

/** For long loops of synchronous work, which would otherwise keep signals, replies and lease renewals waiting. */
export async function letOthersRun(): Promise<void> {
  if (performance.now() - lastPause < LONGEST_STRETCH_MS) return

  await new Promise(setImmediate)
  lastPause = performance.now()
}
