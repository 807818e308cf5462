import type { Environment } from '../../contracts/index.js'
import { isInGit, queryGit } from '../../core/files/listing.js'
import { readBlobs } from './deleted-locks.js'

const MOST_VERSIONS = 20

/** A file's last committed contents, the latest first. */
export function readEarlierVersions(root: string, env: Environment, path: string): Buffer[] {
  if (!isInGit(root)) return []

  const log = ['log', `-${MOST_VERSIONS}`, '--format=%H', '--no-show-signature', '--', `:(literal)${path}`]
  const commits = queryGit(root, env, log)?.toString().match(/\w+/g) ?? []

  return [
    ...readBlobs(
      root,
      env,
      commits.map((commit) => `${commit}:./${path}`),
    ).values(),
  ]
}
