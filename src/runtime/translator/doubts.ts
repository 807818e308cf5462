// Remembers what has been doubted, so that a doubt which comes back is told from a new one.
import { digest } from '../core/digest.js'
import type { Checkpoint, CheckpointStore } from '../core/store/stores.js'
import type { Doubt, DoubtKind } from './checks/doubt.js'
import type { Rejection } from './checks/model-text.js'
import type { Sentence } from './messages/sentence.js'
import type { OpenSentence, Question, Use } from './questions.js'
import { CHECKPOINT_LIFETIME_MS, type Message } from './work.js'

/** After so many different doubts about one sentence, the next is kept too. */
const MOST_DOUBTS = 2

interface History {
  raised: DoubtKind[]
  /** The latest reply that was doubted. */
  reply: string
  /** The doubt about the reply that was accepted last. */
  kept?: DoubtKind
}

export class Doubts {
  readonly #histories = new WeakMap<Sentence, History>()
  readonly #checkpointed = new WeakMap<Use, DoubtKind>()
  readonly #flagged = new WeakSet<Message>()

  /** A model that always gives the same answer is not asked again. */
  constructor(readonly asksAgain: boolean) {}

  /** Undefined when the reply is to be taken, with its doubt if it has one. */
  weigh(sentence: Sentence, reply: string, doubt: Doubt | undefined): Rejection | undefined {
    const raised = this.#histories.get(sentence)?.raised ?? []
    if (!doubt) {
      this.#histories.delete(sentence)
      return undefined
    }

    const isKept = !this.asksAgain || raised.includes(doubt.kind) || raised.length >= MOST_DOUBTS
    this.#histories.set(sentence, { raised: [...raised, doubt.kind], reply, kept: isKept ? doubt.kind : undefined })
    return isKept ? undefined : { code: 'doubt', reason: doubt.reason }
  }

  /** The doubted reply for each of these, if all have one. It is better than none, when later ones are unusable. */
  doubtedReplies(forms: readonly OpenSentence[]): string[] | undefined {
    const replies = forms.map(({ sentence }) => this.#histories.get(sentence)?.reply)
    return replies.every((reply) => reply !== undefined) ? replies : undefined
  }

  /** The doubt that remains about a message's translation. Without a question, checkpoints have answered all of it. */
  about(use: Use, question?: Question): DoubtKind | undefined {
    const kind =
      this.#checkpointed.get(use) ?? question?.forms.map((form) => this.#keptIn(form.sentences)).find(Boolean)
    if (kind) this.#flagged.add(use.message)

    return kind
  }

  /** Takes from these questions the terms that are in doubt, since an example would spread the fault. */
  dropDoubtedTerms(questions: readonly Question[]): void {
    for (const question of questions)
      question.terms = question.terms.filter(({ message }) => !this.#flagged.has(message))
  }

  /** To be committed together with the checkpoints of a form's text. */
  checkpointsFor({ question, index }: OpenSentence, texts: readonly Checkpoint[]): Checkpoint[] {
    const kind = this.#keptIn(question.forms[index]?.sentences ?? [])
    return kind ? texts.map(({ key, text }) => ({ key: doubtKey(key, text), text: kind })) : []
  }

  /** Finds the doubts that were saved with these texts. */
  async recall(
    uses: readonly Use[],
    saved: ReadonlyMap<string, string>,
    store: Pick<CheckpointStore, 'find'>,
  ): Promise<void> {
    if (saved.size === 0) return

    const keys = new Map(Array.from(saved, ([key, text]) => [key, doubtKey(key, text)]))
    const kinds = await store.find([...keys.values()], CHECKPOINT_LIFETIME_MS)

    for (const use of kinds.size > 0 ? uses : []) {
      const kind = use.checkpointKeys.map((key) => kinds.get(keys.get(key) ?? '')).find(Boolean)
      if (kind) this.#checkpointed.set(use, kind as DoubtKind)
    }
  }

  #keptIn(sentences: readonly Sentence[]): DoubtKind | undefined {
    return sentences.map((sentence) => this.#histories.get(sentence)?.kept).find(Boolean)
  }
}

/** It holds the text's hash, so that a better text under the same key does not inherit the doubt. */
function doubtKey(key: string, text: string): string {
  return `${key}?${digest(text)}`
}
