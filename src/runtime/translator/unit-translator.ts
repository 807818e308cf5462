// The one path from a string to its checked, saved translation: reuse, batch, pace, ask, check, split, checkpoint.
import pLimit from 'p-limit'
import {
  type Check,
  DragomanError,
  type Provider,
  ProviderError,
  type ProviderSettings,
  type TranslationReply,
} from '../contracts/index.js'
import { letOthersRun } from '../core/event-loop.js'
import type { Checkpoint, CheckpointStore, Fence } from '../core/store/stores.js'
import { type Batch, planBatches, wavesOf } from './batches.js'
import { checkReply } from './check-reply.js'
import type { Rejection } from './checks/model-text.js'
import { groupCommits } from './group-commit.js'
import type { Meter } from './meter.js'
import { type Listener, type Settle, trackOutcomes } from './outcomes.js'
import { buildPrompt, type Prompt } from './prompt.js'
import type { Sender } from './providers/sender.js'
import {
  gatherTopics,
  isComplete,
  knownForms,
  type OpenSentence,
  openSentences,
  type Question,
  type Topic,
  usesOf,
} from './questions.js'
import { type Assignment, CHECKPOINT_LIFETIME_MS, type Outcome } from './work.js'

/** A message that is alone in its request is given up when it has failed this often in the same way. */
const LONE_TRIES = 3
/** After this many replies that gave nothing, and none that gave anything, the fault is the model's and not a string's. */
const HOPELESS_REPLIES = 256
/** Far more than pacing admits at once, while a huge run does not build all its requests at the start. */
const OPEN_BATCHES = 2048

export interface TranslatorParts {
  provider: Provider
  sender: Sender
  checkpoints: Pick<CheckpointStore, 'find' | 'save' | 'delete'>
  /** Stands for the account, project, credential and model that the checkpoints belong to. */
  owner: string
  checks: readonly Check[]
  meter: Meter
  price?: ProviderSettings['price']
  /** Aborts requests in flight. */
  signal: AbortSignal
  fence?: Fence
  /** Runs just before each request is sent. It may throw to stop the translator. */
  beforeRequest?(): void | Promise<void>
}

interface Asking {
  topic: Topic
  rank: number
  settle: Settle
}

export class UnitTranslator {
  readonly #parts: TranslatorParts
  readonly #save: ReturnType<typeof groupCommits>
  /** Undefined once any reply has been of use. */
  #uselessReplies: number | undefined = 0
  #failure: { error: unknown } | undefined

