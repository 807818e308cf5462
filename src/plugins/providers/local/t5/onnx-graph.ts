/** Writes ONNX models. Field numbers are those of the format's onnx.proto. */
import { PbfWriter } from 'pbf'

const ELEMENT_TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7 } as const
const ATTRIBUTE_TYPES = { float: 1, int: 2, ints: 7 } as const
const IR_VERSION = 8
const OPERATOR_SETS = { '': 17, 'com.microsoft': 1 }
const STORED_EXTERNALLY = 1

export type ElementType = keyof typeof ELEMENT_TYPES

/** A tensor whose bytes are in a file beside the model. */
export interface StoredTensor {
  type: ElementType
  shape: number[]
  file: string
  offset: number
  length: number
}

/** A bare number is an integer. */
type Attribute = number | number[] | { float: number }
type Message = (writer: PbfWriter) => void

const nest = (writer: PbfWriter, field: number, message: Message): void =>
  writer.writeMessage(field, () => message(writer), undefined)

/** A graph under construction. Values are referred to by the names that its methods return. */
export class OnnxGraph {
  readonly #parts: Array<{ field: number; message: Message }> = []

  input(name: string, type: ElementType): string {
    this.#parts.push({ field: 11, message: valueInfo(name, type) })
    return name
  }

  output(name: string, type: ElementType, value: string): void {
    this.#parts.push({ field: 1, message: node('Identity', [value], name, {}) })
    this.#parts.push({ field: 12, message: valueInfo(name, type) })
  }

  /** Adds an operator with one result. One of ONNX Runtime's own is written `com.microsoft:Name`. */
  apply(operator: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    const result = this.#freshName()
    this.#parts.push({ field: 1, message: node(operator, inputs, result, attributes) })
    return result
  }

  integers(values: number[]): string {
    return this.#initializer('int64', [values.length], (writer) => writer.writePackedVarint(7, values))
  }

  stored(tensor: StoredTensor): string {
    const place = { location: tensor.file, offset: tensor.offset, length: tensor.length }

    return this.#initializer(tensor.type, tensor.shape, (writer) => {
      for (const [key, value] of Object.entries(place)) {
        nest(writer, 13, () => {
          writer.writeStringField(1, key)
          writer.writeStringField(2, String(value))
        })
      }
      writer.writeVarintField(14, STORED_EXTERNALLY)
    })
  }

  serialize(): Uint8Array {
    const writer = new PbfWriter()
    writer.writeVarintField(1, IR_VERSION)

    nest(writer, 7, () => {
      writer.writeStringField(2, 'graph')
      for (const { field, message } of this.#parts) nest(writer, field, message)
    })

    for (const [domain, version] of Object.entries(OPERATOR_SETS)) {
      nest(writer, 8, () => {
        writer.writeStringField(1, domain)
        writer.writeVarintField(2, version)
      })
    }

    return writer.finish()
  }

  #initializer(type: ElementType, shape: number[], contents: Message): string {
    const name = this.#freshName()
    const message: Message = (writer) => {
      writer.writePackedVarint(1, shape)
      writer.writeVarintField(2, ELEMENT_TYPES[type])
      writer.writeStringField(8, name)
      contents(writer)
    }

    this.#parts.push({ field: 5, message })
    return name
  }

  #freshName(): string {
    return `value${this.#parts.length}`
  }
}

function valueInfo(name: string, type: ElementType): Message {
  return (writer) => {
    writer.writeStringField(1, name)
    nest(writer, 2, () => nest(writer, 1, () => writer.writeVarintField(1, ELEMENT_TYPES[type])))
  }
}

function node(operator: string, inputs: string[], result: string, attributes: Record<string, Attribute>): Message {
  const colon = operator.indexOf(':')

  return (writer) => {
    for (const input of inputs) writer.writeStringField(1, input)
    writer.writeStringField(2, result)
    writer.writeStringField(4, operator.slice(colon + 1))
    for (const [name, value] of Object.entries(attributes)) nest(writer, 5, attribute(name, value))
    if (colon >= 0) writer.writeStringField(7, operator.slice(0, colon))
  }
}

function attribute(name: string, value: Attribute): Message {
  return (writer) => {
    writer.writeStringField(1, name)

    if (typeof value === 'number') {
      writer.writeVarintField(3, value)
      writer.writeVarintField(20, ATTRIBUTE_TYPES.int)
    } else if (Array.isArray(value)) {
      writer.writePackedVarint(8, value)
      writer.writeVarintField(20, ATTRIBUTE_TYPES.ints)
    } else {
      writer.writeFloatField(2, value.float)
      writer.writeVarintField(20, ATTRIBUTE_TYPES.float)
    }
  }
}
