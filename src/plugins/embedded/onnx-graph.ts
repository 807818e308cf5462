// Writes the small part of the ONNX format that the networks need. Field numbers are those of onnx.proto.
import { PbfWriter } from 'pbf'

export type TensorData = Float32Array | Uint8Array | BigInt64Array
/** A bare number is an integer. */
type Attribute = number | number[] | { float: number }
type Attributes = Record<string, Attribute>

/** Keeps a tensor's bytes outside the graph, and says where. */
export type ExternalStore = (data: TensorData) => { location: string; offset: number }

export const ElementType = { float32: 1, uint8: 2, int32: 6, int64: 7 } as const

const IR_VERSION = 9
const OPERATOR_SETS = { '': 20, 'com.microsoft': 1 }
const AttributeType = { float: 1, integer: 2, integers: 7 } as const
const EXTERNAL_LOCATION = 1
const LARGEST_INLINE_TENSOR = 16_384

/** A graph under construction. A value is known by its name, which each method returns. */
export class Graph {
  readonly #body = new PbfWriter()
  readonly #store: ExternalStore | undefined
  readonly #known = new Map<string, string>()
  #valueCount = 0

  constructor(store?: ExternalStore) {
    this.#store = store
  }

  input(name: string, type: number, shape?: (number | string)[]): string {
    message(this.#body, 11, (info) => writeValueInfo(info, name, type, shape))
    return name
  }

  output(name: string, value: string, type: number = ElementType.float32): void {
    this.#node('Identity', [value], [name], {})
    message(this.#body, 12, (info) => writeValueInfo(info, name, type))
  }

  constant(data: TensorData, shape: number[] = [data.length]): string {
    const name = this.#newName()
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    const place = bytes.length > LARGEST_INLINE_TENSOR ? this.#store?.(data) : undefined

    message(this.#body, 5, (tensor) => {
      for (const size of shape) tensor.writeVarintField(1, size)
      tensor.writeVarintField(2, elementTypeOf(data))
      tensor.writeStringField(8, name)
      if (!place) return tensor.writeBytesField(9, bytes)

      for (const [key, value] of Object.entries({ ...place, length: bytes.length })) {
        message(tensor, 13, (entry) => {
          entry.writeStringField(1, key)
          entry.writeStringField(2, String(value))
        })
      }
      tensor.writeVarintField(14, EXTERNAL_LOCATION)
    })

    return name
  }

  integers(...values: number[]): string {
    return this.#once(['integers', values], () => this.constant(BigInt64Array.from(values, BigInt)))
  }

  scalar(value: number): string {
    return this.#once(['scalar', String(value)], () => this.constant(Float32Array.of(value), []))
  }

  /** Applies an operator, such as `Add` or `com.microsoft.Gelu`. An empty name leaves an optional input out. */
  apply(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.#once([operator, inputs, attributes], () => {
      const output = this.#newName()
      this.#node(operator, inputs, [output], attributes)

      return output
    })
  }

  applyForMany(count: number, operator: string, inputs: string[], attributes: Attributes = {}): string[] {
    const outputs = Array.from({ length: count }, () => this.#newName())
    this.#node(operator, inputs, outputs, attributes)

    return outputs
  }

  finish(): Uint8Array {
    this.#body.writeStringField(2, 'graph')

    const model = new PbfWriter()
    model.writeVarintField(1, IR_VERSION)
    model.writeBytesField(7, this.#body.finish())

    for (const [domain, version] of Object.entries(OPERATOR_SETS)) {
      message(model, 8, (operatorSet) => {
        operatorSet.writeStringField(1, domain)
        operatorSet.writeVarintField(2, version)
      })
    }

    return model.finish()
  }

  /** A value that is asked for twice is computed once, without the runtime having to find that out at each start. */
  #once(description: unknown[], create: () => string): string {
    const key = JSON.stringify(description)
    const name = this.#known.get(key) ?? create()
    this.#known.set(key, name)

    return name
  }

  #newName(): string {
    return `v${this.#valueCount++}`
  }

  #node(operator: string, inputs: string[], outputs: string[], attributes: Attributes): void {
    const lastDot = operator.lastIndexOf('.')

    message(this.#body, 1, (node) => {
      for (const input of inputs) node.writeStringField(1, input)
      for (const output of outputs) node.writeStringField(2, output)
      node.writeStringField(4, operator.slice(lastDot + 1))
      if (lastDot > 0) node.writeStringField(7, operator.slice(0, lastDot))

      for (const [name, value] of Object.entries(attributes)) {
        message(node, 5, (attribute) => writeAttribute(attribute, name, value))
      }
    })
  }
}

function message(parent: PbfWriter, field: number, write: (writer: PbfWriter) => void): void {
  parent.writeMessage(field, () => write(parent), undefined)
}

function writeAttribute(writer: PbfWriter, name: string, value: Attribute): void {
  writer.writeStringField(1, name)

  if (typeof value === 'number') {
    writer.writeVarintField(3, value)
    writer.writeVarintField(20, AttributeType.integer)
  } else if (Array.isArray(value)) {
    writer.writePackedVarint(8, value)
    writer.writeVarintField(20, AttributeType.integers)
  } else {
    writer.writeFloatField(2, value.float)
    writer.writeVarintField(20, AttributeType.float)
  }
}

function writeValueInfo(info: PbfWriter, name: string, type: number, shape?: (number | string)[]): void {
  info.writeStringField(1, name)

  message(info, 2, (valueType) =>
    message(valueType, 1, (tensorType) => {
      tensorType.writeVarintField(1, type)
      if (shape) message(tensorType, 2, (writer) => writeShape(writer, shape))
    }),
  )
}

function writeShape(writer: PbfWriter, shape: (number | string)[]): void {
  for (const size of shape) {
    message(writer, 1, (dimension) =>
      typeof size === 'number' ? dimension.writeVarintField(1, size) : dimension.writeStringField(2, size),
    )
  }
}

function elementTypeOf(data: TensorData): number {
  if (data instanceof Float32Array) return ElementType.float32
  return data instanceof Uint8Array ? ElementType.uint8 : ElementType.int64
}
