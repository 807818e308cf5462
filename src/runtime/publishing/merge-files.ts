// Merges a file that belongs to no known target: an archive, a lockfile, a list of locales, or any other as git would.
import type { LocaleList, Problem } from '../contracts/index.js'
import { localeListOf, mergeLocaleLists } from '../project/ecosystems/locale-list.js'
import { ARCHIVE_FOLDER, mergeArchives } from '../project/locks/archive.js'
import { LOCKS_FOLDER, type Target } from '../project/targets/target.js'
import type { LineMerger, SIDES } from './merge-lines.js'
import type { MergeContext, MergeInput } from './merge-trees.js'
import type { RemovedFile } from './removed-outputs.js'
import { type Edits, FILE_MODE, type TreeEntry } from './repository.js'

/** A file on each of the three sides. */
export type Versions = Record<(typeof SIDES)[number], TreeEntry | undefined>

/** A merge under way, with the contents of the files that are next. */
export interface MergeWork extends MergeInput {
  edits: Edits
  removed: RemovedFile[]
  versionsOf(path: string): Versions
  contentOf(entry: TreeEntry | undefined): Buffer | undefined
  mergeLines: LineMerger
}

export async function mergeFile(
  context: MergeContext,
  targets: readonly Target[],
  path: string,
  work: MergeWork,
): Promise<Problem[]> {
  const { oursName, edits, removed, versionsOf, contentOf, mergeLines } = work
  const { ancestor, ours, theirs } = versionsOf(path)
  if (isSame(ancestor, ours)) edits.set(path, theirs)
  if (isSame(ancestor, ours) || isSame(ancestor, theirs)) return []

  if (path.includes(`${ARCHIVE_FOLDER}/`)) {
    const bytes = mergeArchives(contentOf(ancestor), contentOf(ours), contentOf(theirs))
    edits.set(path, bytes && { mode: FILE_MODE, bytes })
    return []
  }

  const isLock = path.includes(`${LOCKS_FOLDER}/`)
  if (ours && theirs && [ours, theirs].every(({ mode }) => mode.startsWith('100'))) {
    const of = (entry: TreeEntry | undefined): Buffer => contentOf(entry) ?? Buffer.of()
    const sides = { ancestor: of(ancestor), ours: of(ours), theirs: of(theirs) }
    // A lockfile keeps the lines of both sides, so whichever text the output has, one line describes it.
    const bytes = isLock
      ? await mergeLines({ ours: of(ours), theirs: of(theirs), favour: 'union' })
      : (mergeLocaleLists(localeListsAt(context, targets, path), sides) ?? (await mergeLines(sides)))

    if (bytes) {
      edits.set(path, { mode: ours.mode, bytes })
      return []
    }
  }
  if (isLock || context.isExtracted(path)) return []

  if (!ours) removed.push({ path, ancestor: contentOf(ancestor) })
  return [fileConflict(path, oursName)]
}

function localeListsAt({ locate }: MergeContext, targets: readonly Target[], path: string): LocaleList[] {
  return targets.flatMap((target) => localeListOf(target) ?? []).filter((list) => locate(list.path) === path)
}

export function isSame(one: TreeEntry | undefined, other: TreeEntry | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode
}

export function fileConflict(file: string, oursName: string): Problem {
  return {
    code: 'FILE_CONFLICT',
    message: `Two sets of changes to this file cannot be merged. The version on ${oursName} was kept.`,
    file,
    hint: "The other version is in the translation branch's history.",
  }
}
