// Our side may remove a source with its translations, or rename it beyond recognition, while a person corrects one of
// them on their side. The files stay removed, and the corrections go to the archive.
import { posix } from 'node:path'
import { archivePath, withArchived } from '../project/locks/archive.js'
import { displacedTexts, identityOfOrphan } from '../project/planning/displaced.js'
import { formerTarget, type Target } from '../project/targets/target.js'
import type { MergeContext } from './merge-trees.js'
import { examine, unlessUnreadable } from './merge-units.js'
import { type Difference, type Edits, FILE_MODE } from './repository.js'
import { textOf } from './unit-standing.js'

/** A file that our side has deleted and their side has changed. Its path is in the repository. */
export interface RemovedFile {
  path: string
  ancestor: Buffer | undefined
}

interface Removal {
  files: readonly RemovedFile[]
  ourChanges: ReadonlyMap<string, Difference>
  theirs: string
  merged: string
}

/** The edits that add people's corrections of these files to the merged tree's archives. */
export async function archiveCorrections(
  { repository, inspector, locate }: MergeContext,
  targets: readonly Target[],
  { files, ourChanges, theirs, merged }: Removal,
): Promise<Edits> {
  const inProject = (path: string): string => path.slice(repository.facts.prefix.length)
  const removed = [...ourChanges].flatMap(([path, { after }]) => (after ? [] : inProject(path)))
  const former = formerTargets(targets, removed, new Set(files.map(({ path }) => inProject(path))))
  const ancestors = new Map(files.map(({ path, ancestor }) => [inProject(path), ancestor]))

  const theirPaths = ({ source, output, lock }: Target): string[] => [source, output, lock]
  const theirName = (path: string): string => `${theirs}:${locate(path)}`
  const archiveName = (target: Target): string => `${merged}:${locate(archivePath(target))}`
  const contents = await repository.read(former.flatMap((own) => [...theirPaths(own).map(theirName), archiveName(own)]))
  const edits: Edits = new Map()

  for (const target of former) {
    const side = new Map(theirPaths(target).map((path) => [path, contents.get(theirName(path))]))
    const earlierSide = new Map([...side, [target.output, ancestors.get(target.output)]])
    // The lockfile shows that the output was this source's translation into this locale.
    const now = side.get(target.lock) && (await unlessUnreadable(() => examine({ inspector }, target, side)))
    if (!now) continue

    const before = await unlessUnreadable(() => examine({ inspector }, target, earlierSide))
    const oldOrphans = new Set(before?.reading.orphans.map(identityOfOrphan))
    const corrections = displacedTexts(
      now,
      now.units.filter((own) => textOf(own) !== textOf(before?.byKey.get(own.unit.key))),
      now.reading.orphans.filter((orphan) => !oldOrphans.has(identityOfOrphan(orphan))),
    )

    const bytes = withArchived(contents.get(archiveName(target)), corrections)
    if (bytes) edits.set(locate(archivePath(target)), { mode: FILE_MODE, bytes })
  }
  return edits
}

/** The targets that the project's rules would make of the removed sources, and that have one of these outputs. */
function formerTargets(targets: readonly Target[], removed: readonly string[], outputs: ReadonlySet<string>): Target[] {
  const former = new Map<string, Target>()
  const tried = new Map<unknown, Set<string>>()

  for (const target of targets) {
    const { locale, outputFor } = target
    const isInPlace = Boolean(target.catalog) || target.source === target.output
    const rule = isInPlace ? target.format : outputFor
    const locales = tried.get(rule) ?? new Set()
    if (locales.has(locale)) continue
    tried.set(rule, locales.add(locale))

    for (const source of isInPlace ? outputs : removed) {
      const own = formerTarget(target, source)
      if (own && outputs.has(own.output) && posix.extname(own.output) === posix.extname(target.output))
        former.set(own.lock, own)
    }
  }
  return [...former.values()]
}
