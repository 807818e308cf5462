/** Greedy decoding of a batch of token sequences with the graphs from graphs.ts. */
import type { InferenceSession, Tensor, TensorConstructor } from 'onnxruntime-common'
import { HEAD_SIZE, type T5Shape } from './files.js'

export interface T5 {
  shape: T5Shape
  encoder: InferenceSession
  decoder: InferenceSession
  Tensor: TensorConstructor
}

export interface TokenPrompt {
  tokens: number[]
  /** Whether the model may write its token for a character that it lacks. */
  allowUnknown: boolean
}

const TOKENS = { start: 0, end: 1, unknown: 2, firstReserved: 32000, count: 32128 }
const MASKED = -1e9
const POSITION_BUCKETS = 32
const FARTHEST_POSITION = 128
const PADDING_STEP = 8
const HISTORY_STEP = 16

const BANNED = new Float32Array(TOKENS.count).fill(MASKED, TOKENS.firstReserved)
BANNED[TOKENS.start] = MASKED

/**
 * Padding changes how sums round, and now and then a word with it. A sequence is therefore padded by its own length
 * alone and batched only with others of that width, so that its translation never depends on its neighbours.
 */
export function paddedWidth(tokens: number[]): number {
  return Math.ceil(tokens.length / PADDING_STEP) * PADDING_STEP
}

/** Gives each input's output tokens, or none where the model went on without ending. */
export async function generate(model: T5, prompts: TokenPrompt[]): Promise<number[][]> {
  const inputs = prompts.map(({ tokens }) => tokens)
  const width = Math.max(...inputs.map(paddedWidth))
  const state = await encode(model, inputs, width)
  state.set('banned', bannedTokens(prompts))

  const outputs = inputs.map((): number[] => [])
  const unfinished = [...outputs]

  for (let position = 0; position < 2 * width && unfinished.length > 0; position++) {
    const latest = Int32Array.from(unfinished, (output) => output.at(-1) ?? TOKENS.start)
    const next = await step(model, state, latest, position)

    for (let row = unfinished.length - 1; row >= 0; row--) {
      const token = Number(next[row])

      if (token === TOKENS.end) {
        // The last row takes the finished one's place, so that the rows still in use stay together.
        const last = unfinished.length - 1
        for (const rows of state.values()) rows.move(last, row)
        unfinished.copyWithin(row, last).pop()
      } else {
        unfinished[row]?.push(token)
      }
    }
  }

  return outputs.map((output) => (unfinished.includes(output) ? [] : output))
}

/** A tensor with a row for each sequence of the batch. */
class Rows {
  readonly rowSize: number

  constructor(
    readonly data: Float32Array,
    readonly rowShape: number[],
  ) {
    this.rowSize = rowShape.reduce((size, length) => size * length)
  }

  move(from: number, to: number): void {
    this.data.copyWithin(to * this.rowSize, from * this.rowSize, (from + 1) * this.rowSize)
  }
}

/** The decoder's inputs that last from step to step, by name. */
type State = Map<string, Rows>

function bannedTokens(prompts: TokenPrompt[]): Rows {
  const banned = new Float32Array(prompts.length * TOKENS.count)

  prompts.forEach(({ allowUnknown }, row) => {
    banned.set(BANNED, row * TOKENS.count)
    if (!allowUnknown) banned[row * TOKENS.count + TOKENS.unknown] = MASKED
  })
  return new Rows(banned, [1, TOKENS.count])
}

async function encode({ encoder, Tensor }: T5, inputs: number[][], width: number): Promise<State> {
  const tokens = new Int32Array(inputs.length * width)
  const padding = new Float32Array(inputs.length * width).fill(MASKED)

  inputs.forEach((input, row) => {
    tokens.set(input, row * width)
    padding.fill(0, row * width, row * width + input.length)
  })

  const half = POSITION_BUCKETS / 2
  const buckets = Int32Array.from({ length: width * width }, (_, cell) => {
    const ahead = (cell % width) - Math.floor(cell / width)
    return bucketOf(Math.abs(ahead), half) + (ahead > 0 ? half : 0)
  })

  const results = await encoder.run({
    tokens: new Tensor(tokens, [inputs.length, width]),
    padding: new Tensor(padding, [inputs.length, 1, 1, width]),
    buckets: new Tensor(buckets, [width, width]),
  })

  const state: State = new Map([['padding', new Rows(padding, [1, 1, width])]])
  for (const [name, { data, dims }] of Object.entries(results)) {
    state.set(name, new Rows(data as Float32Array, dims.slice(1)))
  }

  return state
}

async function step(model: T5, state: State, latest: Int32Array, position: number): Promise<BigInt64Array> {
  const { decoder, shape, Tensor } = model
  const rowCount = latest.length
  const slots = (Math.floor(position / HISTORY_STEP) + 1) * HISTORY_STEP
  const remembered = decoder.outputNames.filter((name) => name !== 'next')

  if (position % HISTORY_STEP === 0) {
    for (const name of remembered) {
      const wider = new Rows(new Float32Array(rowCount * shape.heads * slots * HEAD_SIZE), [
        shape.heads,
        slots,
        HEAD_SIZE,
      ])
      const earlier = state.get(`history_${name}`)
      if (earlier) copyIntoHistory(earlier.data, position, wider, 0)
      state.set(`history_${name}`, wider)
    }
  }

  const buckets = Int32Array.from({ length: slots + 1 }, (_, slot) =>
    bucketOf(Math.max(position - slot, 0), POSITION_BUCKETS),
  )
  const feeds: Record<string, Tensor> = {
    tokens: new Tensor(latest, [rowCount, 1]),
    buckets: new Tensor(buckets, [1, slots + 1]),
    unused_history: new Tensor(new Float32Array(slots + 1).fill(MASKED, position, slots)),
  }
  for (const [name, { data, rowShape, rowSize }] of state) {
    feeds[name] = new Tensor(data.subarray(0, rowCount * rowSize), [rowCount, ...rowShape])
  }

  const results = await decoder.run(feeds)
  for (const name of remembered) {
    const history = state.get(`history_${name}`)
    if (history) copyIntoHistory(results[name]?.data as Float32Array, 1, history, position)
  }

  return results.next?.data as BigInt64Array
}

/** Copies `source` [row, head, count, HEAD_SIZE] into the history's slots from `firstSlot` on. */
function copyIntoHistory(source: Float32Array, count: number, history: Rows, firstSlot: number): void {
  const sourceStride = count * HEAD_SIZE
  const historyStride = (history.rowShape[1] ?? 0) * HEAD_SIZE
  const heads = Math.min(source.length / sourceStride, history.data.length / historyStride)

  for (let head = 0; head < heads; head++) {
    const values = source.subarray(head * sourceStride, (head + 1) * sourceStride)
    history.data.set(values, head * historyStride + firstSlot * HEAD_SIZE)
  }
}

/** Near positions have a bucket each, and far ones share buckets that widen logarithmically. */
function bucketOf(distance: number, buckets: number): number {
  const exact = buckets / 2
  if (distance < exact) return distance

  const share = Math.log2(distance / exact) / Math.log2(FARTHEST_POSITION / exact)
  return Math.min(exact + Math.floor(share * exact), buckets - 1)
}
