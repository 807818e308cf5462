// Private worktrees stay between runs, since checking out a large repository takes long. Each is in a numbered folder
// that one run at a time may lock.
import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { readIfPresent } from '../../core/files/atomic.js'
import { tryFileLock } from '../../core/files/file-lock.js'

export interface WorktreeSlot {
  number: number
  /** Empty, or as its last user left it. */
  folder: string
  /** What the last user gave to `release`. */
  lastUse: string | undefined
  /** `use` names the use that has ended. If it is undefined, the folder is not used again. */
  release(use: string | undefined): void
}

/** Missing while the slot is in use, and so also after a crash. */
const LAST_USE = 'last-use'
const UNUSED_FOR_MS = 24 * 3_600_000

/** Never waits: where every slot is taken, it adds one. */
export function takeSlot(parent: string, preferred = 0): WorktreeSlot {
  let slot = trySlot(parent, preferred)
  for (let number = 0; !slot; number++) slot = trySlot(parent, number)
  return slot
}

/** Deletes the worktrees that dead runs have left, and those that only a busy moment needed. */
export function removeAbandonedSlots(parent: string): void {
  for (const name of readdirSync(parent).filter((entry) => /^\d+$/.test(entry))) {
    const lock = tryFileLock(join(parent, `${name}.lock`))

    try {
      const usedAt = statSync(join(parent, name, LAST_USE), { throwIfNoEntry: false })?.mtimeMs ?? 0
      if (lock && Date.now() - usedAt > UNUSED_FOR_MS) remove(join(parent, name))
    } finally {
      lock?.release()
    }
  }
}

function trySlot(parent: string, number: number): WorktreeSlot | undefined {
  const lock = tryFileLock(join(parent, `${number}.lock`))
  if (!lock) return undefined

  const home = join(parent, String(number))
  const record = join(home, LAST_USE)
  const [known, lastUse] = readIfPresent(record)?.toString().split(' ') ?? []
  // A dead run's command may still be writing to the old paths, so the new folder gets another name.
  const name = known || randomUUID().slice(0, 8)

  remove(known ? record : home)
  mkdirSync(join(home, name), { recursive: true })

  return {
    number,
    folder: join(home, name),
    lastUse,
    release(use) {
      try {
        if (use) writeFileSync(record, `${name} ${use}`)
      } finally {
        lock.release()
      }
    },
  }
}

/** What cannot be deleted now, such as the files that a container made as root, must not stop the run. */
function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 })
  } catch {
    // The next run tries again.
  }
}
