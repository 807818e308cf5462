// The one path from a string to its checked, saved translation: reuse, batch, pace, ask, check, split, checkpoint.
import pLimit from 'p-limit'
import { Asker, type AskerParts, type Asking } from './asker.js'
import { type Batch, planBatches } from './batches.js'
import type { Rejection } from './checks/model-text.js'
import { type Listener, type Settle, trackOutcomes } from './outcomes.js'
import type { Sender } from './providers/sender.js'
import { gatherTopics, isComplete, knownForms, type Question, usesOf } from './questions.js'
import { type Assignment, CHECKPOINT_LIFETIME_MS, type Outcome } from './work.js'

/** A message that is alone in its request is given up when it has failed this often in the same way. */
const LONE_TRIES = 3
/** Far more than pacing admits at once, while a huge run does not build all its requests at the start. */
const OPEN_BATCHES = 2048

export interface TranslatorParts extends AskerParts {
  /** Stands for the account, project, credential and model that the checkpoints belong to. */
  owner: string
  /** The sender's. Once it is aborted, no more requests are prepared. */
  signal: AbortSignal
}

export class UnitTranslator {
  readonly #parts: TranslatorParts
  readonly #asker: Asker
  /** Batches are sent in the order in which they were made, whichever call of `translate` made them. */
  #batchesMade = 0
  #failure: { error: unknown } | undefined

  constructor(parts: TranslatorParts) {
    this.#parts = parts
    this.#asker = new Asker(parts)
  }

  /** The error that stopped it, if one has. Nothing more is sent after that. */
  get failure(): unknown {
    return this.#failure?.error
  }

  heldBackBy(): ReturnType<Sender['heldBackBy']> {
    return this.#parts.sender.heldBackBy()
  }

  /** Sends nothing more. Requests in flight still finish and are saved. */
  halt(error: unknown): void {
    this.#failure ??= { error }
    this.#parts.sender.halt(error)
  }

  /** Resolves with each assignment's outcomes once nothing is in flight, also after a `failure`. */
  async translate<Of extends Assignment>(
    assignments: readonly Of[],
    listener: Listener<Of> = {},
  ): Promise<Outcome[][]> {
    const { settle, finish } = trackOutcomes(assignments, listener)
    const open = pLimit(OPEN_BATCHES)
    const started = new WeakMap<Batch, Promise<void>>()
    const resolving: Promise<void>[] = []

    for (const batch of await this.#batchesFor(assignments, settle)) {
      const { topic, questions, after } = batch
      // A file that waits for its repair does not wait for the rest of the run.
      const rank = topic.repair ? 0 : this.#batchesMade++

      const resolve = async (): Promise<void> => {
        await Promise.all(after.map((earlier) => started.get(earlier)))
        this.#parts.doubts?.dropDoubtedTerms(questions)
        await this.#resolve(questions, { topic, rank, settle })
      }
      const resolved = open(resolve)
      started.set(batch, resolved)
      resolving.push(resolved)
    }

    await Promise.all(resolving)
    return finish()
  }

  /** Drops the checkpoints of a repair that did not help. */
  async forget(assignment: Assignment): Promise<void> {
    await this.#parts.checkpoints.delete(usesOf(assignment, this.#parts.owner).flatMap((use) => use.checkpointKeys))
  }

  async close(): Promise<void> {
    await this.#parts.sender.close()
    await this.#parts.provider.close?.()
  }

  /** Settles what checkpoints answer, and returns the rest. */
  async #batchesFor(assignments: readonly Assignment[], settle: Settle): Promise<Batch[]> {
    const { signal } = this.#parts
    if (signal.aborted) {
      this.halt(signal.reason)
      return []
    }

    const uses = assignments.flatMap((assignment) => usesOf(assignment, this.#parts.owner))
    const keys = uses.flatMap((use) => use.checkpointKeys)
    const saved = await this.#parts.checkpoints.find(keys, CHECKPOINT_LIFETIME_MS)
    await this.#parts.doubts?.recall(uses, saved, this.#parts.checkpoints)

    for (const use of uses) {
      const forms = knownForms(use, saved)
      const doubt = this.#parts.doubts?.about(use)
      if (isComplete(forms)) settle(use, { status: 'translated', forms, fromCheckpoint: true, doubt })
    }
    return this.#failure ? [] : planBatches(gatherTopics(uses, saved))
  }

  /**
   * Asks, asks again with the reason, then splits. What is in doubt is asked again alone. `earlier` is why the last
   * reply to these failed.
   */
  async #resolve(questions: Question[], asking: Asking, earlier: Rejection[] = []): Promise<void> {
    const loneFailures = new Map<string, number>()
    const apart: Promise<void>[] = []
    let open = questions
    let rejections = earlier

    try {
      for (let tries = 1; !this.#failure; tries++) {
        const wasAlone = open.length === 1
        const rejected = await this.#asker.ask(open, asking, rejections)

        for (const [question, own] of wasAlone ? [] : rejected) {
          if (!own.some(isDoubt)) continue
          apart.push(this.#resolve([question], asking, own))
          rejected.delete(question)
        }
        open = [...rejected.keys()]
        rejections = [...rejected.values()].flat()

        const rejection = rejections.find((own) => !isDoubt(own)) ?? rejections[0]
        if (!rejection) break

        if (wasAlone) {
          const failures = (loneFailures.get(rejection.code) ?? 0) + 1
          loneFailures.set(rejection.code, failures)
          if (isDoubt(rejection)) continue

          // The reason has not helped, and may itself bring the fault back, so the last try goes without it.
          if (failures === LONE_TRIES - 1) rejections = []
          if (failures < LONE_TRIES) continue

          await this.#asker.giveUp(open, asking, rejection)
          break
        }

        if (tries >= 2 && open.length > 1) {
          const halves = [open.slice(0, open.length >> 1), open.slice(open.length >> 1)]
          apart.push(...halves.map((half) => this.#resolve(half, asking)))
          break
        }
      }
    } catch (error) {
      this.halt(error)
    }
    await Promise.all(apart)
  }
}

function isDoubt({ code }: Rejection): boolean {
  return code === 'doubt'
}
