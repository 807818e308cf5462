// `translate --watch`: a run now, and another whenever the project changes.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Problem } from '../../contracts/index.js'
import { loadProjectConfig } from '../../core/config/project-config.js'
import { perform } from '../../core/operation.js'
import { explain } from '../../core/problems.js'
import type { RunResult } from '../../core/run/result.js'
import type { Selection } from '../../core/run/run.js'
import type { Workspace } from '../../core/workspace.js'
import { quietly } from '../../project/prepare.js'
import { findTargets } from '../../project/targets/find-targets.js'
import { startTranslation } from '../operations.js'
import { changesBetween, FileScanner, type FileStates } from './file-states.js'

export type WatchRound = { result: RunResult } | { problem: Problem }

const POLL_MS = 250
/** Looking at a large project must not keep a core busy. */
const REST_PER_SCAN = 10

/** Ends when the workspace's signal aborts, or the token budget is spent. */
export async function* watch(workspace: Workspace, given: Selection): AsyncGenerator<WatchRound> {
  const scanner = new FileScanner(workspace)
  let selection = given
  let seen = await scanner.scan()
  let sideEffects = new Set<string>()

  while (!workspace.signal.aborted) {
    const round = await attempt(workspace, selection)
    yield round

    const result = 'result' in round ? round.result : undefined
    if (workspace.signal.aborted || result?.reason?.code === 'TOKEN_BUDGET_REACHED') return
    if (selection.maxTokens && result) {
      const { inputTokens, outputTokens } = result.usage
      selection = { ...selection, maxTokens: Math.max(1, selection.maxTokens - inputTokens - outputTokens) }
    }

    // A change during a run may be a person's, so it earns another. What changes during every run is the work of the
    // project's own commands, unless it is a source that only a person writes.
    const now = await scanner.scan()
    const written = new Set(result?.files.filter(({ source, output }) => source !== output).map(({ output }) => output))
    const changed = changesBetween(seen, now).filter((path) => !written.has(path))
    const inputs = await inputsOf(workspace, selection)
    const isNews = changed.some((path) => inputs.matter(path) && (inputs.areAuthored(path) || !sideEffects.has(path)))

    sideEffects = new Set(changed)
    seen = now
    if (isNews) continue

    const next = await untilChange(workspace, scanner, now, result?.continuation?.dueAt, selection)
    if (!next) return
    seen = next
    sideEffects = new Set()
  }
}

/** A mistake that an edit can put right does not end the watch. */
async function attempt(workspace: Workspace, selection: Selection): Promise<WatchRound> {
  try {
    return { result: await perform(workspace, startTranslation, selection) }
  } catch (error) {
    const known = explain(error)
    if (!known || workspace.signal.aborted) throw error
    return { problem: known.toProblem() }
  }
}

interface Inputs {
  /** Whether a change to the file can give a run something to do. */
  matter(path: string): boolean
  areAuthored(path: string): boolean
}

async function inputsOf(workspace: Workspace, { model }: Selection): Promise<Inputs> {
  try {
    const quiet = await quietly(workspace)
    const config = await loadProjectConfig(quiet)
    const targets = await findTargets(quiet, config, model)
    // With `extract`, any file may hold a message.
    const extracts = [...config.levels.values()].some(({ document }) => document.settings.extract?.length)

    const sources = new Set(targets.map((target) => target.recording ?? target.source))
    const unrelated = new Set(config.files)
    for (const target of targets)
      for (const path of [target.recording ?? target.source, target.source, target.output]) unrelated.delete(path)

    return {
      // Configuration and deleted files are not among `config.files`, and a glossary is a CSV file.
      matter: (path) =>
        extracts || !unrelated.has(path) || !existsSync(join(workspace.root, path)) || /\.csv$/i.test(path),
      areAuthored: (path) => !extracts && sources.has(path),
    }
  } catch (error) {
    if (!explain(error)) throw error
    return { matter: () => true, areAuthored: () => false }
  }
}

/** The files as they are once a change has come to rest, or a continuation is due. Undefined after a signal. */
async function untilChange(
  workspace: Workspace,
  scanner: FileScanner,
  seen: FileStates,
  dueAt: string | undefined,
  selection: Selection,
): Promise<FileStates | undefined> {
  const { clock, signal, reporter } = workspace
  const settled = new Map(seen)
  let latest = seen
  let restMs = POLL_MS
  reporter.info('Watching for changes. Press Ctrl-C to stop.')

  for (;;) {
    await clock.sleep(restMs, signal).catch(() => {})
    if (signal.aborted) return undefined

    const startedAt = performance.now()
    const now = await scanner.scan()
    restMs = Math.max(POLL_MS, REST_PER_SCAN * (performance.now() - startedAt))
    if (dueAt && clock.now() >= Date.parse(dueAt)) return now

    // A file that is still being written waits for the next look, and holds up no other.
    const moving = new Set(changesBetween(latest, now))
    const changed = changesBetween(settled, now).filter((path) => !moving.has(path))
    latest = now
    if (changed.length === 0) continue

    if (changed.some((await inputsOf(workspace, selection)).matter)) return now
    for (const path of changed) {
      const state = now.get(path)
      if (state === undefined) settled.delete(path)
      else settled.set(path, state)
    }
  }
}
