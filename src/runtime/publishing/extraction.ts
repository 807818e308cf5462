// Runs the `extract` commands on the branch's catalogs, takes what they change, and leaves the working tree as it was.
import { DragomanError } from '../contracts/index.js'
import { readIfPresent } from '../core/files/atomic.js'
import { resolveInside } from '../core/files/inside.js'
import { Inspector } from '../project/planning/inspect.js'
import type { Discovery } from '../project/prepare.js'
import type { Target } from '../project/targets/target.js'
import { pathsOnTrial } from '../project/validation/undo.js'
import { borrowTree } from '../project/validation/undo-extraction.js'
import type { Publisher } from './publisher.js'
import type { Edits } from './repository.js'
import { Snapshot } from './snapshot.js'
import { listSome, meaningOf, type SourceContext, uncommittedPaths } from './sources.js'

interface ExtractionContext extends SourceContext {
  publisher: Publisher
  discovery: Discovery
  signal: AbortSignal
}

export interface Extraction {
  targets: Target[]
  /** The catalogs that the commands wrote, whether or not they changed. */
  touched: Set<string>
}

const POLL_MS = 50

export async function extractOnto(context: ExtractionContext, known: readonly Target[]): Promise<Extraction> {
  const { workspace, repository, locate, publisher, discovery, signal } = context
  const { prefix, head } = repository.facts
  const snapshot = await (await Snapshot.of(repository, locate, publisher.tree)).expect(catalogsOf(known))
  const onBranch = await repository.diff(head, publisher.tree)

  let uncommitted = new Set<string>()
  const loan = await borrowTree(workspace, signal, async () => {
    while (pathsOnTrial(workspace).size > 0) await workspace.clock.sleep(POLL_MS, signal)
    uncommitted = await uncommittedPaths(repository)
    const own = [...uncommitted].map((path) => path.slice(prefix.length))
    return { uncommitted: own, catalogs: catalogsOf(known) }
  })

  try {
    // The commands build on the branch's translations, never on text that is only in the working tree.
    const outputs = new Set(known.map(({ output }) => output))
    const fromBranch = catalogsOf(known).filter(
      (path) => onBranch.has(locate(path)) || (outputs.has(path) && uncommitted.has(locate(path))),
    )
    for (const path of fromBranch) loan.place(path, snapshot.read(path))

    const written = await loan
      .watch(() => discovery.extract())
      .catch((error) => Promise.reject(pointingAtBranch(error, fromBranch)))
    const targets = await discovery.findTargets()
    const touched = new Set(catalogsOf(targets).filter((path) => written.has(path)))
    loan.expect(touched)

    await snapshot.expect(catalogsOf(targets))
    const edits = await newsOf(context, targets, touched, snapshot)
    await publisher.edit(edits)

    const catalogs = new Set(catalogsOf(targets).map(locate))
    if (edits.size > 0 && [...uncommitted].some((path) => !catalogs.has(path) && !path.includes('.dragoman/')))
      workspace.reporter.warn('`extract` read uncommitted files, so the branch may get messages that the base lacks.')

    return { targets, touched }
  } finally {
    loan.giveBack()
  }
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
  { workspace, repository, inspector, locate }: ExtractionContext,
  targets: readonly Target[],
  touched: ReadonlySet<string>,
  snapshot: Snapshot,
): Promise<Edits> {
  const present = [...touched].filter((path) => readIfPresent(resolveInside(workspace.root, path)))
  const contents = await repository.readAsStored(present.map(locate))
  const extracted = new Map(present.map((path, index) => [path, contents[index] as Buffer]))

  const before = (path: string): Buffer | undefined => snapshot.read(path)
  const after = (path: string): Buffer | undefined => extracted.get(path) ?? before(path)
  const edits: Edits = new Map()

  for (const target of targets) {
    const paths = [target.source, target.output].filter((path) => extracted.has(path))
    if (paths.every((path) => before(path)?.equals(after(path) as Buffer))) continue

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

/** Nothing broken is published: this throws the format's own error, with its file and line. */
async function assertReadable(target: Target, read: (path: string) => Buffer | undefined): Promise<void> {
  await new Inspector(
    { read: (path) => (path === target.lock ? undefined : read(path)), readDeletedLock: () => undefined },
    [],
  ).inspect(target)
}
