import { readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { Tokenizer } from '@huggingface/tokenizers'
import type { InstalledModel } from '../../../../runtime/contracts/index.js'
import { loadOnnxRuntime } from '../../../embedded/onnx-runtime.js'
import type { Language } from '../languages.js'
import { FILES, type T5Shape } from './files.js'
import { generate, paddedWidth, type T5, type TokenPrompt } from './generate.js'

/** A step's matrices are too small to keep more threads busy. */
const MAX_THREADS = 4
const BATCH_TOKENS = 512
const UNKNOWN = '<unk>'

interface QueuedPrompt extends TokenPrompt {
  resolve(output: number[]): void
  reject(error: unknown): void
}

/** T5 with its tokenizer. Sentences that are asked for together are decoded together. */
export class SentenceModel {
  readonly #t5: T5
  readonly #tokenizer: Tokenizer
  readonly #alphabet: Set<string>
  /** By padded width. */
  readonly #waiting = new Map<number, QueuedPrompt[]>()
  #running = false

  static async load({ directory, packages }: InstalledModel, shape: T5Shape): Promise<SentenceModel> {
    const { InferenceSession, Tensor } = loadOnnxRuntime(packages)
    const options = {
      intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
      // Threads that spin between steps slow everything down on a busy machine.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    }

    const encoder = await InferenceSession.create(join(directory, FILES.converted, FILES.encoder), options)
    const decoder = await InferenceSession.create(join(directory, FILES.converted, FILES.decoder), options)
    const tokenizer = new Tokenizer(JSON.parse(readFileSync(join(directory, FILES.tokenizer), 'utf8')), {})

    return new SentenceModel({ shape, encoder, decoder, Tensor }, tokenizer)
  }

  constructor(t5: T5, tokenizer: Tokenizer) {
    this.#t5 = t5
    this.#tokenizer = tokenizer
    this.#alphabet = new Set([...tokenizer.get_vocab(false).keys()].filter((piece) => piece.length === 1))
    // The tokenizer's own sign for a space, and a hyphen that does not show.
    this.#alphabet.delete('▁')
    this.#alphabet.delete('\u00AD')
  }

  knows(character: string): boolean {
    return this.#alphabet.has(character)
  }

  /** The result is empty when the model does not come to an end. */
  async translate(sentence: string, { name, missingLetters }: Language): Promise<string> {
    const tokens = this.#tokenizer.encode(`translate English to ${name}: ${sentence}`).ids
    let reply = await this.#complete({ tokens, allowUnknown: true })

    for (const [letter, followedBy] of Object.entries(missingLetters)) {
      reply = reply.replace(new RegExp(`${UNKNOWN}(?=${followedBy})`, 'g'), letter)
    }
    return reply.includes(UNKNOWN) ? this.#complete({ tokens, allowUnknown: false }) : reply
  }

  async #complete({ tokens, allowUnknown }: TokenPrompt): Promise<string> {
    const output = await new Promise<number[]>((resolve, reject) => {
      const prompts = this.#waiting.get(paddedWidth(tokens)) ?? []
      prompts.push({ tokens, allowUnknown, resolve, reject })
      this.#waiting.set(paddedWidth(tokens), prompts)
      if (!this.#running) void this.#run()
    })

    return output.length > 0 ? this.#tokenizer.decode(output, { clean_up_tokenization_spaces: false }) : ''
  }

  async #run(): Promise<void> {
    this.#running = true
    await setImmediate()

    // A width that is added again goes to the end of the map, so each gets its turn.
    for (const [width, prompts] of this.#waiting) {
      const batch = prompts.splice(0, Math.ceil(BATCH_TOKENS / width))
      this.#waiting.delete(width)
      if (prompts.length > 0) this.#waiting.set(width, prompts)

      await this.#decode(batch)
      await setImmediate()
    }
    this.#running = false
  }

  async #decode(batch: QueuedPrompt[]): Promise<void> {
    try {
      const outputs = await generate(this.#t5, batch)
      for (const [index, prompt] of batch.entries()) prompt.resolve(outputs[index] ?? [])
    } catch (error) {
      for (const prompt of batch) prompt.reject(error)
    }
  }
}
