import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa, execaSync } from 'execa'
import { onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import { builtin } from '../../src/plugins/builtin.js'
import { Workspace, type WorkspaceOptions } from '../../src/runtime/core/workspace.js'

export const CLI = fileURLToPath(new URL('../../bin/run.js', import.meta.url))

const INHERITED =
  /^(PATH|HOME|TMPDIR|XDG_CACHE_HOME|DRAGOMAN_CACHE_DIR|HF_ENDPOINT|PIP_INDEX_URL|NODE_EXTRA_CA_CERTS|npm_config_registry)$/

/** No real key, no CI variables and none of the developer's git settings. */
export const CLEAN_ENV: Record<string, string | undefined> = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
}

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'dragoman-test-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

/** The text of an L10N.md. */
export function l10n(settings: object, guidance = '') {
  return `---\n${stringify(settings)}---\n${guidance}`
}

/** A throwaway project, with the built command to run in it. */
export class Project {
  readonly root: string
  env: Record<string, string | undefined>
  /** The script that `run` starts. */
  cli = CLI

  constructor(files: Record<string, string | Buffer> = {}, env: Record<string, string> = {}, root = temporaryFolder()) {
    this.root = root
    this.env = { ...CLEAN_ENV, ...env }
    for (const [path, content] of Object.entries(files)) this.write(path, content)
  }

  path(path: string) {
    return join(this.root, path)
  }

  read(path: string) {
    return readFileSync(this.path(path), 'utf8')
  }

  write(path: string, content: string | Buffer) {
    mkdirSync(dirname(this.path(path)), { recursive: true })
    writeFileSync(this.path(path), content)
  }

  /** Replaces text that must be there. */
  edit(path: string, from: string, to: string) {
    if (!this.read(path).includes(from)) throw new Error(`${path} does not hold ${JSON.stringify(from)}`)
    this.write(
      path,
      this.read(path).replace(from, () => to),
    )
  }

  /** Every file but git's and the state folder's, by path. */
  snapshot() {
    const paths = readdirSync(this.root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.root, join(entry.parentPath, entry.name)))
      .filter((path) => !/(^|\/)(\.git|\.dragoman\/state)(\/|$)/.test(path))

    return Object.fromEntries(paths.sort().map((path) => [path, this.read(path)]))
  }

  /** Starts `dragoman`. Await it for the result, or keep it to send signals. It is killed when the test ends. */
  run(...args: string[]) {
    const child = execa(process.execPath, [this.cli, ...args], {
      cwd: this.root,
      env: this.env,
      extendEnv: false,
      reject: false,
      // execa would follow SIGTERM with SIGKILL while the command still waits for replies.
      forceKillAfterDelay: false,
    })
    onTestFinished(() => void child.kill('SIGKILL'))
    return child
  }

  /** Runs `dragoman --json`, and returns its document with the exit code. */
  async json(...args: string[]) {
    const { stdout, stderr, exitCode } = await this.run(...args, '--json')
    if (stdout === '') throw new Error(`No JSON, exit ${exitCode}: ${stderr}`)
    return { ...JSON.parse(stdout), exitCode }
  }

  git(...args: string[]) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
    return execaSync('git', [...identity, ...args], { cwd: this.root, env: CLEAN_ENV, extendEnv: false }).stdout
  }

  commit(message = 'Change') {
    this.git('add', '-A')
    this.git('commit', '-qm', message)
  }

  /** The runtime in this process, for tests that need their own clock or plugins. */
  workspace(options: Partial<WorkspaceOptions> = {}) {
    const workspace = new Workspace({ cwd: this.root, env: this.env, plugins: [builtin], ...options })
    onTestFinished(() => workspace.close())
    return workspace
  }
}
