// Installs the packages of a clone. This is plain JavaScript, since it runs before there are any.
import { execSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { findDriver, isNode20, withLocalHeaders } from '../node20-sqlite/index.js'

export const ROOT = join(import.meta.dirname, '..')

const changedAt = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0

/** Runs npm on the clone, whatever a global install has put in the environment. Its output goes to stderr. */
export function npm(command) {
  const env = {
    ...withLocalHeaders(process.env),
    npm_config_global: 'false',
    npm_config_location: 'project',
    npm_config_install_links: 'false',
    npm_config_dry_run: 'false',
  }
  execSync(`npm ${command}`, { cwd: ROOT, env, stdio: ['ignore', 2, 2] })
}

/** Enough to build Dragoman, and from Node 22 on to run it. */
export function installPackages() {
  if (changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')) return

  npm('ci --ignore-scripts --include=dev --no-audit --no-fund')
}

export function buildSqlite() {
  if (isNode20 && !findDriver()) npm('rebuild better-sqlite3@12')
}
