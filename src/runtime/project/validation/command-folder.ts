// Where a project's `extract` and `validation` commands run: the working tree, or a publishing run's private worktree.

/** A file that commands are to see at its real path. */
export interface Placement {
  path: string
  bytes: Buffer
  /** Says who wrote the file's texts, in case someone edits it after a crash and it has to stay. */
  lock?: { path: string; text: string }
  /** Holds the people's texts that the file no longer has, for the same case. */
  archive?: { path: string; text: string }
}

export interface PlacedFile {
  /** The file as it is now, which differs from the placement if a command or a person has changed it. */
  read(): Buffer
  /** Puts back what stood there before. `isSaved` says that the caller goes on with what it has read. */
  takeOut(isSaved: boolean): void
}

export interface OpenFolder {
  /** Stands for the project's root. */
  root: string
  place(placement: Placement): PlacedFile
}

export interface CommandFolder {
  /** No other run has a candidate in the folder while `work` goes on. */
  use<Result>(signal: AbortSignal, work: (folder: OpenFolder) => Promise<Result>): Promise<Result>
}

/** Lets the validations that one run makes side by side share a lock: the first takes it, and the last releases it. */
export function sharedWhileInUse<Held extends { release(): void }>(
  take: (signal: AbortSignal) => Promise<Held>,
): <Result>(signal: AbortSignal, work: (held: Held) => Promise<Result>) => Promise<Result> {
  let taking: Promise<Held> | undefined
  let users = 0

  return async (signal, work) => {
    let held: Held | undefined
    users++

    try {
      taking ??= take(signal)
      held = await taking
      return await work(held)
    } finally {
      if (--users === 0) {
        taking = undefined
        held?.release()
      }
    }
  }
}
