// On Windows a rename fails while another program has either file open, as virus scanners do just after a write.
import { renameSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'

const IN_USE = ['EPERM', 'EACCES', 'EBUSY']
const PAUSE_MS = 50
/** Three seconds: the whole process waits, and its leases must not run out. */
const BLOCKING_RETRIES = 60
/** A minute, since a scanner takes long over a model. */
const BACKGROUND_RETRIES = 1200

/** `beforeEachTry` stops the rename by throwing. */
export function renameWithRetries(from: string, to: string, beforeEachTry?: () => void): void {
  for (let retries = 0; ; retries++) {
    beforeEachTry?.()
    try {
      renameSync(from, to)
      return
    } catch (error) {
      if (!isInUse(error) || retries === BLOCKING_RETRIES) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS)
    }
  }
}

export async function renameInBackground(from: string, to: string, signal: AbortSignal): Promise<void> {
  for (let retries = 0; ; retries++) {
    try {
      return await rename(from, to)
    } catch (error) {
      if (!isInUse(error) || retries === BACKGROUND_RETRIES) throw error
      await sleep(PAUSE_MS, undefined, { signal })
    }
  }
}

function isInUse(error: unknown): boolean {
  return process.platform === 'win32' && IN_USE.includes((error as NodeJS.ErrnoException).code ?? '')
}
