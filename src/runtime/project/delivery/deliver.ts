// Takes each target from its translations to its destination, and decides what to do about a file that is turned down.

import { groupBy } from '../../core/collections.js'
import { explain } from '../../core/problems.js'
import type { RunProblem } from '../../core/run/run.js'
import type { UnitTranslator } from '../../translator/unit-translator.js'
import type { Outcome } from '../../translator/work.js'
import { type Author, lockedModelName, lockTextOf } from '../locks/lockfile.js'
import type { Inspector } from '../planning/inspect.js'
import type { Results, Task } from '../planning/tasks.js'
import type { Prepared } from '../prepare.js'
import type { Target } from '../targets/target.js'
import { type AttemptContext, Attempts, asFormatted, type FileReport, type RejectedFile, unchanged } from './attempt.js'
import { rejectedTexts } from './rejected-texts.js'
import { failureToShow, messagesToRepair } from './repair.js'

export interface DeliveryContext extends AttemptContext, Pick<Prepared, 'targets' | 'selection'> {
  translatorFor(target: Target): Promise<UnitTranslator>
}

type HeldBack = NonNullable<RejectedFile['byCommand']> & { target: Target; task: Task; rejection: RejectedFile }

export class Deliverer {
  readonly #context: DeliveryContext
  readonly #attempts: Attempts
  readonly #heldBack: HeldBack[] = []
  /** For each failure that may be the project's own, whether repairing the first file that met it helped. */
  readonly #trials = new Map<string, Promise<boolean>>()

  constructor(context: DeliveryContext) {
    this.#context = context
    this.#attempts = new Attempts({ ...context, findsFaults: true })
  }

