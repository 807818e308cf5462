import { sum } from '../core/collections.js'
import type { FileOutcome, RunProblem, Summary } from '../core/run/run.js'
import type { Outcome } from '../translator/work.js'
import type { FileReport } from './delivery/attempt.js'
import { rejectedTexts } from './delivery/rejected-texts.js'
import { coverageOf, distinct, EMPTY_PLAN, type Plan } from './planning/plan.js'
import type { Task } from './planning/tasks.js'
import { type Target, unitsFile } from './targets/target.js'

/** What has come of a plan, given the model's answers and the files that were delivered so far. */
export function summaryOf(
  plan: Plan = EMPTY_PLAN,
  answers: ReadonlyMap<Task, readonly Outcome[]> = new Map(),
  reports: ReadonlyMap<Task, FileReport> = new Map(),
): Summary {
  const translated = [...answers.values()].flat().filter((outcome) => outcome.status === 'translated')
  const fromCheckpoints = translated.filter(({ fromCheckpoint }) => fromCheckpoint).length
  const rejected = [...answers].flatMap(([task, outcomes]) => rejectedUnits(task, outcomes))
  const ofFiles = [...reports].flatMap(([task, report]) =>
    [...report.problems, ...unexplainedFailure(task, answers.get(task) ?? [], report)].map((problem) =>
      placed(problem, task.target),
    ),
  )
  const files = [...plan.files, ...Array.from(reports, ([task, report]) => fileOutcomeOf(task, report))]

  const counts = new Map(plan.counts)
  for (const [{ target }, report] of reports) if (report.counts) counts.set(target, report.counts)

  return {
    files: files.sort((a, b) => Number(a.output > b.output) - Number(a.output < b.output)),
    coverage: coverageOf(counts),
    units: {
      translated: translated.length - fromCheckpoints,
      reused: fromCheckpoints + sum([...answers.keys()], ({ reused }) => reused.size),
      adopted: sum([...reports.values()], ({ adopted }) => adopted),
      failed: rejected.length,
      refreshable: plan.refreshable,
    },
    usage: { requests: 0, strings: 0, inputTokens: 0, outputTokens: 0 },
    problems: distinct([...plan.problems, ...rejected, ...ofFiles]),
    reviews: [...plan.reviews, ...[...reports.values()].flatMap(({ reviews }) => reviews)],
    advice: [],
    durationMs: 0,
  }
}

export function fileOutcomeOf(
  { target, messages, reused }: Task,
  { outcome, translated, repairs }: Pick<FileReport, 'outcome' | 'translated' | 'repairs'>,
): FileOutcome {
  const { source, output, locale } = target
  const pending = Math.max(0, messages.length + reused.size - translated)
  const hasFailed = outcome === 'recorded' && pending > 0

  return { source, output, locale, outcome: hasFailed ? 'failed' : outcome, translated, pending, repairs }
}

/** One that lies elsewhere, such as a command that cannot start, is the same for many targets and is told once. */
function placed(problem: RunProblem, { output, locale }: Target): RunProblem {
  return problem.file === output ? { ...problem, output, locale } : problem
}

/** A file can fail though the model has answered all and nothing has objected. It is named all the same. */
function unexplainedFailure(task: Task, outcomes: readonly Outcome[], report: FileReport): RunProblem[] {
  const isExplained = report.problems.length > 0 || outcomes.some(({ status }) => status !== 'translated')
  if (isExplained || fileOutcomeOf(task, report).outcome !== 'failed') return []

  const { source, output } = task.target
  const [cause, hint] =
    report.outcome === 'recorded'
      ? [`it or ${source} changed during the run`, 'Run again.']
      : [
          `it would lack an entry of ${source} that others depend on`,
          'If the source changed during the run, run again. Otherwise look in it for a repeated key or a broken reference.',
        ]

  return [{ code: 'OUTPUT_NOT_WRITTEN', message: `The file was not written: ${cause}.`, file: output, hint }]
}

function rejectedUnits({ target, outputExists, messages }: Task, outcomes: readonly Outcome[]): RunProblem[] {
  return messages.flatMap(({ key, forms, line }, index) => {
    const outcome = outcomes[index]
    if (outcome?.status !== 'rejected') return []

    const text = JSON.stringify(forms[0]?.text.slice(0, 60))
    return {
      code: 'UNIT_REJECTED',
      message: `No acceptable ${target.locale} translation of ${text}: ${outcome.reason}.`,
      file: unitsFile(target, outputExists),
      line,
      hint: 'It stays pending. Run again, add a translator note, or translate it by hand.',
      output: target.output,
      locale: target.locale,
      ...rejectedTexts([{ key, forms, texts: outcome.text === undefined ? [] : [outcome.text] }]),
    }
  })
}
