// A browser trades the link's token for a key of its own, with which an open page outlives a restart of the service.

import { randomBytes } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fingerprint } from '../../core/digest.js'
import { ensureStateDirectory } from '../../core/store/state-directory.js'
import type { Workspace } from '../../core/workspace.js'

const LIFETIME_MS = 7 * 24 * 3600 * 1000

export function issueBrowserKey(workspace: Workspace): string {
  const key = randomBytes(24).toString('base64url')
  const folder = folderOf(workspace)

  ensureStateDirectory(workspace.stateDirectory)
  mkdirSync(folder, { recursive: true })
  for (const name of readdirSync(folder)) {
    if (!isCurrent(workspace, join(folder, name))) rmSync(join(folder, name), { force: true })
  }

  writeFileSync(recordOf(workspace, key), '')
  return key
}

export function isBrowserKey(workspace: Workspace, key: string): boolean {
  return isCurrent(workspace, recordOf(workspace, key))
}

function folderOf({ stateDirectory }: Workspace): string {
  return join(stateDirectory, 'browsers')
}

/** Only a hash is kept, as an empty file's name. It covers DRAGOMAN_TOKEN, so a new one signs every browser out. */
function recordOf(workspace: Workspace, key: string): string {
  return join(folderOf(workspace), fingerprint(key, workspace.root, workspace.env.DRAGOMAN_TOKEN))
}

function isCurrent({ clock }: Workspace, record: string): boolean {
  const issuedAt = statSync(record, { throwIfNoEntry: false })?.mtimeMs
  return issuedAt !== undefined && clock.now() - issuedAt < LIFETIME_MS
}
