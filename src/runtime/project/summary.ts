import type { Problem } from '../contracts/index.js'
import type { FileOutcome, RunProblem, Summary } from '../core/run/run.js'
import type { Outcome } from '../translator/work.js'
import type { FileReport } from './delivery/attempt.js'
import { rejectedTexts } from './delivery/rejected-texts.js'
import { coverageOf, distinct, EMPTY_PLAN, type Plan } from './planning/plan.js'
import type { Workload } from './planning/slices.js'
import type { Counts } from './planning/tally.js'
import type { Task } from './planning/tasks.js'
import { type Target, unitsFile } from './targets/target.js'

/** Of a plan that has not been carried out. */
export function summaryOf(plan: Plan = EMPTY_PLAN): Summary {
  return new SummaryBuilder(plan).build()
}

/** Sums up what comes of a plan. It keeps none of a task's messages. */
export class SummaryBuilder {
  /** Those that have been given translations. */
  readonly translatedTargets: Target[] = []
  readonly #counts = new Map<Target, Counts>()
  readonly #files: FileOutcome[] = []
  readonly #units: Summary['units']
  readonly #plans: Pick<Plan, 'problems' | 'reviews'>[] = []
  readonly #rejected: RunProblem[][] = []
  readonly #ofFiles: RunProblem[][] = []
  readonly #reviews: Problem[][] = []

  constructor(plan: Plan) {
    this.#units = { translated: 0, reused: 0, adopted: 0, failed: 0, refreshable: plan.refreshable }
    this.addPlan(plan)
  }

  /** Of a later slice, whose files may have changed since they were first read. */
  addPlan({ counts, files, problems, reviews }: Plan): void {
    for (const [target, own] of counts) this.#counts.set(target, own)
    for (const file of files) this.#files.push(file)
    this.#plans.push({ problems, reviews })
  }

  addUnplanned({ target: { source, output, locale }, messages }: Workload): void {
    this.#files.push({ source, output, locale, outcome: 'pending', translated: 0, pending: messages, repairs: 0 })
  }

  /** There is no report if the delivery has ended in an error of the whole run. */
  addTask(task: Task, outcomes: readonly Outcome[], report?: FileReport): void {
    const { target } = task
    const rejected = rejectedUnits(task, outcomes)

    for (const outcome of outcomes)
      if (outcome.status === 'translated') this.#units[outcome.fromCheckpoint ? 'reused' : 'translated']++
    this.#units.reused += task.reused.size
    this.#units.failed += rejected.length
    this.#rejected.push(rejected)
    if (!report) return

    const problems = [...report.problems, ...unexplainedFailure(task, outcomes, report)]
    this.#ofFiles.push(problems.map((problem) => placed(problem, target)))
    this.#reviews.push(report.reviews)
    this.#files.push(fileOutcomeOf(task, report))
    this.#units.adopted += report.adopted

    if (report.counts) this.#counts.set(target, report.counts)
    if (report.translated > 0) this.translatedTargets.push(target)
  }

  build(): Summary {
    const ofPlans = this.#plans.flatMap(({ problems }) => problems)

    return {
      files: this.#files.toSorted((a, b) => compare(a.output, b.output)),
      coverage: coverageOf(this.#counts),
      units: { ...this.#units },
      usage: { requests: 0, strings: 0, inputTokens: 0, outputTokens: 0 },
      problems: distinct([...ofPlans, ...this.#rejected.flat(), ...this.#ofFiles.flat()]),
      reviews: [
        ...distinct(this.#plans.flatMap(({ reviews }) => reviews)),
        ...this.#reviews.flat().sort((a, b) => compare(a.file, b.file)),
      ],
      advice: [],
      durationMs: 0,
    }
  }
}

function compare(one = '', other = ''): number {
  return Number(one > other) - Number(one < other)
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
