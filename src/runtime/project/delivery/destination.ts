import { DragomanError } from '../../contracts/index.js'
import type { Publication, Run, Summary } from '../../core/run/run.js'
import type { SharedStores } from '../../core/store/stores.js'
import type { CommittedSource } from '../locks/earlier-versions.js'

/** A validated output with its lockfile. */
export interface Delivery {
  /** The locale of the output. */
  locale: string
  /** Left out when only the lockfile changes. */
  output?: { path: string; bytes: Buffer }
  /** Set when the output loses a person's text. */
  archive: { path: string; bytes: Buffer } | undefined
  lock: {
    path: string
    text: string
    /** True of the old output and of the new one, for a destination that cannot write both files at once. */
    interim: string
  }
}

export interface ListedDelivery extends Delivery {
  /** Set when a new output has to be named in a file such as `po/LINGUAS`. */
  localeList?: { path: string; bytes: Buffer }
  /** For an output that holds all locales: the records of the other locales that it changes. */
  otherLocales?: readonly Omit<Delivery, 'output'>[]
}

/** What a part knows of the run that it belongs to. */
export interface DistributedRun {
  id: string
  partId: string
  stores: SharedStores
  /** The parts that are queued, or running until they have published. */
  unfinishedParts(): Promise<Pick<Run, 'id' | 'status'>[]>
  /** The summaries of the parts that have ended. */
  endedParts(): Promise<Summary[]>
}

/** Where a run finds translations, and puts them: the working tree, or a branch. Paths are relative to the project. */
export interface Destination {
  /** Sees what has been saved. */
  read(path: string): Buffer | undefined
  /** The paths of all files below a folder. */
  list(folder: string): string[]
  /** A file's last committed contents, the latest first. */
  readEarlier(path: string): Buffer[]
  readCommittedSource(source: string, output: string): CommittedSource | Promise<CommittedSource>
  /** The last version of a lockfile that has been deleted. */
  readDeletedLock(path: string): Buffer | undefined
  /** Whether a new output has been written beside its place, and not moved there. */
  isStaged?(path: string): boolean
  /** One that takes time calls `assertUnchanged` just before it replaces the output. */
  save(delivery: ListedDelivery, assertUnchanged: () => void): void | Promise<void>
  remove(path: string): void
  /** Catches up with what another run has saved meanwhile, where `read` does not see that by itself. */
  refresh?(): Promise<void>
  /** Has `confirm` awaited before each commit and push. When it throws, as `Lease.confirm` does, nothing is published. */
  guard?(confirm: () => Promise<void>): void
  /** For a part of a distributed run: nothing is published before `finish`. */
  publishAsPart?(run: DistributedRun): void
  /** For such a part, before it waits for its turn to `finish`: lets another part's push carry what has been saved. */
  offerToOtherParts?(): Promise<void>
  /** Called once when the run ends, however it ends, and also when there was nothing to do. */
  finish(summary: Summary): Promise<Publication | undefined>
}

/** Saves the delivery, if there is one, unless someone has changed the output since it was read as `seen`. */
export async function saveOver(
  destination: Destination,
  seen: { path: string; bytes: Buffer | undefined },
  delivery: ListedDelivery | undefined,
): Promise<void> {
  const assertUnchanged = (): void => {
    if ((destination.read(seen.path) ?? Buffer.of()).equals(seen.bytes ?? Buffer.of())) return

    throw new DragomanError('OUTPUT_CHANGED', 'The file changed while it was being made.', {
      file: seen.path,
      hint: 'Run again. Finished work is saved.',
    })
  }

  assertUnchanged()
  if (delivery) await destination.save(delivery, assertUnchanged)
}
