// Carries out a plan: a slice's requests side by side, and each file delivered as soon as it is whole.
import pLimit from 'p-limit'
import { getOrCreate, groupBy, sum } from '../core/collections.js'
import { DEFAULT_BATCH } from '../core/config/brief.js'
import type { Policy } from '../core/config/policy.js'
import type { RunProgress, Summary } from '../core/run/run.js'
import type { Fence } from '../core/store/stores.js'
import type { Workspace } from '../core/workspace.js'
import { Meter } from '../translator/meter.js'
import { openTranslator } from '../translator/open-translator.js'
import type { UnitTranslator } from '../translator/unit-translator.js'
import type { Outcome } from '../translator/work.js'
import { askingByChannel, type Channel, channelsAsked } from './channels.js'
import { isWrittenWithOtherLocales } from './delivery/all-locales.js'
import { type FileReport, unchanged } from './delivery/attempt.js'
import { Deliverer, type DeliveryContext } from './delivery/deliver.js'
import { adviceOnNewLocales } from './ecosystems/registration.js'
import { makePlan, type Plan } from './planning/plan.js'
import { inputFor, type Workload, workloadOf, workloadsOf } from './planning/slices.js'
import type { Task } from './planning/tasks.js'
import type { Prepared } from './prepare.js'
import { ProgressCounter } from './progress.js'
import { SummaryBuilder } from './summary.js'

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

/** The next slice begins when this few messages are unanswered, so that the provider stays busy. */
const LAST_MESSAGES = 5000
/** Bounds the memory when replies come faster than their files can be saved. */
const SLICES_AT_ONCE = 2

export async function execute(
  workspace: Workspace,
  prepared: Prepared,
  plan: Plan,
  options: ExecuteOptions,
): Promise<Execution> {
  return new Executor(workspace, prepared, plan, options).run()
}

class Executor {
  /** Without its tasks, so that the first slice is freed like any other. */
  readonly #plan: Plan
  readonly #firstTasks: Task[]
  readonly #meter: Meter
  readonly #counter: ProgressCounter
  readonly #summary: SummaryBuilder
  readonly #deliverer: Deliverer
  readonly #translators = new Map<Channel, Promise<UnitTranslator>>()
  readonly #failures = new Set<unknown>()
  /** The answers of the tasks that have no report yet. */
  readonly #answers = new Map<Task, readonly Outcome[]>()
  /** The lockfiles of the targets that this run leaves pending. */
  readonly #unwritten = new Set<string>()

