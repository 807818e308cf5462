// A clone without the lockfiles takes every translation for current. Patterns such as `*.lock` make git ignore them.
import { join } from 'node:path'
import type { Problem } from '../../contracts/index.js'
import { readIfPresent, writeAtomically } from '../../core/files/atomic.js'
import { locatorInside, projectPath, resolveInside } from '../../core/files/inside.js'
import { isInGit, queryGit } from '../../core/files/listing.js'
import type { Workspace } from '../../core/workspace.js'
import type { Target } from '../targets/target.js'
import { archivePath } from './archive.js'

/** Without `--no-index`, git goes through the whole index for each path. */
const CHECK_IGNORE = ['check-ignore', '--no-index', '--stdin', '-z']
const IGNORE_FILE = '.dragoman/.gitignore'
const TAKE_BACK_IN = `# Dragoman needs these in git, whatever other patterns say.
!/.gitignore
!/locks/
!/locks/**
!/archive/
!/archive/**
`

/** Has git take the lockfiles and the archive back in, and warns where it cannot. It writes nothing unless it must. */
export async function takeLocksBackIn(workspace: Workspace, targets: readonly Target[]): Promise<void> {
  // This run may be the one that starts an archive.
  if (!(await findIgnoredLocks(workspace, targets, { includesUnwritten: true }))) return

  const file = resolveInside(workspace.root, IGNORE_FILE)
  const present = readIfPresent(file)?.toString() ?? ''
  if (!present.includes(TAKE_BACK_IN)) writeAtomically(file, (present && `${present.trimEnd()}\n\n`) + TAKE_BACK_IN)

  const problem = await findIgnoredLocks(workspace, targets)
  if (problem) workspace.reporter.warn(`${problem.message} ${problem.hint}`)
}

/** The first lockfile or archive that `git add` would leave out while it takes the output. */
export async function findIgnoredLocks(
  workspace: Workspace,
  targets: readonly Target[],
  { includesUnwritten = false } = {},
): Promise<Problem | undefined> {
  const { root } = workspace
  if (targets.length === 0 || !isInGit(root)) return undefined

  const { childEnvironment } = await workspace.secrets()
  const ask = (args: string[], paths: readonly string[] = []): string[] =>
    queryGit(root, childEnvironment, args, paths.join('\0'))?.toString().split('\0').slice(0, -1) ?? []
  const recordsOf = (target: Target): string[] => [target.lock, archivePath(target)]

  // A pattern can match a source's path or a locale, so one target of each shows whether any is ignored.
  const bySource = new Map(targets.map((target) => [target.source, target]))
  const byLocale = new Map(targets.map((target) => [target.locale, target]))
  if (ask(CHECK_IGNORE, [...bySource.values(), ...byLocale.values()].flatMap(recordsOf)).length === 0) return undefined

  // Git refuses to answer for a path that leads through a link.
  const locate = locatorInside(root)
  const outputOf = ({ output }: Target): string => projectPath(root, locate(output).real)
  const paths = targets.flatMap((target) => [outputOf(target), ...recordsOf(target)])
  const ignored = new Set(ask(CHECK_IGNORE, paths))
  for (const path of ask(['ls-files', '-z'])) ignored.delete(path)

  // Most targets never have an archive.
  const counts = (path: string): boolean => includesUnwritten || readIfPresent(join(root, path)) !== undefined
  const path = targets
    .filter((target) => !ignored.has(outputOf(target)))
    .flatMap((target) => [target.lock, ...[archivePath(target)].filter(counts)])
    .find((record) => ignored.has(record))
  if (path === undefined) return undefined

  const [file, line, pattern] = ask([...CHECK_IGNORE, '--verbose'], [path])
  const isWholeFolder = ask(CHECK_IGNORE, ['.dragoman/']).length > 0

  return {
    code: 'LOCKFILES_IGNORED',
    message: `Git ignores ${path} because of "${pattern}" in ${file}:${line}, so a clone cannot tell which translations are stale.`,
    file: path,
    hint: isWholeFolder
      ? 'Remove that pattern, or narrow it to .dragoman/state/, and commit .dragoman.'
      : 'Run `dragoman translate`, which takes the lockfiles back in, and commit .dragoman.',
  }
}
