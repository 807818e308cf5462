import { ErrorReply } from '../../http/index.js'

/**
 * Servers differ in the optional fields that they accept, and say so only by refusing. This finds a shape of request
 * that works, and starts from it afterwards. A refused request is not billed.
 */
export class RequestShape<Shape> {
  #working: Shape
  readonly #plainer: (shape: Shape, rejection: ErrorReply) => Shape | undefined

  /** `plainer` gives the next shape to try, and must run out of them. */
  constructor(first: Shape, plainer: (shape: Shape, rejection: ErrorReply) => Shape | undefined) {
    this.#working = first
    this.#plainer = plainer
  }

  /** The shape that the next request starts from. */
  get working(): Shape {
    return this.#working
  }

  async send<Reply>(attempt: (shape: Shape) => Promise<Reply>): Promise<Reply> {
    const first = this.#working
    let shape = first

    for (;;) {
      try {
        const reply = await attempt(shape)
        if (shape !== first) this.#working = shape
        return reply
      } catch (error) {
        const next = error instanceof ErrorReply ? this.#plainer(shape, error) : undefined
        if (next === undefined) throw error
        shape = next
      }
    }
  }
}

export function namesSchema({ said }: ErrorReply): boolean {
  return /response.format|json_schema|structured.output|output.format/i.test(said)
}

/** Few servers say plainly that they lack structured output, so any unexplained bad request may mean it. */
export function mayRejectSchema(rejection: ErrorReply): boolean {
  const { status, code } = rejection
  const isNamed = namesSchema(rejection)

  return code === 'PROVIDER_CONFIG'
    ? isNamed || status === 400 || status === 422
    : isNamed && (status === 500 || status === 501)
}