  constructor(
    private readonly workspace: Workspace,
    private readonly prepared: Prepared,
    plan: Plan,
    private readonly options: ExecuteOptions,
  ) {
    channelsAsked(workloadsOf(plan), options.channels)

    this.#plan = { ...plan, tasks: [] }
    this.#firstTasks = [...plan.tasks]
    this.#meter = new Meter(prepared.selection.maxTokens)
    this.#counter = new ProgressCounter(workloadsOf(plan), workspace.reporter)
    this.#summary = new SummaryBuilder(plan)
    this.#deliverer = new Deliverer({
      ...prepared,
      ...options,
      workspace,
      translatorFor: ({ policy }) => this.#translatorOf(options.channels.get(policy) as Channel),
    })
  }

  async run(): Promise<Execution> {
    const { workspace, prepared } = this
    const batch = this.#firstTasks[0]?.brief.batch ?? DEFAULT_BATCH
    this.options.onStart?.(this.#counter.progress)

    await this.#carryOutSlices()
    await Promise.all(this.#deliverer.deliverHeldBack().map(([task, delivery]) => this.#record(task, delivery)))
    for (const [task, outcomes] of this.#answers) this.#summary.addTask(task, outcomes)

    const summary = { ...this.#summary.build(), usage: this.#meter.usage }
    for (const opened of await Promise.allSettled(this.#translators.values())) {
      if (opened.status === 'rejected') continue
      if (opened.value.failure) this.#failures.add(opened.value.failure)
      if (opened.value.heldBackBy() === 'requests') summary.advice = [batchAdvice(batch)]
      await opened.value.close()
    }

    summary.advice.push(...(await adviceOnNewLocales(workspace, prepared, this.#plan, this.#summary.translatedTargets)))
    return { summary, failures: [...this.#failures] }
  }

  async #carryOutSlices(): Promise<void> {
    const inTurn = pLimit(SLICES_AT_ONCE)
    const ends: Promise<void>[] = []

    for (const slice of [undefined, ...this.#plan.laterSlices]) {
      await new Promise<void>((onNearEnd, onError) => {
        const end = inTurn(async () =>
          this.#carryOut(slice ? await this.#tasksOf(slice) : this.#firstTasks.splice(0), onNearEnd),
        )
        end.catch(onError)
        ends.push(end)
      })
    }
    await Promise.all(ends)
  }

  /** None if the slice cannot be planned, as when the run is being stopped. */
  async #tasksOf(slice: readonly Workload[]): Promise<readonly Task[]> {
    const { signal, findings } = this.options

    try {
      signal.throwIfAborted()
      const plan = await makePlan(inputFor(slice, { ...this.prepared, findings, signal }))
      const workloads = plan.tasks.map(workloadOf)
      channelsAsked(workloads, this.options.channels)

      this.#counter.revise(slice, workloads)
      this.#summary.addPlan(plan)
      return plan.tasks
    } catch (error) {
      this.#failures.add(error)
      for (const workload of slice) this.#summary.addUnplanned(workload)
      return []
    }
  }

  async #carryOut(tasks: readonly Task[], onNearEnd: () => void): Promise<void> {
    const deliveries: Promise<void>[] = []
    const waiting: Task[] = []
    const sharing: [Task, readonly Outcome[]][] = []
    let unanswered = sum(tasks, ({ messages }) => messages.length)

    const deliver = (task: Task): void => {
      deliveries.push(this.#record(task, this.#deliverer.deliver(task, this.#answers.get(task) ?? [])))
    }
    const onOutcome = (task: Task, _: number, outcome: Outcome): void => {
      this.#counter.countMessage(task, outcome)
      if (--unanswered <= LAST_MESSAGES) onNearEnd()
    }
    const onAssignment = (task: Task, outcomes: readonly Outcome[]): void => {
      this.#answers.set(task, outcomes)

      if (outcomes.some(({ status }) => status === 'unfinished')) this.#report(task, unchanged('pending'))
      else if (task.waitsFor.length > 0) waiting.push(task)
      else if (isWrittenWithOtherLocales(task.target)) sharing.push([task, outcomes])
      else deliver(task)
    }

    const translating = [...askingByChannel(tasks, this.options.channels)].map(([channel, own]) =>
      this.#translatorOf(channel)
        .then((translator) => translator.translate(own, { onOutcome, onAssignment }))
        .catch((error) => this.#failures.add(error)),
    )
    for (const task of tasks) if (task.messages.length === 0) onAssignment(task, [])

    await Promise.all(translating)
    onNearEnd()

    for (const answers of groupBy(sharing, ([{ target }]) => target.output).values()) {
      for (const [task, delivery] of this.#deliverer.deliverTogether(new Map(answers)))
        deliveries.push(this.#record(task, delivery))
    }
    await Promise.all(deliveries)

    for (const task of waiting) {
      if (task.waitsFor.some((lock) => this.#unwritten.has(lock))) this.#report(task, unchanged('pending'))
      else deliver(task)
    }
    await Promise.all(deliveries)

    this.options.findings.releaseOffers(tasks.map(({ target }) => target))
  }

  async #record(task: Task, delivery: Promise<FileReport | undefined>): Promise<void> {
    const report = await delivery.catch((error) => void this.#failures.add(error))
    if (report) this.#report(task, report)
  }

  #report(task: Task, report: FileReport): void {
    if (report.outcome === 'pending') this.#unwritten.add(task.target.lock)

    this.#counter.countFile(report)
    this.#summary.addTask(task, this.#answers.get(task) ?? [], report)
    this.#answers.delete(task)
  }

  #translatorOf(channel: Channel): Promise<UnitTranslator> {
    const { signal, fence, download } = this.options

    return getOrCreate(this.#translators, channel, () =>
      openTranslator(this.workspace, { ...channel, signal, fence, download, meter: this.#meter }),
    )
  }
}

function batchAdvice({ strings }: { strings: number }): string {
  return `The provider's rate limit held this run back. A larger batch.strings in L10N.md (now ${strings}) would be faster.`
}
