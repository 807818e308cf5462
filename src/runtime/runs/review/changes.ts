// Makes a person's changes to outputs as a run makes a model's: under a lease, validated, and saved in the same way.
import type { Problem } from '../../contracts/index.js'
import { explain } from '../../core/problems.js'
import type { Publication } from '../../core/run/run.js'
import type { Workspace } from '../../core/workspace.js'
import { Attempts, type FileReport, type RejectedFile } from '../../project/delivery/attempt.js'
import { takeLocksBackIn } from '../../project/locks/ignored-locks.js'
import { FindingsCache } from '../../project/planning/findings-cache.js'
import type { Inspection } from '../../project/planning/inspect.js'
import { distinct } from '../../project/planning/plan.js'
import type { Results } from '../../project/planning/tasks.js'
import { summaryOf } from '../../project/summary.js'
import type { Target } from '../../project/targets/target.js'
import { Claims } from '../claims.js'
import { RunHistory } from '../history.js'
import { openReview, type ReviewedProject, type ReviewScope } from './open-review.js'

export interface Editor extends ReviewedProject {
  problems: Problem[]
  /** Each selected target that can be read, as it is now. */
  inspections(): AsyncGenerator<Inspection>
  /** Returns why the output stays as it was, or nothing if it has been saved. */
  trySaving(target: Target, results: Results, options?: { prunes: boolean }): Promise<Problem[]>
  /** False, with a problem added, when the output stays as it was. */
  save(target: Target, results: Results, options?: { prunes: boolean }): Promise<boolean>
  saveLock(path: string, locale: string, text: string): Promise<void>
}

/** Waits for other reviewers, and for the files that a run is writing just now. No run writes while `edit` goes on. */
export async function editOutputs(
  workspace: Workspace,
  scope: ReviewScope & { dryRun?: boolean },
  edit: (editor: Editor) => Promise<void>,
): Promise<{ problems: Problem[]; publication?: Publication }> {
  const { dryRun = false, publish } = scope
  const claims = new Claims(workspace, await RunHistory.open(workspace), workspace.signal)

  try {
    if (!dryRun) await claims.takeTurnToReview({ publish })
    const project = await openReview(workspace, scope, { readOnly: dryRun })
    if (!dryRun && !publish) await claims.takeOutputs(project.selected)

    const editor = editorOf(workspace, project, claims)
    project.destination.guard?.(() => claims.confirmTurn())
    await edit(editor)

    const summary = summaryOf()
    const publication = dryRun ? undefined : await project.destination.finish(summary)
    return { problems: distinct([...editor.problems, ...summary.problems]), publication }
  } finally {
    await claims.release()
  }
}

function editorOf(workspace: Workspace, project: ReviewedProject, claims: Claims): Editor {
  const { signal } = workspace
  const { destination, commandFolder, index, selected, selection } = project
  const problems: Problem[] = []
  let attempts: Promise<Attempts> | undefined

  async function startWriting(): Promise<Attempts> {
    if (!selection.publish) await takeLocksBackIn(workspace, selected)

    return new Attempts({
      ...project,
      workspace,
      signal,
      findings: new FindingsCache(workspace, project),
      exclusively: (targets, work) => claims.exclusively(targets, work),
    })
  }

  async function trySaving(target: Target, results: Results, options?: { prunes: boolean }): Promise<Problem[]> {
    attempts ??= startWriting()
    const make = async (): Promise<FileReport | RejectedFile> =>
      (await (attempts as Promise<Attempts>)).make(target, results, options)

    try {
      // A run tries its refused files together in the working tree, and must not do so between validating and saving.
      const report = await (target.policy.validation && !selection.publish ? commandFolder.use(signal, make) : make())
      if ('failure' in report) return [report.problem]

      return report.outcome === 'failed' && report.problems.length === 0 ? [incomplete(target.output)] : report.problems
    } catch (error) {
      const known = explain(error)
      if (!known || signal.aborted) throw error
      return [{ ...known.toProblem(), file: known.file ?? target.output }]
    }
  }

  return {
    ...project,
    problems,
    trySaving,

    async *inspections() {
      for (const target of selected) {
        const found = await index.inspect(target)
        if ('units' in found) yield found
        else problems.push(found)
      }
    },

    async save(target, results, options) {
      const found = await trySaving(target, results, options)
      problems.push(...found)
      return found.length === 0
    },

    async saveLock(path, locale, text) {
      await claims.confirmTurn()
      await destination.save({ locale, archive: undefined, lock: { path, text, interim: text } }, () => {})
    },
  }
}

function incomplete(file: string): Problem {
  return {
    code: 'TRANSLATION_MISSING',
    message: 'This file cannot be written while part of it is untranslated.',
    file,
    hint: 'Run `dragoman translate` first.',
  }
}
