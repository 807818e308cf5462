// Carries out a plan: every file's requests side by side, and each file delivered as soon as it is whole.
import { getOrCreate } from '../core/collections.js'
import { DEFAULT_BATCH } from '../core/config/brief.js'
import type { Policy } from '../core/config/policy.js'
import type { RunProgress, Summary } from '../core/run/run.js'
import type { Fence } from '../core/store/stores.js'
import type { Workspace } from '../core/workspace.js'
import { Meter } from '../translator/meter.js'
import { openTranslator } from '../translator/open-translator.js'
import type { UnitTranslator } from '../translator/unit-translator.js'
import type { Outcome } from '../translator/work.js'
import { askingByChannel, type Channel } from './channels.js'
import { type FileReport, unchanged } from './delivery/attempt.js'
import { Deliverer, type DeliveryContext } from './delivery/deliver.js'
import { adviceOnNewLocales } from './ecosystems/registration.js'
import type { Plan } from './planning/plan.js'
import type { Task } from './planning/tasks.js'
import type { Prepared } from './prepare.js'
import { ProgressCounter } from './progress.js'
import { summaryOf } from './summary.js'

export interface ExecuteOptions extends Pick<DeliveryContext, 'signal' | 'exclusively' | 'findings'> {
  channels: ReadonlyMap<Policy, Channel>
  fence: Fence
  download: boolean
  /** Called once, with counts that then change in place. */
  onStart?(progress: RunProgress): void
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
  const answers = new Map<Task, readonly Outcome[]>()
  const reports = new Map<Task, FileReport>()
  const deliveries: Promise<unknown>[] = []
  const waiting: Task[] = []
  const failures: unknown[] = []
  const counter = new ProgressCounter(plan.tasks, workspace.reporter)
  options.onStart?.(counter.progress)

  const opening = new Map<Channel, Promise<UnitTranslator>>()
  const translatorOf = (channel: Channel): Promise<UnitTranslator> =>
    getOrCreate(opening, channel, () => openTranslator(workspace, { ...channel, signal, fence, download, meter }))
  const deliverer = new Deliverer({
    ...prepared,
    ...options,
    workspace,
    translatorFor: ({ policy }) => translatorOf(channels.get(policy) as Channel),
  })

  function finish(task: Task, outcomes: readonly Outcome[]): void {
    answers.set(task, outcomes)

    if (outcomes.some(({ status }) => status === 'unfinished')) reports.set(task, unchanged('pending'))
    else if (task.waitsFor.length > 0) waiting.push(task)
    else deliveries.push(record(task, deliverer.deliver(task, outcomes)))
  }

  async function record(task: Task, delivery: Promise<FileReport | undefined>): Promise<void> {
    const report = await delivery.catch((error) => void failures.push(error))
    if (!report) return

    reports.set(task, report)
    counter.countFile(report)
  }

  const onOutcome = (task: Task, _: number, outcome: Outcome): void => counter.countMessage(task, outcome)
  const translating = [...askingByChannel(plan.tasks, channels)].map(([channel, tasks]) =>
    translatorOf(channel)
      .then((translator) => translator.translate(tasks, { onOutcome, onAssignment: finish }))
      .catch((error) => failures.push(error)),
  )
  for (const task of plan.tasks) if (task.messages.length === 0) finish(task, [])

  await Promise.all(translating)
  await Promise.all(deliveries)

  const unwritten = new Set(
    [...reports].flatMap(([{ target }, { outcome }]) => (outcome === 'pending' ? target.lock : [])),
  )
  for (const task of waiting) {
    if (task.waitsFor.some((lock) => unwritten.has(lock))) reports.set(task, unchanged('pending'))
    else deliveries.push(record(task, deliverer.deliver(task, answers.get(task) ?? [])))
  }
  await Promise.all(deliveries)
  await Promise.all(deliverer.deliverHeldBack().map(([task, delivery]) => record(task, delivery)))

  const summary = { ...summaryOf(plan, answers, reports), usage: meter.usage }
  for (const opened of await Promise.allSettled(opening.values())) {
    if (opened.status === 'rejected') continue
    if (opened.value.failure) failures.push(opened.value.failure)
    if (opened.value.heldBackBy() === 'requests') summary.advice = [batchAdvice(plan.tasks)]
    await opened.value.close()
  }

  summary.advice.push(...(await adviceOnNewLocales(workspace, prepared, plan, reports)))
  return { summary, failures }
}

function batchAdvice(tasks: readonly Task[]): string {
  const { strings } = tasks[0]?.brief.batch ?? DEFAULT_BATCH
  return `The provider's rate limit held this run back. A larger batch.strings in L10N.md (now ${strings}) would be faster.`
}
