// Merges two trees: translations by unit, together with their lockfiles, and other files as git would.

import { DragomanError, type Problem } from '../contracts/index.js'
import { chunked, groupBy } from '../core/collections.js'
import { archivePath } from '../project/locks/archive.js'
import type { Inspector } from '../project/planning/inspect.js'
import type { Target } from '../project/targets/target.js'
import { fileConflict, isSame, type MergeWork, mergeFile, type Versions } from './merge-files.js'
import { lineMerger, SIDES } from './merge-lines.js'
import { favoursFor, mergeUnits, type Side } from './merge-units.js'
import { archiveCorrections, type RemovedFile } from './removed-outputs.js'
import { withRenamedFiles } from './renamed-files.js'
import { type Difference, type Edits, FILE_MODE, type Repository, type TreeEntry } from './repository.js'

export interface MergeInput {
  /** Each is a commit or a tree, but `ours` is a tree. It wins where both sides have edited the same thing. */
  ancestor: string
  ours: string
  theirs: string
  /** The commits of each side, in which to look for a version of a file that both have had. */
  ranges?: [ours: string, theirs: string]
  oursName: string
  /** An output whose merge cannot be validated stays as `ours` has it, and the other files are still merged. */
  mayHoldBack?: boolean
}

export interface HeldBack {
  output: string
  /** The output, its lockfiles and its archives, in the repository. */
  paths: string[]
  cause: DragomanError
}

export interface Merged {
  tree: string
  /** Whether both sides had changed one file. */
  overlapped: boolean
  reviews: Problem[]
  heldBack: HeldBack[]
}

export interface MergeContext {
  repository: Repository
  inspector: Inspector
  /** From a path in the project to one in the repository. */
  locate(path: string): string
  /** Files that the `extract` commands make anew, so that a conflict in them loses nothing. */
  isExtracted(path: string): boolean
  /** Has the project's commands judge a merged file. Throws if they must not be passed over. */
  validate(target: Target, merged: Side, previous: Buffer | undefined): Promise<Problem[]>
}

/** Files are read in batches: one at a time starts too many processes, and all at once takes too much memory. */
const READ_AT_ONCE = 100

export class TreeMerger {
  readonly #context: MergeContext
  #targets: readonly Target[] = []
  #knownFamilies: Map<string, Target[]> | undefined

  constructor(context: MergeContext) {
    this.#context = context
  }

  /** Files of no known target are merged as plain text. */
  learn(targets: readonly Target[]): void {
    this.#targets = targets
    this.#knownFamilies = undefined
  }

