import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Clock, Environment, Plugin, Random } from '../contracts/index.js'
import { type L10nDocument, parseL10nDocument } from './config/document.js'
import { type Settings, settingsSchema } from './config/schema.js'
import { foldersUpward, isInGit } from './files/listing.js'
import { readTextBytes } from './files/text.js'
import { Leases } from './lease.js'
import { type Secrets, secretsOf } from './process/secrets.js'
import { createRegistry, importPlugin, type Registry } from './registry.js'
import { type Reporter, silentReporter } from './reporter.js'
import type { Database } from './store/sqlite/database.js'
import type { SharedStores } from './store/stores.js'
import { systemClock } from './system-clock.js'

export const CONFIG_FILE = 'L10N.md'

export interface WorkspaceOptions {
  cwd: string
  env: Environment
  plugins: readonly Plugin[]
  reporter?: Reporter
  /** Aborted, with a `DragomanError`, when the process is asked to stop. */
  signal?: AbortSignal
  clock?: Clock
  random?: Random
}

interface Opened {
  registry?: Promise<Registry>
  database?: Promise<Database>
  stores?: Promise<SharedStores>
  background?: Promise<unknown>
}

/** A project and what operations need around it. Everything costly is opened on first use. */
export class Workspace {
  /** The folder of the root `L10N.md`; without one, the current folder. */
  readonly root: string
  readonly cwd: string
  readonly stateDirectory: string
  readonly env: Environment
  readonly reporter: Reporter
  readonly signal: AbortSignal
  readonly clock: Clock
  readonly random: Random
  /** In the local database, for recordings and sessions. A run's are in `stores`. */
  readonly leases = new Leases(async () =>
    (await import('./store/sqlite/leases.js')).sqliteLeases(await this.database(), this.clock),
  )

  readonly #plugins: readonly Plugin[]
  #rootDocument?: { bytes: Buffer; document: L10nDocument<Settings> }
  #opened: Opened = {}
  /** What is opened outlives a workspace from `withSignal`, and must not be stopped with it. */
  #owner: Workspace = this

  constructor(options: WorkspaceOptions) {
    this.cwd = realpathSync.native(options.cwd)
    this.root = findRoot(this.cwd)
    this.env = options.env
    this.stateDirectory = resolve(this.cwd, this.env.DRAGOMAN_STATE_DIR || join(this.root, '.dragoman', 'state'))
    this.reporter = options.reporter ?? silentReporter
    this.signal = options.signal ?? new AbortController().signal
    this.clock = options.clock ?? systemClock
    this.random = options.random ?? Math.random
    this.#plugins = options.plugins
  }

  /** The same project and connections, for one piece of work that can be stopped on its own. Do not close it. */
  withSignal(signal: AbortSignal, reporter = this.reporter): Workspace {
    const { cwd, env, clock, random } = this
    const narrower = new Workspace({ cwd, env, reporter, clock, random, plugins: this.#plugins, signal })

    narrower.#opened = this.#opened
    narrower.#owner = this.#owner
    narrower.#rootDocument = this.#rootDocument
    return narrower
  }

  /** The root `L10N.md` as it is on disk now, so that a long-running process sees edits. */
  rootDocument(): L10nDocument<Settings> | undefined {
    const bytes = readTextBytes(join(this.root, CONFIG_FILE))
    if (bytes === undefined) return undefined

    if (!this.#rootDocument?.bytes.equals(bytes)) {
      this.#rootDocument = { bytes, document: parseL10nDocument(CONFIG_FILE, bytes, settingsSchema) }
      for (const warning of this.#rootDocument.document.warnings) this.reporter.warn(warning)
    }
    return this.#rootDocument.document
  }

  settings(): Settings {
    return this.rootDocument()?.settings ?? {}
  }

  registry(): Promise<Registry> {
    this.#opened.registry ??= Promise.all(
      (this.settings().plugins ?? []).map((name) => importPlugin(name, this.root)),
    ).then((own) => createRegistry([...own, ...this.#plugins]))
    return this.#opened.registry
  }

  /** Without the project's own plugins, for work that must not depend on a readable L10N.md. */
  builtinRegistry(): Registry {
    return createRegistry(this.#plugins)
  }

  async secrets(): Promise<Secrets> {
    return secretsOf(this.env, await this.registry())
  }

  /** Whether there is a local database, for readers that should not create one. */
  hasDatabase(): boolean {
    return existsSync(join(this.stateDirectory, 'state.db'))
  }

  /** Whether any run or checkpoint can have been stored yet. */
  hasStores(): boolean {
    return this.hasDatabase() || Boolean(this.env.DRAGOMAN_DATABASE_URL)
  }

  /** The local SQLite database. Recordings and sessions always live here. */
  database(): Promise<Database> {
    this.#opened.database ??= import('./store/sqlite/database.js').then(({ openDatabase }) =>
      openDatabase(this.stateDirectory),
    )
    return this.#opened.database
  }

  /** Checkpoints, pacing, runs and their leases, which several machines may share. */
  stores(): Promise<SharedStores> {
    this.#opened.stores ??= import('./store/open-stores.js').then(({ openStores }) => openStores(this.#owner))
    return this.#opened.stores
  }

  /** For work that outlives its operation, and stops at the signal. `close` waits for it. */
  keepOpenFor(work: Promise<unknown>): void {
    this.#opened.background = Promise.allSettled([this.#opened.background, work]).then(() => {})
  }

  async close(): Promise<void> {
    await this.#opened.background
    // One that failed to open has been reported to whoever asked for it.
    await (await this.#opened.stores?.catch(() => undefined))?.close()
    ;(await this.#opened.database?.catch(() => undefined))?.$client.close()
  }
}

/** In a repository, the outermost `L10N.md` is the root. Outside one, a stray file far above must not be. */
function findRoot(cwd: string): string {
  const folders = foldersUpward(cwd).filter((folder) => existsSync(join(folder, CONFIG_FILE)))
  const declaresLanguage = (folder: string): boolean =>
    /^["']?source_language\b/m.test(readTextBytes(join(folder, CONFIG_FILE))?.toString() ?? '')

  const roots = folders.filter(declaresLanguage)
  return (isInGit(cwd) ? roots.at(-1) : roots[0]) ?? folders.at(-1) ?? cwd
}
