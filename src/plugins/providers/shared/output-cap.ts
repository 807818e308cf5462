import type { TranslationRequest } from '../../../runtime/contracts/index.js'

/** The estimate is rough, and some scripts take several times the tokens of their source. */
const ANSWER_FACTOR = 3
const ANSWER_MARGIN = 256
const MOST_ROOM = 32_768

/** Room for reasoning where a high cap costs nothing. */
export const AMPLE_ROOM = 16_384

/** Stops a runaway reply. Reasoning counts against it too, so it has room beyond the answer, which can grow. */
export class OutputCap {
  #room: number

  /** Infinite room means that no cap is sent. */
  constructor(room: number) {
    this.#room = room
  }

  for({ expectedOutputTokens }: TranslationRequest): number {
    return Math.ceil(expectedOutputTokens * ANSWER_FACTOR) + ANSWER_MARGIN + this.#room
  }

  /** Takes the cap that cut a reply short, so that a wave of such replies counts once. */
  widenBeyond(cap: number): void {
    if (Number.isFinite(cap)) this.#room = Math.max(this.#room, Math.min(MOST_ROOM, 2 * cap))
  }
}
