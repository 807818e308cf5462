// Carries out a plan: every file's requests side by side, and each file delivered as soon as it is whole.
import { getOrCreate, groupBy, sum } from '../core/collections.js'
import { DEFAULT_BATCH } from '../core/config/brief.js'
import type { Policy } from '../core/config/policy.js'
import type { Summary } from '../core/run/run.js'
import type { Fence } from '../core/store/stores.js'
import type { Workspace } from '../core/workspace.js'
import { Meter } from '../translator/meter.js'
import { openTranslator } from '../translator/open-translator.js'
import type { UnitTranslator } from '../translator/unit-translator.js'
import type { Assignment, Outcome } from '../translator/work.js'
import { askingByChannel, type Channel } from './channels.js'
import { type FileReport, unchanged } from './delivery/attempt.js'
import { Deliverer, type DeliveryContext } from './delivery/deliver.js'
import { coverageOf, distinct, type Plan } from './planning/plan.js'
import { assignmentOf, type Task } from './planning/tasks.js'
import type { Prepared } from './prepare.js'
import { startSummary } from './summary.js'
import type { Target } from './targets/target.js'

export interface ExecuteOptions extends Pick<DeliveryContext, 'signal' | 'exclusively' | 'findings'> {
  channels: ReadonlyMap<Policy, Channel>
  fence: Fence
  download: boolean
}

export interface Execution {
  summary: Summary
  /** The errors that stopped a model's work. */
  failures: unknown[]
}

export async function execute(
  workspace: Workspace,
  prepared: Prepared,
  plan: Plan,
  options: ExecuteOptions,
): Promise<Execution> {
  const { signal, fence, download, channels } = options
  const meter = new Meter(prepared.selection.maxTokens)
  const summary = { ...startSummary(plan), usage: meter.usage }
  const failures: unknown[] = []

  const opening = new Map<Channel, Promise<UnitTranslator>>()
  const channelOf = (target: Target): Channel => channels.get(target.policy) as Channel
  const translatorOf = (channel: Channel): Promise<UnitTranslator> =>
    getOrCreate(opening, channel, () => openTranslator(workspace, { ...channel, signal, fence, download, meter }))

  const deliverer = new Deliverer({
    ...prepared,
    ...options,
    workspace,
    translatorFor: (target) => translatorOf(channelOf(target)),
  })
  const deliveries: Promise<unknown>[] = []
  const unitsWanted = new Map(plan.tasks.map((task) => [task, task.results.size + task.requests.length]))
  const advance = trackProgress(workspace, plan.tasks)

  function finish(task: Task, outcomes: readonly Outcome[]): void {
    const problems = deliverer.accept(task, task.requests, outcomes)
    const fresh = outcomes.filter((outcome) => outcome.status === 'translated' && !outcome.fromCheckpoint).length
    summary.units.translated += fresh
    summary.units.reused += task.results.size - fresh
    summary.units.failed += problems.length
    summary.problems = problems.length > 0 ? summary.problems.concat(problems) : summary.problems

    const isWhole = outcomes.every(({ status }) => status !== 'unfinished')
    task.requests = []
    deliveries.push(recordWhenDone(task, isWhole ? deliverer.deliver(task) : Promise.resolve(unchanged('pending'))))
  }

  function recordWhenDone(task: Task, delivery: Promise<FileReport | undefined>): Promise<unknown> {
    return delivery.then((report) => report && record(task, report)).catch((error) => failures.push(error))
  }

  function record(task: Task, report: FileReport): void {
    const { source, output, locale } = task.target
    const { outcome, translated, repairs } = report
    const pending = Math.max(0, (unitsWanted.get(task) ?? 0) - translated)
    summary.files.push({
      source,
      output,
      locale,
      outcome: outcome === 'recorded' && pending > 0 ? 'failed' : outcome,
      translated,
      pending,
      repairs,
    })
    // A large run would otherwise hold every file's text to its end.
    task.results.clear()

    if (report.counts) plan.counts.set(task.target, report.counts)
    summary.units.adopted += report.adopted
    for (const problem of report.problems) summary.problems.push(problem)
    for (const review of report.reviews) summary.reviews.push(review)
  }

  async function translateOn(channel: Channel, tasks: readonly Task[]): Promise<void> {
    const byAssignment = new Map<Assignment, Task>(
      tasks.map((task) => [assignmentOf(task.target, task.requests), task]),
    )
    const translator = await translatorOf(channel)

    await translator.translate([...byAssignment.keys()], {
      onOutcome: ({ brief }) => advance(brief.locale),
      onAssignment: (assignment, outcomes) => finish(byAssignment.get(assignment) as Task, outcomes),
    })
  }

  const ready = plan.tasks.filter(({ requests }) => requests.length === 0)
  const translating = [...askingByChannel(plan.tasks, channels)].map(([channel, tasks]) =>
    translateOn(channel, tasks).catch((error) => failures.push(error)),
  )
  for (const task of ready) finish(task, [])

  await Promise.all(translating)
  await Promise.all(deliveries)
  await Promise.all(deliverer.deliverHeldBack().map(([task, delivery]) => recordWhenDone(task, delivery)))

  for (const opened of await Promise.allSettled(opening.values())) {
    if (opened.status === 'rejected') continue
    if (opened.value.failure) failures.push(opened.value.failure)
    if (opened.value.heldBackBy() === 'requests') summary.advice = [batchAdvice(plan.tasks)]
    await opened.value.close()
  }

  summary.files.sort((a, b) => Number(a.output > b.output) - Number(a.output < b.output))
  return { summary: { ...summary, coverage: coverageOf(plan.counts), problems: distinct(summary.problems) }, failures }
}

function trackProgress({ reporter }: Workspace, tasks: readonly Task[]): (locale: string) => void {
  const bars = new Map<string, { label: string; done: number; total: number }>()

  for (const [label, own] of groupBy(tasks, ({ target }) => target.locale)) {
    const bar = { label, done: 0, total: sum(own, ({ requests }) => requests.length) }
    bars.set(label, bar)
    if (bar.total > 0) reporter.progress({ ...bar })
  }

  return (locale) => {
    const bar = bars.get(locale)
    if (bar) reporter.progress({ ...bar, done: ++bar.done })
  }
}

function batchAdvice(tasks: readonly Task[]): string {
  const { strings } = tasks[0]?.target.policy.brief.batch ?? DEFAULT_BATCH
  return `The provider's rate limit held this run back. A larger batch.strings in L10N.md (now ${strings}) would be faster.`
}
