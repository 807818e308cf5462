// Takes each target from its translations to its destination, and decides what to do about a file that is turned down.

import type { Problem } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { explain } from '../../core/problems.js'
import type { UnitTranslator } from '../../translator/unit-translator.js'
import type { Assignment, Outcome } from '../../translator/work.js'
import { lockedModelName } from '../locks/lockfile.js'
import { assignmentOf, type Request, type Task } from '../planning/tasks.js'
import type { Prepared } from '../prepare.js'
import { type Target, unitsFile } from '../targets/target.js'
import { type AttemptContext, Attempts, asFormatted, type FileReport, type RejectedFile, unchanged } from './attempt.js'
import { repairRequests } from './repair.js'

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
    this.#attempts = new Attempts(context)
  }

  /** Records the model's answers in the task, and returns the problems of the units that it could not translate. */
  accept(task: Task, requests: readonly Request[], outcomes: readonly Outcome[], repairs = false): Problem[] {
    const { target } = task
    const kind = this.#context.inspector.isPseudo(target) ? 'pseudo' : 'model'
    const model = {
      kind,
      model: lockedModelName(target.policy.model?.id ?? ''),
      guidance: target.policy.guidanceId,
    } as const

    return requests.flatMap(({ key, identity, line, message, partialAuthor }, index) => {
      const outcome = outcomes[index]
      if (outcome?.status === 'translated')
        task.results.set(key, { identity, forms: outcome.forms, author: partialAuthor ?? model, repairs })
      if (outcome?.status !== 'rejected') return []

      const text = JSON.stringify(message.forms[0]?.text.slice(0, 60))
      return {
        code: 'UNIT_REJECTED',
        message: `No acceptable ${target.locale} translation of ${text}: ${outcome.reason}.`,
        file: unitsFile(target, task.outputExists),
        line,
        hint: 'It stays pending. Run again, add a translator note, or translate it by hand.',
      }
    })
  }

  /** Undefined when a command has refused the file: it may only lack another, and waits for `deliverHeldBack`. */
  deliver(task: Task): Promise<FileReport | undefined> {
    const { target } = task

    return this.#reporting(target, async () => {
      const rejection = await this.#attempts.make(task)
      if (!('failure' in rejection)) return rejection
      if (!rejection.byCommand || target.format.holdsAllLocales) return this.#repairIfOfUse(task, rejection)

      this.#heldBack.push({ ...rejection.byCommand, target, task, rejection })
      return undefined
    })
  }

  /** Once every other file is in place: tries the refused ones together, and repairs those that still fail. */
  deliverHeldBack(): [Task, Promise<FileReport>][] {
    const accepted = this.#saveThosePassingTogether()

    return this.#heldBack.map(({ task, rejection }) => [
      task,
      this.#reporting(task.target, async () => (await accepted).get(task) ?? this.#repairIfOfUse(task, rejection)),
    ])
  }

  async #saveThosePassingTogether(): Promise<Map<Task, FileReport>> {
    const reports = new Map<Task, FileReport>()

    for (const group of groupBy(this.#heldBack, ({ target }) => JSON.stringify(target.policy.validation)).values()) {
      const passed = await (await import('../validation/validate-together.js')).validateTogether(this.#context, group)
      // First of all, so that no commit can come between two files that need each other.
      for (const { target } of passed.keys()) await this.#context.exclusively(target, (confirm) => confirm())

      const saving = [...passed].map(async ([{ target, task, ready, onTrial }, bytes]) => {
        reports.set(task, await this.#reporting(target, () => this.#attempts.save(asFormatted(ready, onTrial, bytes))))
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
      const requests = repairRequests(task, rejection)
      if (requests.length === 0) break

      const translator = await this.#context.translatorFor(target)
      const assignment: Assignment = {
        ...assignmentOf(target, requests),
        repair: { attempt: ++repairs, failure: rejection.failure },
      }
      const [outcomes = []] = await translator.translate([assignment])
      if (outcomes.some(({ status }) => status === 'unfinished')) return { ...unchanged('pending'), repairs }

      this.accept(task, requests, outcomes, true)
      const attempt = await this.#attempts.make(task)
      if (!('failure' in attempt)) return { ...attempt, repairs }

      await translator.forget(assignment)
      rejection = attempt
    }
    return { ...unchanged('failed', rejection.problem), repairs }
  }
}
