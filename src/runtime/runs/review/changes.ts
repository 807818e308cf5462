// Makes a person's changes to outputs as a run makes a model's: under the same leases, validated, and saved in the same way.
import type { Problem } from '../../contracts/index.js'
import { explain } from '../../core/problems.js'
import { type Publication, type Selection, selectionSchema } from '../../core/run/run.js'
import type { Workspace } from '../../core/workspace.js'
import { Attempts } from '../../project/delivery/attempt.js'
import { FindingsCache } from '../../project/planning/findings-cache.js'
import type { Inspection } from '../../project/planning/inspect.js'
import { doubtAbout, inspectAll } from '../../project/planning/plan.js'
import type { Results } from '../../project/planning/tasks.js'
import type { Prepared } from '../../project/prepare.js'
import { summaryOf } from '../../project/summary.js'
import type { Target } from '../../project/targets/target.js'
import { Claims } from '../claims.js'
import { RunHistory } from '../history.js'
import { prepareRun } from '../prepare-run.js'

export interface Editor extends Prepared {
  problems: Problem[]
  /** Each selected target that can be read, as it is now. */
  inspections(): AsyncGenerator<Inspection>
  /** False, with a problem added, when the output stays as it was. */
  save(target: Target, results: Results, options?: { prunes: boolean }): Promise<boolean>
}

/** Waits for any run in the selected locales, then holds them for `edit`. */
export async function editOutputs(
  workspace: Workspace,
  given: Pick<Selection, 'paths' | 'locales' | 'publish'> & { dryRun?: boolean },
  edit: (editor: Editor) => Promise<void>,
): Promise<{ problems: Problem[]; publication?: Publication }> {
  const { signal } = workspace
  const prepared = await prepareRun(workspace, selectionSchema.parse(given), {
    readOnly: Boolean(given.dryRun),
    extracts: false,
    signal,
  })
  const { destination, inspector, selected } = prepared
  const claims = new Claims(workspace, await RunHistory.open(workspace), signal)
  const problems: Problem[] = []
  const attempts = new Attempts({
    ...prepared,
    workspace,
    signal,
    findings: new FindingsCache(workspace, prepared),
    exclusively: (target, work) => claims.exclusively(target, work),
  })

  async function* inspections(): AsyncGenerator<Inspection> {
    for (const target of selected) {
      for (const inspection of await inspectAll({ inspector, signal }, [target], problems)) {
        if (inspection.reading.doubt) problems.push(doubtAbout(inspection))
        else yield inspection
      }
    }
  }

  async function save(target: Target, results: Results, options?: { prunes: boolean }): Promise<boolean> {
    const found = await attempts.make(target, results, options).then(
      (report) => {
        if ('failure' in report) return [report.problem]
        return report.outcome === 'failed' && report.problems.length === 0
          ? [incomplete(target.output)]
          : report.problems
      },
      (error) => {
        const known = explain(error)
        if (!known || signal.aborted) throw error
        return [{ ...known.toProblem(), file: known.file ?? target.output }]
      },
    )

    problems.push(...found)
    return found.length === 0
  }

  try {
    if (!given.dryRun) await claims.take(selected)
    if (claims.waited) await destination.refresh?.()
    await edit({ ...prepared, problems, inspections, save })

    const summary = summaryOf()
    const publication = given.dryRun ? undefined : await destination.finish(summary)
    return { problems: [...problems, ...summary.problems], publication }
  } finally {
    await claims.release()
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
