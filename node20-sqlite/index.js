// Node 20 needs better-sqlite3 12, whose install script downloads or compiles its binary. As a dependency of Dragoman,
// that script would run on every Node, and pnpm would stop at it. So this bundled package installs it where it is needed.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const VERSION = '12.11.1'
const BINARY = 'build/Release/better_sqlite3.node'
const KEPT_LINES = 15
const INSTALLED = join(import.meta.dirname, 'installed')
/** The last flags undo what a global install of Dragoman has put in the environment. */
const NPM_INSTALL = 'npm install --no-audit --no-fund --global=false --location=project'

/** better-sqlite3 13 crashes the process there. */
export const isNode20 = Number.parseInt(process.versions.node, 10) < 22

/** The folder of a built better-sqlite3 12: the one installed here, or one that the surrounding project has. */
export function findDriver() {
  const searched = createRequire(import.meta.url).resolve.paths('better-sqlite3')

  return [join(INSTALLED, 'node_modules'), ...searched]
    .map((folder) => join(folder, 'better-sqlite3'))
    .find((folder) => existsSync(join(folder, BINARY)) && versionOf(folder).startsWith('12.'))
}

/** Installs the driver and returns its folder, which appears only once it is whole. */
export function installDriver(env) {
  const draft = mkdtempSync(`${INSTALLED}-`)
  const project = join(draft, 'project')

  try {
    mkdirSync(project)
    writeFileSync(join(project, 'package.json'), JSON.stringify({ dependencies: { 'better-sqlite3': VERSION } }))
    runNpm(project, env)
    if (!existsSync(join(project, 'node_modules/better-sqlite3', BINARY))) {
      throw new Error("npm's settings kept the install script of better-sqlite3 from running.")
    }

    renameSync(project, INSTALLED)
  } catch (error) {
    // Another process may have finished first.
    if (!findDriver()) throw error
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
  return findDriver()
}

function runNpm(cwd, env) {
  const { status, stderr, error } = spawnSync(NPM_INSTALL, {
    cwd,
    env: withLocalHeaders(env),
    shell: true,
    encoding: 'utf8',
  })
  if (status === 0) return

  const complaints = stderr?.split('\n').filter((line) => !/^npm warn|gyp info|gyp ERR! stack +at /.test(line))
  throw error ?? new Error(`npm failed.\n${complaints.slice(-KEPT_LINES).join('\n')}`)
}

/** If SQLite has to be compiled, Node's own headers save a download. */
export function withLocalHeaders(env) {
  const prefix = dirname(dirname(process.execPath))
  return existsSync(join(prefix, 'include/node/node.h')) ? { npm_config_nodedir: prefix, ...env } : env
}

function versionOf(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version
}
