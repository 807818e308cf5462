// Checks a commit out beside the user's working tree, from the same objects. `git worktree add` would enter it in the
// user's list of worktrees, so the few files that make one are written here, as gitrepository-layout(5) describes them.
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { digest } from '../../core/digest.js'
import { WITHOUT_HOOK_VARIABLES } from '../../core/files/listing.js'
import { asGitFailure, type Git } from '../git.js'
import { isOn, readConfig } from '../repository.js'
import type { Links } from './links.js'
import { workspacePackagesIn } from './workspace-packages.js'

export interface Checkout {
  /** The top of the private working tree. */
  top: string
  /** Holds the index and HEAD of the repository and of each submodule. */
  gitFolders: string
  links: Links
}

const OWN_FOLDER = /(^|\/)\.dragoman\//

/** Leaves nothing of an earlier use, and rewrites only the files that differ. Returns git for the private tree. */
export async function checkOut(user: Git, commit: string, checkout: Checkout): Promise<Git> {
  const { top, links } = checkout
  const config = await readConfig(user)
  const filters = new Set([...config.keys()].flatMap((key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? []))
  const isSparse = isOn(config.get('core.sparsecheckout'))
  const git = await createWorktree(user, commit, checkout, isSparse)

  const settings = [
    'core.fsmonitor=false',
    `core.sparseCheckout=${isSparse}`,
    `core.sparseCheckoutCone=${isOn(config.get('core.sparsecheckoutcone'))}`,
    // LFS would download what the user has left out, and git-crypt has no key here.
    ...[...filters].flatMap((name) =>
      ['smudge=', 'clean=', 'process=', 'required=false'].map((setting) => `filter.${name}.${setting}`),
    ),
  ]
  await git.run((client) => client.checkout(['--force', '--detach', '--no-recurse-submodules', commit]), {
    config: settings,
  })
  await git.text(['clean', '-ffdx'], { config: settings })

  for (const path of await committedThroughFilters(user, git, [...filters])) {
    rmSync(join(top, path), { force: true })
    links.add(join(user.directory, path), join(top, path))
  }
  for (const path of ignoredPaths(user)) {
    links.add(join(user.directory, path), join(top, path))
    // Otherwise a build would import the user's copy of a monorepo's package, which lacks the candidate.
    for (const [link, folder] of workspacePackagesIn(user.directory, path))
      links.redirect(join(top, link), join(top, folder))
  }

  if (existsSync(join(top, '.gitmodules'))) await checkOutSubmodules(user, git, checkout)
  return git
}

async function createWorktree(
  user: Git,
  commit: string,
  { top, gitFolders }: Checkout,
  isSparse: boolean,
): Promise<Git> {
  const places = await user.run((git) => git.revparse(['--git-common-dir', '--git-path', 'info/sparse-checkout']))
  const [common = '', sparsePatterns = ''] = places.split('\n').map((path) => resolve(user.directory, path))
  const own = join(gitFolders, 'git')

  for (const folder of [top, join(own, 'info'), join(own, 'reftable')]) mkdirSync(folder, { recursive: true })
  writeFileSync(join(own, 'HEAD'), `${commit}\n`)
  writeFileSync(join(own, 'commondir'), `${common}\n`)
  writeFileSync(join(top, '.git'), `gitdir: ${own}\n`)
  if (isSparse && existsSync(sparsePatterns)) copyFileSync(sparsePatterns, join(own, 'info', 'sparse-checkout'))

  // A git hook that starts Dragoman has these variables point at the user's files.
  return user.at(top, { GIT_DIR: own, GIT_WORK_TREE: top, GIT_INDEX_FILE: join(own, 'index') })
}

/** The files that git stores through a filter, where the user's copy is the committed one. */
async function committedThroughFilters(user: Git, git: Git, filters: readonly string[]): Promise<string[]> {
  if (filters.length === 0) return []

  const pathspecs = filters.map((name) => `:(attr:filter=${name})`)
  const paths = await git.fields(['ls-files', '-z', '--', ...pathspecs], { env: { GIT_LITERAL_PATHSPECS: '0' } })
  if (paths.length === 0) return []

  const { files } = await user.run((client) => client.status(['--untracked-files=no', '--no-renames']))
  const changed = new Set(files.map(({ path }) => path))
  return paths.filter((path) => !changed.has(path))
}

/** A folder stands for everything in it. */
function ignoredPaths(user: Git): string[] {
  const ignored = ['--others', '--ignored', '--exclude-standard', '--exclude=node_modules', '--directory']
  const listing = user.query(['ls-files', '-z', ...ignored])
  const paths: string[] = []

  for (const path of listing.split('\0').sort()) {
    const last = paths.at(-1)
    const isCovered = last?.endsWith('/') && path.startsWith(last)
    if (path !== '' && !isCovered && !OWN_FOLDER.test(path)) paths.push(path)
  }
  return paths.map((path) => path.replace(/\/$/, ''))
}

/** Those that the user has checked out, each at the commit that its parent records. */
async function checkOutSubmodules(user: Git, git: Git, checkout: Checkout): Promise<void> {
  for (const entry of await git.fields(['ls-files', '-z', '--stage'])) {
    const [, recorded, path] = /^160000 (\w+) \d\t(.+)$/s.exec(entry) ?? []
    if (!recorded || !path || !existsSync(join(user.directory, path, '.git'))) continue

    const submodule = user.at(join(user.directory, path), WITHOUT_HOOK_VARIABLES)
    const hasRecorded = (await submodule.text(['cat-file', '-t', recorded]).catch(asGitFailure)) === 'commit'
    const commit = hasRecorded ? recorded : await submodule.run((client) => client.revparse('HEAD'))

    await checkOut(submodule, commit, {
      ...checkout,
      top: join(checkout.top, path),
      gitFolders: join(checkout.gitFolders, digest(path)),
    })
  }
}
