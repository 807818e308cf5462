import type { TranslationReply, TranslationRequest } from '../../../runtime/contracts/index.js'

/** The estimate is rough, and some scripts take several times the tokens of their source. */
const ANSWER_FACTOR = 3
const ANSWER_MARGIN = 256
const MOST_ROOM = 32_768

/** Room for reasoning where a high cap costs nothing. */
export const AMPLE_ROOM = 16_384

export function answerCap({ expectedOutputTokens }: TranslationRequest): number {
  return Math.ceil(expectedOutputTokens * ANSWER_FACTOR) + ANSWER_MARGIN
}

/** Stops a runaway reply. Reasoning counts against it too, so it has room beyond the answer, which can grow. */
export class OutputCap {
  #room: number

  /** Infinite room means that no cap is sent. */
  constructor(room: number) {
    this.#room = room
  }

  for(request: TranslationRequest): number {
    return answerCap(request) + this.#room
  }

  /** Takes the cap that the reply had, so that a wave of truncated replies counts once. */
  learn(cap: number, reply: TranslationReply): void {
    const isTruncated = 'unusable' in reply && reply.unusable.reason === 'truncated'
    if (isTruncated) this.#room = Math.max(this.#room, Math.min(MOST_ROOM, 2 * cap))
  }
}