  /** The targets that share an output, by that path and by those of their lockfiles. Most runs merge nothing. */
  get #families(): Map<string, Target[]> {
    if (this.#knownFamilies) return this.#knownFamilies

    this.#knownFamilies = new Map()
    for (const family of groupBy(this.#targets, (target) => target.output).values()) {
      for (const path of this.#pathsOf(family)) this.#knownFamilies.set(path, family)
    }
    return this.#knownFamilies
  }

  async merge(input: MergeInput): Promise<Merged> {
    const { repository } = this.#context
    const [ourChanges, theirChanges] = await Promise.all([
      repository.diff(input.ancestor, input.ours),
      repository.diff(input.ancestor, input.theirs),
    ])

    const renamed = await withRenamedFiles(this.#context, this.#targets, input, ourChanges)
    if (renamed) return { ...(await this.merge({ ...input, ...renamed })), overlapped: true }

    const wanted = [...theirChanges].filter(([path, { after }]) => {
      const ours = ourChanges.get(path)
      return !ours || !isSame(ours.after, after)
    })
    const groups = [...groupBy(wanted, ([path]) => this.#families.get(path) ?? path)].map(([owner, changes]) => ({
      owner,
      changes,
      paths: typeof owner === 'string' ? [owner] : this.#pathsOf(owner),
    }))
    const shared = await this.#sharedVersions(
      input,
      groups.flatMap(({ paths }) => paths),
    )
    // A file that was squashed onto our side, and deleted or reverted since, has changed though no diff shows it.
    const contested = groups.filter(({ paths }) => paths.some((path) => ourChanges.has(path) || shared.has(path)))

    const edits: Edits = new Map(wanted.map(([path, { after }]) => [path, after]))
    for (const { changes } of contested) for (const [path] of changes) edits.delete(path)

    const reviews: Problem[] = []
    const heldBack: HeldBack[] = []
    const removed: RemovedFile[] = []
    const ourFiles = contested.length > 0 ? await repository.list(input.ours) : new Map<string, TreeEntry>()
    const versionsOf = (path: string): Versions =>
      versionsFrom(ourChanges.get(path), theirChanges.get(path), shared.get(path)) ?? unchanged(ourFiles.get(path))

    for (const batch of chunked(contested, READ_AT_ONCE)) {
      const work = { ...input, edits, removed, versionsOf, ...(await this.#load(batch, versionsOf)) }

      for (const { owner, paths } of batch) {
        try {
          const found = await (typeof owner === 'string'
            ? mergeFile(this.#context, this.#targets, owner, work)
            : this.#mergeFamily(owner, work))
          for (const review of found) reviews.push(review)
        } catch (cause) {
          if (typeof owner === 'string' || !input.mayHoldBack || !isUnvalidated(cause)) throw cause

          for (const path of paths) edits.delete(path)
          heldBack.push({ output: (owner[0] as Target).output, paths, cause })
        }
      }
    }

    let tree = await repository.writeTree(input.ours, edits)
    if (removed.length > 0) {
      const removal = { files: removed, ourChanges, theirs: input.theirs, merged: tree }
      tree = await repository.writeTree(tree, await archiveCorrections(this.#context, this.#targets, removal))
    }
    return { tree, overlapped: contested.length > 0, reviews, heldBack }
  }

  /** Reads the files, and makes the line merge that each output will try first. */
  async #load(
    batch: readonly { owner: string | Target[]; paths: string[] }[],
    versionsOf: MergeWork['versionsOf'],
  ): Promise<Pick<MergeWork, 'contentOf' | 'mergeLines'>> {
    const { repository, locate } = this.#context
    const targets = batch.flatMap(({ owner }) => (typeof owner === 'string' ? [] : owner.slice(0, 1)))
    const paths = [...batch.flatMap((own) => own.paths), ...targets.map(({ source }) => locate(source))]
    const ids = paths.flatMap((path) => Object.values(versionsOf(path))).flatMap((entry) => entry?.id ?? [])

    const contents = await repository.read([...new Set(ids)])
    const contentOf = (entry: TreeEntry | undefined): Buffer | undefined => entry && contents.get(entry.id)

    const expected = targets.flatMap((target) => {
      const [ancestor, ours, theirs] = SIDES.map((side) => contentOf(versionsOf(locate(target.output))[side]))
      return ours && theirs ? [{ ancestor, ours, theirs, favour: favoursFor(target)[0] }] : []
    })
    return { contentOf, mergeLines: await lineMerger(repository.git, expected) }
  }

  #pathsOf(family: readonly Target[]): string[] {
    return [...new Set(family.flatMap((target) => [target.output, ...recordsOf(target)]))].map(this.#context.locate)
  }

  /** After a squash, the version that was squashed is a file's true ancestor, though no commit says so. */
  async #sharedVersions({ ranges }: MergeInput, paths: readonly string[]): Promise<Map<string, string>> {
    if (!ranges || paths.length === 0) return new Map()

    const { repository } = this.#context
    const ours = await repository.versions(ranges[0], paths)
    if (ours.length === 0) return new Map()

    const theirs = await repository.versions(ranges[1], [...new Set(ours.map(([path]) => path))])
    const known = new Set(ours.map(String))

    return new Map(theirs.filter((version) => known.has(String(version))).reverse())
  }

  async #mergeFamily(
    family: readonly Target[],
    { oursName, edits, versionsOf, contentOf, mergeLines }: MergeWork,
  ): Promise<Problem[]> {
    const { inspector, locate, validate } = this.#context
    const [target] = family as [Target]
    const paths = [...new Set([target.source, target.output, ...family.flatMap(recordsOf)])]

    const bytesOf = (path: string, side: keyof Versions): Buffer | undefined => {
      const versions = versionsOf(locate(path))
      // All sides are read against one source: the one that the merge keeps.
      const isSource = path === target.source && path !== target.output
      const kept = isSame(versions.ancestor, versions.ours) ? 'theirs' : 'ours'
      return contentOf(versions[isSource ? kept : side])
    }
    const [ancestor, ours, theirs] = SIDES.map(
      (side): Side => new Map(paths.map((path) => [path, bytesOf(path, side)])),
    ) as [Side, Side, Side]

    const merged = await mergeUnits({ family, inspector, mergeLines, ancestor, ours, theirs, oursName })
    if (!merged) return [fileConflict(target.output, oursName)]

    for (const [path, bytes] of merged.files) {
      const { ours: own, theirs: other } = versionsOf(locate(path))
      if (!isEqual(bytes, ours.get(path)))
        edits.set(locate(path), bytes && { mode: (own ?? other)?.mode ?? FILE_MODE, bytes })
    }

    const output = merged.files.get(target.output)
    const isNew = output && [ours, theirs].every((side) => !isEqual(output, side.get(target.output)))
    return [...merged.reviews, ...(isNew ? await validate(target, merged.files, theirs.get(target.output)) : [])]
  }
}

function recordsOf(target: Target): string[] {
  return [target.lock, archivePath(target)]
}

/** Whether the project's commands turned a merge down, or could not be run on it now. */
export function isUnvalidated(error: unknown): error is DragomanError {
  return error instanceof DragomanError && ['MERGE_REJECTED', 'MERGE_POSTPONED', 'INTERRUPTED'].includes(error.code)
}

/** Undefined for a file that neither side has changed. */
function versionsFrom(
  ours: Difference | undefined,
  theirs: Difference | undefined,
  sharedId: string | undefined,
): Versions | undefined {
  const either = ours ?? theirs
  if (!either) return undefined

  const { before } = either
  return {
    ancestor: sharedId ? { mode: (ours?.after ?? before)?.mode ?? FILE_MODE, id: sharedId } : before,
    ours: ours ? ours.after : before,
    theirs: theirs ? theirs.after : before,
  }
}

function unchanged(entry: TreeEntry | undefined): Versions {
  return { ancestor: entry, ours: entry, theirs: entry }
}

function isEqual(one: Buffer | undefined, other: Buffer | undefined): boolean {
  return one && other ? one.equals(other) : one === other
}
