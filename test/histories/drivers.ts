// Two ways to call Dragoman on a folder: its runtime in this process, or any build's command line.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { builtin } from '../../src/plugins/builtin.js'
import { DragomanError } from '../../src/runtime/contracts/index.js'
import { perform } from '../../src/runtime/core/operation.js'
import { packagePath } from '../../src/runtime/core/package-path.js'
import { Workspace } from '../../src/runtime/core/workspace.js'
import { checkProject } from '../../src/runtime/project/survey.js'
import { startTranslation } from '../../src/runtime/runs/operations.js'
import {
  approveUnits,
  editUnits,
  listUnits,
  redoUnits,
  restoreUnits,
} from '../../src/runtime/runs/review/operations.js'
import type { UnitView } from '../../src/runtime/runs/review/schemas.js'
import { modelPlugin } from './model.mjs'

export interface RunOptions {
  publish?: boolean
  /** Called before each reply of the model and after each write. It may stop the run. */
  onProgress?(stop: () => void): void
}

const REVIEW_ACTIONS = { approve: approveUnits, restore: restoreUnits, edit: editUnits, redo: redoUnits }

export interface ReviewOptions {
  paths?: string[]
  keys?: string[]
  text?: string[]
  publish?: boolean
}

export interface Driver {
  /** Of a driver that runs in this process. */
  workspace?: Workspace
  /** What L10N.md needs for the model to be found. */
  settings: object
  env: Record<string, string | undefined>
  /** Forgets every checkpoint and cache. */
  reset(): Promise<void>
  translate(options?: RunOptions): Promise<{ problems: { code: string }[]; reviews: { code: string }[] }>
  check(): Promise<{ passed: boolean; coverage: { flagged?: number }[] }>
  /** Empty for a release that has no `review`. */
  list(): Promise<UnitView[]>
  review(action: keyof typeof REVIEW_ACTIONS, options: ReviewOptions): Promise<UnitView[]>
  close(): Promise<void>
}

export const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
}

/** Calls `listener` whenever a file of the project has been replaced, until the function that it returns is called. */
export function watchWrites(listener: () => void) {
  const original = fs.renameSync
  const replace = (renameSync: typeof original) => {
    fs.renameSync = renameSync
    syncBuiltinESMExports()
  }

  replace((from, to) => {
    original(from, to)
    if (!String(to).includes('.dragoman/state')) listener()
  })
  return () => replace(original)
}

export function inProcess(root: string): Driver {
  const env = { ...ENV, MODEL_TAKE: '0' }
  let beforeReplying = () => {}
  const workspace = new Workspace({ cwd: root, env, plugins: [modelPlugin(() => beforeReplying()), builtin] })

  return {
    workspace,
    settings: {},
    env,

    // A new database would cost more than a whole history.
    async reset() {
      const { $client } = await workspace.database()
      const tables = $client.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all()
      $client.exec(tables.map((name) => `DELETE FROM "${name}";`).join(''))

      for (const cache of ['findings', 'branch-findings'])
        fs.rmSync(join(workspace.stateDirectory, `${cache}.json`), { force: true })
    },

    async translate({ publish, onProgress } = {}) {
      if (!onProgress) return perform(workspace, startTranslation, { publish })

      const controller = new AbortController()
      beforeReplying = () => onProgress(() => controller.abort(new DragomanError('INTERRUPTED', 'Stopped.')))
      const stopWatching = watchWrites(beforeReplying)

      try {
        return await perform(workspace.withSignal(controller.signal), startTranslation, { publish })
      } finally {
        stopWatching()
        beforeReplying = () => {}
      }
    },

    check: () => perform(workspace, checkProject, {}),
    list: async () => (await perform(workspace, listUnits, {})).units,
    review: async (action, filter) => (await perform(workspace, REVIEW_ACTIONS[action], filter)).units,
    close: () => workspace.close(),
  }
}

/** Its runs cannot be stopped. `cli` is a build's `bin/run.js`. */
export function commandLine(root: string, cli: string): Driver {
  const env = { ...ENV, MODEL_TAKE: '0' }
  const call = (...args: (string | false | undefined)[]) => {
    const words = [cli, ...args.filter((word) => typeof word === 'string'), '--json']
    return JSON.parse(spawnSync(process.execPath, words, { cwd: root, env, encoding: 'utf8' }).stdout || '{}')
  }

  return {
    settings: { plugins: [packagePath('test/histories/model.mjs')] },
    env,
    reset: async () => fs.rmSync(join(root, '.dragoman/state'), { recursive: true, force: true }),
    translate: async ({ publish } = {}) => call('translate', publish && '--publish'),
    check: async () => call('check'),
    list: async () => call('review', 'list').units ?? [],
    review: async (action, { paths = [], keys = [], text = [], publish }) =>
      call(
        'review',
        action,
        ...paths,
        ...keys.map((key) => `--key=${key}`),
        ...text.map((form) => `--text=${form}`),
        publish && '--publish',
      ).units ?? [],
    close: async () => {},
  }
}

export type DriverFactory = (root: string) => Driver
