import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../../contracts/index.js'
import { isInGit, queryGit } from '../../core/files/listing.js'
import { LOCKS_FOLDER } from '../targets/target.js'

interface History {
  commits: readonly string[]
  exists(path: string): boolean
}

/** The last committed content of every lockfile that is gone, by path; by default, gone from the working tree. */
export function findDeletedLocks(
  root: string,
  env: Environment,
  { commits, exists }: History = { commits: ['HEAD'], exists: (path) => existsSync(join(root, path)) },
): Map<string, Buffer> {
  if (!isInGit(root)) return new Map()

  const git = (...args: string[]): string => queryGit(root, env, [...args, '--', LOCKS_FOLDER])?.toString() ?? ''
  const inHead = git('ls-tree', '-r', '-z', commits[0] ?? 'HEAD').matchAll(/ blob (\w+)\t([^\0]+)/g)
  const deletions = git(
    'log',
    '-z',
    '--format=',
    '--raw',
    '--relative',
    '--no-abbrev',
    '--no-renames',
    '--no-show-signature',
    '--diff-filter=D',
    ...commits,
  ).matchAll(/ (\w+) 0+ D\0([^\0]+)/g)

  const blobs = new Map<string, string>()
  for (const [, blob = '', path = ''] of [...inHead, ...deletions]) {
    if (!blobs.has(path) && !exists(path)) blobs.set(path, blob)
  }

  const contents = readBlobs(root, env, [...blobs.values()])
  return new Map(
    [...blobs].flatMap(([path, blob]) => (contents.has(blob) ? [[path, contents.get(blob) as Buffer]] : [])),
  )
}

/** The contents of git objects, by the names given. Those that git lacks are left out. */
export function readBlobs(cwd: string, env: Environment, names: readonly string[]): Map<string, Buffer> {
  const output = names.length > 0 ? queryGit(cwd, env, ['cat-file', '--batch'], `${names.join('\n')}\n`) : undefined
  return output ? splitBlobs(output, names) : new Map()
}

/** Reads what `git cat-file --batch` answered to these names. */
export function splitBlobs(output: Buffer, names: readonly string[]): Map<string, Buffer> {
  const contents = new Map<string, Buffer>()
  let offset = 0

  for (const name of names) {
    const headerEnd = output.indexOf('\n', offset)
    const size = / blob (\d+)$/.exec(output.toString('utf8', offset, headerEnd))?.[1]
    offset = headerEnd + 1
    if (size === undefined) continue

    contents.set(name, output.subarray(offset, offset + Number(size)))
    offset += Number(size) + 1
  }
  return contents
}
