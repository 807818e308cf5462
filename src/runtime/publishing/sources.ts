// The branch has to match the sources, so they must be committed, and the same on the base.
import { DragomanError, UsageError } from '../contracts/index.js'
import { resolveInside } from '../core/files/inside.js'
import { readTextBytes } from '../core/files/text.js'
import { listSome } from '../core/list-some.js'
import type { Workspace } from '../core/workspace.js'
import { hashTranslation } from '../project/locks/lockfile.js'
import type { Inspector } from '../project/planning/inspect.js'
import { parseFile } from '../project/planning/parsed-file.js'
import type { Target } from '../project/targets/target.js'
import { placedCandidates } from '../project/validation/undo.js'
import type { Locator } from './locator.js'
import type { Repository } from './repository.js'
import { filesOf } from './snapshot.js'

export interface SourceContext {
  workspace: Workspace
  repository: Repository
  inspector: Inspector
  locate: Locator
}

/** The project's paths that differ from HEAD or are new, from the top of the repository. */
export async function uncommittedPaths({ git, facts }: Repository): Promise<Set<string>> {
  const options = ['--no-renames', '--no-ahead-behind', '--ignore-submodules', '--', facts.prefix || '.']
  const { files } = await git.run((client) => client.status(options))
  return new Set(files.map(({ path }) => path))
}

/** The files that a person wrote and that a target's units come from. */
export function originsOf({ recording, source, output, catalog }: Target): string[] {
  return recording ? [recording] : catalog ? [source, output] : [source]
}

/** What the user has not committed. A candidate that another run is validating in the working tree is not that. */
export async function usersUncommittedPaths({ workspace, repository, locate }: SourceContext): Promise<Set<string>> {
  const placedBefore = placedCandidates(workspace)
  const uncommitted = await uncommittedPaths(repository)

  for (const { path } of [...placedBefore, ...placedCandidates(workspace)]) uncommitted.delete(locate(path))
  return uncommitted
}

/** `extracted` are made by `extract`, so the user's copy of them plays no part. */
export async function assertCommitted(
  context: SourceContext,
  targets: readonly Target[],
  uncommitted: ReadonlySet<string>,
  extracted: ReadonlySet<string>,
): Promise<void> {
  const { locate } = context
  const paths = new Set<string>()
  for (const target of targets) {
    for (const path of originsOf(target)) {
      if (paths.has(path) || !uncommitted.has(locate(path)) || extracted.has(path)) continue
      if (path !== target.output || (await hasNewMessages(context, target))) paths.add(path)
    }
  }
  if (paths.size === 0) return

  const message = `The branch has to match the sources, and these are not committed: ${listSome([...paths])}.`
  throw new UsageError('SOURCES_NOT_COMMITTED', message, { hint: 'Commit or stash them, or leave out --publish.' })
}

/** In a catalog that is filled in place, only uncommitted messages count, and uncommitted translations do not. */
async function hasNewMessages(
  { workspace, repository, inspector, locate }: SourceContext,
  target: Target,
): Promise<boolean> {
  const name = `${repository.facts.head}:${locate(target.output)}`
  const committed = (await repository.read([name])).get(name)
  const present = readTextBytes(resolveInside(workspace.root, target.output))
  // A new locale's catalog is made from another one.
  if (!committed && target.source !== target.output) return false

  const [before, after] = await Promise.all(
    [committed, present].map((bytes) => meaningOf(inspector, target, { source: bytes })),
  )
  return !before || before.messages !== after?.messages
}

/** What a target's files say, without dates, references and layout. Undefined when they cannot be read. */
export async function meaningOf(
  inspector: Inspector,
  target: Target,
  files: { source: Buffer | undefined; output?: Buffer | undefined },
): Promise<{ messages: string; translations: string } | undefined> {
  if (!files.source) return undefined

  try {
    const format = await target.format.load()
    const source = parseFile(format, files.source, target.source, target.policy.brief.sourceLocale)
    const output = files.output?.length ? parseFile(format, files.output, target.output, target.locale) : undefined
    const { units } = inspector.examine({ target, format, source, output: 'output' in files ? output : source }, [])
    const inOrder = (lines: string[]): string => lines.sort().join()

    return {
      messages: inOrder(units.map(({ identity }) => identity.id + identity.input + identity.note)),
      translations: inOrder(
        units.map(({ identity, unit }) => identity.id + hashTranslation(unit.translation?.forms ?? [])),
      ),
    }
  } catch (error) {
    if (error instanceof DragomanError) return undefined
    throw error
  }
}

/** Git would store such a file encrypted or as a pointer, and the branch gets bytes as they are. */
export async function assertUnfiltered(
  { repository, locate }: SourceContext,
  targets: readonly Target[],
): Promise<void> {
  if (targets.length === 0 || ![...repository.facts.config.keys()].some((key) => key.startsWith('filter.'))) return

  const input = filesOf(targets).map((path) => `${locate(path)}\0`)
  const fields = await repository.git.fields(['check-attr', '-z', '--stdin', 'filter'], { input: input.join('') })
  const index = fields.findIndex((value, at) => at % 3 === 2 && repository.facts.config.has(`filter.${value}.smudge`))
  if (index < 0) return

  throw new UsageError('PATH_FILTERED', `Git stores this file through the filter "${fields[index]}".`, {
    file: fields[index - 2],
    hint: 'Take it out of that filter in .gitattributes, or leave out --publish.',
  })
}
