import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Ignore } from 'ignore'
import type { Environment } from '../../contracts/index.js'
import { readIfPresent } from './atomic.js'

export const NEVER_LISTED = new Set(['.git', '.dragoman', 'node_modules', 'site-packages'])
const IN_UNLISTED_FOLDER = /(^|\/)(\.dragoman|node_modules|site-packages)\//

/** A git hook sets these, and they would point git at the user's repository from any other folder. */
export const WITHOUT_HOOK_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }

/** The folder and those above it, nearest first, up to the top of its git repository if it is in one. */
export function foldersUpward(start: string): string[] {
  const folders = [start]
  for (let folder = start; !existsSync(join(folder, '.git')) && dirname(folder) !== folder; ) {
    folder = dirname(folder)
    folders.push(folder)
  }
  return folders
}

export function isInGit(folder: string): boolean {
  return foldersUpward(folder).some((above) => existsSync(join(above, '.git')))
}

/** The project's files that git does not ignore, sorted. It may include tracked files that have been deleted. */
export async function listFiles(root: string, env: Environment): Promise<string[]> {
  const known = isInGit(root) ? askGit(root, env) : []
  // Git lists nothing in a folder that an outer repository ignores.
  return (known.length > 0 ? known : await walk(root)).sort()
}

/** Git's output, or undefined if it failed. Every command asks this way: it takes 2 ms, and loading simple-git takes 45. */
export function queryGit(cwd: string, env: Environment, args: readonly string[], input?: string): Buffer | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd, env, input, maxBuffer: Number.POSITIVE_INFINITY })
  return status === 0 ? stdout : undefined
}

function askGit(root: string, env: Environment): string[] {
  const listing = queryGit(root, env, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  return [...new Set(listing?.toString().split('\0'))].filter((path) => path !== '' && !IN_UNLISTED_FOLDER.test(path))
}

async function walk(root: string): Promise<string[]> {
  const files: string[] = []

  async function visit(prefix: string, inherited: { prefix: string; rules: Ignore }[]): Promise<void> {
    const patterns = readIfPresent(join(root, prefix, '.gitignore'))?.toString()
    const rules = patterns ? (await import('ignore')).default({ ignorecase: false }).add(patterns) : undefined
    const scopes = rules ? [{ prefix, rules }, ...inherited] : inherited

    for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name + (entry.isDirectory() ? '/' : '')
      const verdicts = scopes.map((scope) => scope.rules.test(path.slice(scope.prefix.length)))
      if (NEVER_LISTED.has(entry.name) || verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored)
        continue

      if (entry.isDirectory()) await visit(path, scopes)
      else files.push(path)
    }
  }

  await visit('', [])
  return files
}