  /** Undefined when a command has refused the file: it may only lack another, and waits for `deliverHeldBack`. */
  deliver(task: Task, outcomes: readonly Outcome[]): Promise<FileReport | undefined> {
    const { target } = task

    return this.#reporting(target, async () => {
      const rejection = await this.#attempts.make(target, resultsOf(this.#context.inspector, task, outcomes))
      if (!('failure' in rejection)) return rejection
      if (!rejection.byCommand || target.format.holdsAllLocales) return this.#repairIfOfUse(task, rejection)

      this.#heldBack.push({ ...rejection.byCommand, target, task, rejection })
      return undefined
    })
  }

  /** For tasks that share an output. What cannot be written with the others is delivered alone, which tells why. */
  deliverTogether(answers: ReadonlyMap<Task, readonly Outcome[]>): [Task, Promise<FileReport | undefined>][] {
    const { inspector, signal } = this.#context
    const results = new Map(Array.from(answers, ([task, own]) => [task.target, resultsOf(inspector, task, own)]))
    const reports = this.#attempts.makeTogether(results).catch((error) => {
      if (!explain(error) && !signal.aborted) throw error
    })

    return Array.from(answers, ([task, outcomes]) => [
      task,
      reports.then((written) => written?.get(task.target) ?? this.deliver(task, outcomes)),
    ])
  }

  /** Once every other file is in place: tries the refused ones together, and repairs those that still fail. */
  deliverHeldBack(): [Task, Promise<FileReport>][] {
    const accepted = this.#saveThosePassingTogether()

    return this.#heldBack.map(({ task, rejection }) => [
      task,
      this.#reporting(task.target, async () => (await accepted).get(task) ?? this.#retry(task, rejection)),
    ])
  }

  async #retry(task: Task, held: RejectedFile): Promise<FileReport> {
    const latest = this.#wasReviewedSince(held) ? await this.#attempts.make(task.target, held.results) : held
    return 'failure' in latest ? this.#repairIfOfUse(task, latest) : latest
  }

  /** Whatever a reviewer does changes the lockfile. A candidate from before that would undo it. */
  #wasReviewedSince({ inspection: { target, lockText } }: RejectedFile): boolean {
    return lockTextOf(this.#context.destination.read(target.lock)) !== lockText
  }

  async #saveThosePassingTogether(): Promise<Map<Task, FileReport>> {
    const reports = new Map<Task, FileReport>()

    for (const group of groupBy(this.#heldBack, ({ target }) => JSON.stringify(target.policy.validation)).values()) {
      const passed = await (await import('../validation/validate-together.js')).validateTogether(this.#context, group)
      // This comes first, so that no commit can fall between two files that need each other.
      for (const { target } of passed.keys()) await this.#context.exclusively([target], (confirm) => confirm())

      const saving = [...passed].map(async ([{ target, task, rejection, ready, onTrial }, bytes]) => {
        const save = async (): Promise<FileReport | undefined> =>
          this.#wasReviewedSince(rejection) ? undefined : this.#attempts.save(asFormatted(ready, onTrial, bytes))

        const report = await this.#reporting(target, () => this.#context.exclusively([target], save))
        if (report) reports.set(task, report)
      })
      await Promise.all(saving)
    }
    return reports
  }

  /** A failure that concerns only this file is reported, not thrown. */
  async #reporting<Done>(target: Target, work: () => Promise<Done>): Promise<Done | FileReport> {
    try {
      return await work()
    } catch (error) {
      const known = explain(error)
      if (this.#context.signal.aborted) return unchanged('pending')
      if (!known) throw error
      return unchanged('failed', { ...known.toProblem(), file: known.file ?? target.output })
    }
  }

  async #repairIfOfUse(task: Task, rejection: RejectedFile): Promise<FileReport> {
    const { byCommand } = rejection
    if (byCommand?.blame !== 'unknown') return this.#repair(task, rejection)

    const { describeFailure, signatureOf } = await import('../validation/validate.js')
    const signature = signatureOf(byCommand.failure)
    const trial = this.#trials.get(signature)
    if (trial) {
      const alreadyFailing = describeFailure(task.target, byCommand.failure, true)
      return (await trial) ? this.#repair(task, rejection) : unchanged('failed', alreadyFailing)
    }

    const repaired = this.#repair(task, rejection)
    const helped = repaired.then(({ outcome }) => outcome !== 'failed').catch(() => false)
    this.#trials.set(signature, helped)
    return repaired
  }

  async #repair(task: Task, first: RejectedFile): Promise<FileReport> {
    const { target } = task
    let rejection = first
    let repairs = 0

    while (repairs < target.policy.repairs && rejection.byCommand?.blame !== 'command') {
      const messages = messagesToRepair(rejection, task.messages)
      if (messages.length === 0) break

      const repair = { attempt: ++repairs, failure: failureToShow(rejection, this.#context.targets) }
      const again: Task = { ...task, messages, reused: rejection.results, repair }
      const translator = await this.#context.translatorFor(target)
      const [outcomes = []] = await translator.translate([again])
      if (outcomes.some(({ status }) => status === 'unfinished')) return { ...unchanged('pending'), repairs }

      const attempt = await this.#attempts.make(target, resultsOf(this.#context.inspector, again, outcomes))
      if (!('failure' in attempt)) return { ...attempt, repairs }

      await translator.forget(again)
      rejection = attempt
    }
    return { ...unchanged('failed', problemWithTexts(rejection)), repairs }
  }
}

/** The model's answers to these messages, on top of the results in hand. */
export function resultsOf(
  inspector: Inspector,
  { target, messages, reused, repair }: Task,
  outcomes: readonly Outcome[],
): Results {
  const kind = inspector.isPseudo(target) ? 'pseudo' : 'model'
  const { model, guidanceId } = target.policy
  const author: Author = { kind, model: lockedModelName(model?.id ?? ''), guidance: guidanceId }
  const results = new Map(reused)

  for (const [index, { key, identity, standing }] of messages.entries()) {
    const outcome = outcomes[index]
    if (outcome?.status !== 'translated') continue

    // A flag about a person's text says more, and `review restore` needs it.
    const flag = standing.flag ?? outcome.doubt
    results.set(key, { identity, forms: outcome.forms, author, ...standing, flag, repairs: Boolean(repair) })
  }
  return results
}

function problemWithTexts(rejection: RejectedFile): RunProblem {
  const suspects = rejection.byCommand?.blame === 'command' ? [] : messagesToRepair(rejection)
  const messages = suspects.map(({ key, forms, previous }) => ({ key, forms, texts: previous }))

  return { ...rejection.problem, ...rejectedTexts(messages) }
}