  constructor(parts: TranslatorParts) {
    this.#parts = parts
    this.#save = groupCommits((rows) => parts.checkpoints.save(rows, parts.fence))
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
    const resolving: Promise<void>[] = []

    try {
      for (const wave of wavesOf(assignments)) {
        if (this.#parts.signal.aborted) break

        for (const { topic, questions } of await this.#batchesFor(wave, settle)) {
          const asking = { topic, rank: resolving.length, settle }
          resolving.push(open(() => this.#resolve(questions, asking)))
        }
        // The next wave is prepared once the last batch of this one has been opened.
        await open(letOthersRun)
      }
    } finally {
      await Promise.all(resolving)
    }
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
    const uses = assignments.flatMap((assignment) => usesOf(assignment, this.#parts.owner))
    const keys = uses.flatMap((use) => use.checkpointKeys)
    const saved = await this.#parts.checkpoints.find(keys, CHECKPOINT_LIFETIME_MS)

    for (const use of uses) {
      const forms = knownForms(use, saved)
      if (isComplete(forms)) settle(use, { status: 'translated', forms, fromCheckpoint: true })
    }
    return this.#failure ? [] : planBatches(gatherTopics(uses, saved))
  }

  /** Asks, asks again with the reason, then splits. `earlier` is why the batch that these came from failed. */
  async #resolve(questions: Question[], asking: Asking, earlier: Rejection[] = []): Promise<void> {
    const loneFailures = new Map<string, number>()
    let open = questions
    let rejections = earlier

    try {
      for (let tries = 1; !this.#failure; tries++) {
        const wasAlone = open.length === 1
        rejections = await this.#ask(open, asking, rejections)
        open = open.filter((question) => !isComplete(question.answers))

        const [rejection] = rejections
        if (!rejection) return

        if (wasAlone) {
          loneFailures.set(rejection.code, (loneFailures.get(rejection.code) ?? 0) + 1)
          if (loneFailures.get(rejection.code) !== LONE_TRIES) continue

          for (const use of open.flatMap(({ uses }) => uses))
            asking.settle(use, { status: 'rejected', reason: rejection.reason })
          return
        }

        if (tries >= 2 && open.length > 1) {
          const halves = [open.slice(0, open.length >> 1), open.slice(open.length >> 1)]
          await Promise.all(halves.map((half) => this.#resolve(half, asking)))
          return
        }
      }
    } catch (error) {
      this.halt(error)
    }
  }

  /** Makes one request, saves the strings that pass, and returns why the others did not. */
  async #ask(questions: Question[], { topic, rank, settle }: Asking, earlier: Rejection[]): Promise<Rejection[]> {
    const forms = openSentences(questions)
    const prompt = buildPrompt(
      topic,
      forms,
      earlier.map(({ reason }) => reason),
    )
    const { inputTokens, outputTokens } = prompt
    const cap = this.#parts.provider.countedCap?.(prompt.request)

    // A request keeps its place among those in flight until it is saved, so that a crash cannot cost more than them.
    const { answers } = await this.#parts.sender
      .send({ inputTokens, outputTokens, cap, rank }, async () => {
        const reply = await this.#call(prompt, forms.length)
        const answers = checkReply(reply, forms, topic.brief, this.#parts.checks)
        const rows = forms.flatMap((form, index) => checkpointsOf(form, answers[index]))

        if (rows.length > 0) await this.#save(rows)
        return { answers, usage: reply.usage, limits: reply.limits }
      })
      .catch((error) => ({ answers: checkReply(asUnusable(error), forms, topic.brief, []) }))

    for (const [place, { question, index }] of forms.entries()) {
      const answer = answers[place]
      if (typeof answer === 'string') question.answers[index] = answer
    }
    for (const { answers, uses } of questions) {
      if (!isComplete(answers)) continue
      for (const use of uses) settle(use, { status: 'translated', forms: answers, fromCheckpoint: false })
    }

    const rejections = answers.filter((answer) => typeof answer === 'object')
    this.#giveUpIfHopeless(rejections[0])
    return rejections
  }

  #giveUpIfHopeless(rejection: Rejection | undefined): void {
    if (rejection?.code !== 'reply') this.#uselessReplies = undefined
    if (this.#uselessReplies === undefined || ++this.#uselessReplies < HOPELESS_REPLIES) return

    throw new DragomanError(
      'MODEL_UNUSABLE',
      `None of ${HOPELESS_REPLIES} replies could be used: ${rejection?.reason}.`,
      {
        hint: 'Choose a model that can answer in JSON, and check its `options` and the length of your guidance.',
      },
    )
  }

  async #call({ request, inputTokens, outputTokens }: Prompt, strings: number): Promise<TranslationReply> {
    const { provider, meter, price, signal, beforeRequest } = this.#parts
    await beforeRequest?.()
    const release = meter.reserve(inputTokens + outputTokens)
    const reply = await provider.translate(request, signal).finally(release)

    // A hosted model that reports no usage has still been paid.
    const assumed = provider.endpoint ? { inputTokens, outputTokens } : { inputTokens: 0, outputTokens: 0 }
    meter.record(strings, reply.usage ?? assumed, price)
    return reply
  }
}

function checkpointsOf({ question, index }: OpenSentence, text: string | Rejection | undefined): Checkpoint[] {
  if (typeof text !== 'string') return []
  return question.uses.map((use) => ({ key: use.checkpointKeys[index] as string, text }))
}

/** A request that is too large is split like one whose reply was bad. Any other error is thrown on. */
function asUnusable(error: unknown): TranslationReply {
  if (!(error instanceof ProviderError) || error.code !== 'PROVIDER_REQUEST_TOO_LARGE') throw error
  return { unusable: { reason: 'refused', detail: [error.message, error.hint].filter(Boolean).join(' ') } }
}
