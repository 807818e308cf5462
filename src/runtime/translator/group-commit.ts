import type { Checkpoint } from '../core/store/stores.js'

type Save = (checkpoints: readonly Checkpoint[]) => Promise<void>

/** Replies that arrive together share one transaction, since each waits for the disk. None waits for a later reply. */
export function groupCommits(save: Save): Save {
  let open: { parts: (readonly Checkpoint[])[]; committed: Promise<void> } | undefined

  return (checkpoints) => {
    if (!open) {
      const parts: (readonly Checkpoint[])[] = []
      const committed = new Promise(setImmediate).then(() => {
        open = undefined
        return save(parts.flat())
      })
      open = { parts, committed }
    }

    open.parts.push(checkpoints)
    return open.committed
  }
}
