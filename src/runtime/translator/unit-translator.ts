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
import { addTo } from '../core/collections.js'
import { letOthersRun } from '../core/event-loop.js'
import type { Checkpoint, CheckpointStore, Fence } from '../core/store/stores.js'
import { type Batch, planBatches, wavesOf } from './batches.js'
import { type Answer, checkReply } from './check-reply.js'
import type { Rejection } from './checks/model-text.js'
import type { Doubts } from './doubts.js'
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
  /** Undefined for a provider whose text is no translation. */
  doubts?: Doubts
  meter: Meter
  price?: ProviderSettings['price']
  /** The sender's. Once it is aborted, no more requests are prepared. */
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

/** The questions that a reply left open, each with the reasons. */
type Rejected = Map<Question, Rejection[]>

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
        if (this.#parts.signal.aborted) {
          this.halt(this.#parts.signal.reason)
          break
        }

        const started = new Map<Batch, Promise<void>>()

        for (const batch of await this.#batchesFor(wave, settle)) {
          const asking = { topic: batch.topic, rank: resolving.length, settle }
          const terms = Promise.all(batch.after.map((earlier) => started.get(earlier)))
          const resolved = open(async () => {
            await terms
            this.#parts.doubts?.dropDoubtedTerms(batch.questions)
            await this.#resolve(batch.questions, asking)
          })

          started.set(batch, resolved)
          resolving.push(resolved)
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
        const rejected = await this.#ask(open, asking, rejections)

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
          loneFailures.set(rejection.code, (loneFailures.get(rejection.code) ?? 0) + 1)
          if (isDoubt(rejection) || loneFailures.get(rejection.code) !== LONE_TRIES) continue

          await this.#giveUp(open, asking, rejection)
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

  /** Makes one request, saves the strings that pass, and returns why the others did not. */
  async #ask(questions: Question[], { topic, rank, settle }: Asking, earlier: Rejection[]): Promise<Rejected> {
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
      .send({ inputTokens, outputTokens, cap, rank }, async (signal) => {
        const reply = await this.#call(prompt, forms.length, signal)
        return { answers: await this.#checkAndSave(reply, forms, topic), usage: reply.usage, limits: reply.limits }
      })
      .catch((error) => ({ answers: checkReply(asUnusable(error), forms, topic.brief, []) }))

    const rejected = this.#settleAnswered(questions, forms, answers, settle)
    const rejections = [...rejected.values()].flat()

    this.#parts.meter.askedAgain += rejections.length
    this.#giveUpIfHopeless(rejections[0])
    return rejected
  }

  async #checkAndSave(reply: TranslationReply, forms: readonly OpenSentence[], { brief }: Topic): Promise<Answer[]> {
    const { checks, doubts } = this.#parts
    const answers = checkReply(reply, forms, brief, checks, doubts)
    const rows = forms.flatMap((form, index) => {
      const texts = checkpointsOf(form, answers[index])
      return [...texts, ...(doubts?.checkpointsFor(form, texts) ?? [])]
    })

    if (rows.length > 0) await this.#save(rows)
    return answers
  }

  /** Settles the questions that these answers complete, and returns the others. */
  #settleAnswered(questions: Question[], forms: readonly OpenSentence[], answers: Answer[], settle: Settle): Rejected {
    const rejected: Rejected = new Map()

    for (const [place, { question, index }] of forms.entries()) {
      const answer = answers[place]
      if (typeof answer === 'string') question.answers[index] = answer
      else if (answer) addTo(rejected, question, answer)
    }

    for (const question of questions) {
      if (!isComplete(question.answers)) continue

      for (const use of question.uses) {
        const doubt = this.#parts.doubts?.about(use, question)
        settle(use, { status: 'translated', forms: question.answers, fromCheckpoint: false, doubt })
      }
    }
    return rejected
  }

  /** A reply that was only doubted is taken after all, since none of the later ones will do. */
  async #giveUp(questions: Question[], { topic, settle }: Asking, { reason, text }: Rejection): Promise<void> {
    const forms = openSentences(questions)
    const strings = this.#parts.doubts?.doubtedReplies(forms)
    if (strings) this.#settleAnswered(questions, forms, await this.#checkAndSave({ strings }, forms, topic), settle)

    for (const { answers, uses } of questions) {
      if (!isComplete(answers)) for (const use of uses) settle(use, { status: 'rejected', reason, text })
    }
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

  async #call(
    { request, inputTokens, outputTokens }: Prompt,
    strings: number,
    signal: AbortSignal,
  ): Promise<TranslationReply> {
    const { provider, meter, price, beforeRequest } = this.#parts
    await beforeRequest?.()
    const release = meter.reserve(inputTokens + outputTokens)
    const reply = await provider.translate(request, signal).finally(release)

    // A hosted model that reports no usage has still been paid.
    const assumed = provider.endpoint ? { inputTokens, outputTokens } : { inputTokens: 0, outputTokens: 0 }
    meter.record(strings, reply.usage ?? assumed, price)
    return reply
  }
}

function isDoubt({ code }: Rejection): boolean {
  return code === 'doubt'
}

function checkpointsOf({ question, index }: OpenSentence, text: Answer): Checkpoint[] {
  if (typeof text !== 'string') return []
  return question.uses.map((use) => ({ key: use.checkpointKeys[index] as string, text }))
}

/** A request that is too large is split like one whose reply was bad. Any other error is thrown on. */
function asUnusable(error: unknown): TranslationReply {
  if (!(error instanceof ProviderError) || error.code !== 'PROVIDER_REQUEST_TOO_LARGE') throw error
  return { unusable: { reason: 'refused', detail: [error.message, error.hint].filter(Boolean).join(' ') } }
}
