// Runs the `extract` commands on the branch's catalogs in the private worktree, and takes what they change.
import { type Stats, statSync } from 'node:fs'
import { join } from 'node:path'
import { DragomanError } from '../contracts/index.js'
import { listFiles } from '../core/files/listing.js'
import { listSome } from '../core/list-some.js'
import { Inspector } from '../project/planning/inspect.js'
import type { Discovery } from '../project/prepare.js'
import type { Target } from '../project/targets/target.js'
import type { Publisher } from './publisher.js'
import type { Edits } from './repository.js'
import { Snapshot } from './snapshot.js'
import { meaningOf, type SourceContext } from './sources.js'
import type { OpenWorktree, PrivateWorktree } from './worktree/private-worktree.js'

interface ExtractionContext extends SourceContext {
  publisher: Publisher
  discovery: Discovery
  worktree: PrivateWorktree
  signal: AbortSignal
}

export interface Extraction {
  targets: Target[]
  /** The catalogs that the commands wrote, whether or not they changed. */
  touched: Set<string>
}

export async function extractOnto(context: ExtractionContext, known: readonly Target[]): Promise<Extraction> {
  const { repository, locate, publisher, discovery, worktree, signal } = context
  const onBranch = await repository.diff(repository.facts.head, publisher.tree)
  const fromBranch = catalogsOf(known).filter((path) => onBranch.has(locate(path)))
  worktree.follow(publisher.tree, known)

  return worktree.use(signal, async (folder) => {
    const before = statsOf(folder, [...(await listFiles(folder.root, folder.git.env)), ...catalogsOf(known)])
    await discovery.extract(folder.root).catch((error) => Promise.reject(pointingAtBranch(error, fromBranch)))

    const listed = statsOf(folder, await listFiles(folder.root, folder.git.env))
    const filled = [...listed].flatMap(([path, { size }]) => (size > 0 ? [path] : []))
    const targets = await discovery.findTargets({ files: [...listed.keys()], elsewhere: new Set(filled) })

    const after = new Map([...listed, ...statsOf(folder, catalogsOf(known))])
    const touched = catalogsOf(targets).filter((path) => wasWritten(before.get(path), after.get(path)))
    const contents = await repository.readAsStored(folder.git, touched.map(locate))

    const snapshot = await (await Snapshot.of(repository, locate, publisher.tree)).expect(catalogsOf(targets))
    const extracted = new Map(touched.map((path, index) => [path, contents[index] as Buffer]))
    await publisher.edit(await newsOf(context, targets, extracted, snapshot))

    return { targets, touched: new Set(touched) }
  })
}

/** Of those paths that are files. */
function statsOf({ root }: OpenWorktree, paths: readonly string[]): Map<string, Stats> {
  return new Map(
    paths.flatMap((path) => {
      const stats = statSync(join(root, path), { throwIfNoEntry: false })
      return stats?.isFile() ? [[path, stats]] : []
    }),
  )
}

function wasWritten(before: Stats | undefined, after: Stats | undefined): boolean {
  return after !== undefined && (['mtimeMs', 'size', 'ino'] as const).some((field) => before?.[field] !== after[field])
}

/** The file that a command complains of may be fine in the checkout, where the user would look. */
function pointingAtBranch(error: unknown, fromBranch: readonly string[]): unknown {
  if (!(error instanceof DragomanError) || error.code !== 'EXTRACT_FAILED') return error

  const named = fromBranch.filter((path) => error.message.includes(path))
  if (named.length === 0) return error

  const hint = `It ran on the translation branch's version of ${listSome(named)}. If the fault is there, correct it on that branch.`
  return new DragomanError(error.code, error.message, { file: error.file, line: error.line, hint })
}

function catalogsOf(targets: readonly Target[]): string[] {
  return [...new Set(targets.filter(({ recording }) => !recording).flatMap(({ source, output }) => [source, output]))]
}

/** A catalog in which only dates, references or layout have changed is not news. */
async function newsOf(
  { inspector, locate }: ExtractionContext,
  targets: readonly Target[],
  extracted: ReadonlyMap<string, Buffer>,
  snapshot: Snapshot,
): Promise<Edits> {
  const before = (path: string): Buffer | undefined => snapshot.read(path)
  const after = (path: string): Buffer | undefined => extracted.get(path) ?? before(path)
  const edits: Edits = new Map()

  for (const target of targets) {
    const paths = [target.source, target.output].filter((path) => extracted.has(path))
    if (paths.every((path) => before(path)?.equals(after(path) as Buffer))) continue

    for (const path of paths) assertNotEmptied(path, before(path), after(path))

    const [was, is] = await Promise.all(
      [before, after].map((read) =>
        meaningOf(inspector, target, { source: read(target.source), output: read(target.output) }),
      ),
    )
    if (!is) await assertReadable(target, after)
    if (JSON.stringify(was) === JSON.stringify(is)) continue

    for (const path of paths) edits.set(locate(path), { mode: snapshot.modeFor(path), bytes: after(path) as Buffer })
  }
  return edits
}

/** An empty output reads as one with nothing translated yet, so the format would not object. */
function assertNotEmptied(file: string, before: Buffer | undefined, after: Buffer | undefined): void {
  if (!before?.toString().trim() || after?.toString().trim()) return

  throw new DragomanError('EXTRACT_FAILED', '`extract` left this file empty, so nothing was published.', {
    file,
    hint: 'Correct the command in L10N.md.',
  })
}

/** Nothing broken is published: this throws the format's own error, with its file and line. */
async function assertReadable(target: Target, read: (path: string) => Buffer | undefined): Promise<void> {
  await new Inspector(
    { read: (path) => (path === target.lock ? undefined : read(path)), readDeletedLock: () => undefined },
    [],
  ).inspect(target)
}
