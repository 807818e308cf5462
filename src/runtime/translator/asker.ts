// One request: build its prompt, send it, check the reply, and save and settle the strings that pass.
import {
  type Check,
  DragomanError,
  type Provider,
  ProviderError,
  type ProviderSettings,
  type TranslationReply,
} from '../contracts/index.js'
import { addTo } from '../core/collections.js'
import type { Checkpoint, CheckpointStore, Fence } from '../core/store/stores.js'
import { type Answer, checkReply } from './check-reply.js'
import type { Rejection } from './checks/model-text.js'
import type { Doubts } from './doubts.js'
import { groupCommits } from './group-commit.js'
import type { Meter } from './meter.js'
import type { Settle } from './outcomes.js'
import { buildPrompt, type Prompt } from './prompt.js'
import type { Sender } from './providers/sender.js'
import { isComplete, type OpenSentence, openSentences, type Premise, type Question } from './questions.js'

/** After this many replies that gave nothing, and none that gave anything, the fault is the model's and not a string's. */
const HOPELESS_REPLIES = 256

export interface AskerParts {
  provider: Provider
  sender: Sender
  checkpoints: Pick<CheckpointStore, 'find' | 'save' | 'delete'>
  checks: readonly Check[]
  /** Undefined for a provider whose text is no translation. */
  doubts?: Doubts
  meter: Meter
  price?: ProviderSettings['price']
  fence?: Fence
  /** Runs just before each request is sent. It may throw to stop the translator. */
  beforeRequest?(): void | Promise<void>
}

export interface Asking {
  topic: Premise
  rank: number
  settle: Settle
}

/** The questions that a reply left open, each with the reasons. */
type Rejected = Map<Question, Rejection[]>

export class Asker {
  readonly #parts: AskerParts
  readonly #save: ReturnType<typeof groupCommits>
  /** Undefined once any reply has been of use. */
  #uselessReplies: number | undefined = 0

  constructor(parts: AskerParts) {
    this.#parts = parts
    this.#save = groupCommits((rows) => parts.checkpoints.save(rows, parts.fence))
  }

  /** Makes one request, saves the strings that pass, and returns why the others did not. */
  async ask(questions: Question[], { topic, rank, settle }: Asking, earlier: Rejection[]): Promise<Rejected> {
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

  /** A reply that was only doubted is taken after all, since none of the later ones will do. */
  async giveUp(questions: Question[], { topic, settle }: Asking, { reason, text }: Rejection): Promise<void> {
    const forms = openSentences(questions)
    const strings = this.#parts.doubts?.doubtedReplies(forms)
    if (strings) this.#settleAnswered(questions, forms, await this.#checkAndSave({ strings }, forms, topic), settle)

    for (const { answers, uses } of questions) {
      if (!isComplete(answers)) for (const use of uses) settle(use, { status: 'rejected', reason, text })
    }
  }

  async #checkAndSave(reply: TranslationReply, forms: readonly OpenSentence[], { brief }: Premise): Promise<Answer[]> {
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

function checkpointsOf({ question, index }: OpenSentence, text: Answer): Checkpoint[] {
  if (typeof text !== 'string') return []
  return question.uses.map((use) => ({ key: use.checkpointKeys[index] as string, text }))
}

/** A request that is too large is split like one whose reply was bad. Any other error is thrown on. */
function asUnusable(error: unknown): TranslationReply {
  if (!(error instanceof ProviderError) || error.code !== 'PROVIDER_REQUEST_TOO_LARGE') throw error
  return { unusable: { reason: 'refused', detail: [error.message, error.hint].filter(Boolean).join(' ') } }
}
