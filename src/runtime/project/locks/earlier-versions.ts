import { posix } from 'node:path'
import type { Environment } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { isInGit, queryGit } from '../../core/files/listing.js'
import { readBlobs } from './deleted-locks.js'

const MOST_VERSIONS = 20

/** Publishing has git take every path literally. */
function withPatterns(env: Environment): Environment {
  return { ...env, GIT_LITERAL_PATHSPECS: '0' }
}

/** A file's last committed contents, the latest first. */
export function readEarlierVersions(root: string, env: Environment, path: string): Buffer[] {
  if (!isInGit(root)) return []

  const log = ['log', `-${MOST_VERSIONS}`, '--format=%H', '--no-show-signature', '--', `:(literal)${path}`]
  const commits = queryGit(root, withPatterns(env), log)?.toString().match(/\w+/g) ?? []

  return [
    ...readBlobs(
      root,
      env,
      commits.map((commit) => `${commit}:./${path}`),
    ).values(),
  ]
}

/** A source as it was in the last commit that changed its output, if git has one. A shallow clone may not reach that. */
export type CommittedSource = Buffer | 'out-of-reach' | undefined
export type CommittedSourceReader = (source: string, output: string) => CommittedSource

export function committedSourceReader(root: string, env: Environment): CommittedSourceReader {
  // One walk of the history serves all the pages of a kind.
  const byExtension = new Map<string, Map<string, string>>()
  let isShallow: boolean | undefined

  return (source, output) => {
    const extension = posix.extname(output)
    const found = getOrCreate(byExtension, extension, () => lastCommits(root, env, `*${extension}`)).get(output)
    const [commit, parent] = found?.split(' ') ?? []
    if (!commit) return undefined

    // Where a shallow clone ends, every file seems to have just been added.
    if (!parent) {
      isShallow ??= queryGit(root, env, ['rev-parse', '--is-shallow-repository'])?.toString().trim() === 'true'
      if (isShallow) return 'out-of-reach'
    }
    return queryGit(root, env, ['cat-file', 'blob', `${commit}:./${source}`])
  }
}

/** The last commit that changed each matching file, followed by its parents, by path. */
function lastCommits(root: string, env: Environment, pattern: string): Map<string, string> {
  const commits = new Map<string, string>()
  if (!isInGit(root)) return commits

  // No path starts with a slash, so that marks a commit.
  const log = ['log', '-z', '--format=/%H %P', '--name-only', '--relative', '--no-renames', '--no-show-signature']
  const fields = queryGit(root, withPatterns(env), [...log, '--', pattern])?.toString() ?? ''
  let commit = ''

  for (const field of fields.split(/\0\n?/)) {
    if (field.startsWith('/')) commit = field.slice(1)
    else if (!commits.has(field)) commits.set(field, commit)
  }
  return commits
}
