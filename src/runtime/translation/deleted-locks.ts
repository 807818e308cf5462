import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../contracts/index.js'
import { isInGit, queryGit } from '../files/listing.js'
import { LOCKS_FOLDER } from './job.js'

/** The last committed content of every lockfile that is no longer on disk, by path. */
export function findDeletedLocks(root: string, env: Environment): Map<string, Buffer> {
  if (!isInGit(root)) return new Map()

  const git = (...args: string[]): string => queryGit(root, env, [...args, '--', LOCKS_FOLDER])?.toString() ?? ''
  const inHead = git('ls-tree', '-r', '-z', 'HEAD').matchAll(/ blob (\w+)\t([^\0]+)/g)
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
  ).matchAll(/ (\w+) 0+ D\0([^\0]+)/g)

  const blobs = new Map<string, string>()
  for (const [, blob = '', path = ''] of [...inHead, ...deletions]) {
    if (!blobs.has(path) && !existsSync(join(root, path))) blobs.set(path, blob)
  }

  const contents = readBlobs(root, env, [...blobs.values()])
  return new Map(
    [...blobs].flatMap(([path, blob]) => (contents.has(blob) ? [[path, contents.get(blob) as Buffer]] : [])),
  )
}

/** The contents of git objects, by the names given. Those that git lacks are left out. */
export function readBlobs(cwd: string, env: Environment, names: readonly string[]): Map<string, Buffer> {
  const contents = new Map<string, Buffer>()
  const output = names.length > 0 ? queryGit(cwd, env, ['cat-file', '--batch'], `${names.join('\n')}\n`) : undefined
  if (!output) return contents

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
