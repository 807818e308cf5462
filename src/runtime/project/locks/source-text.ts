// The source text that a lock line keeps, so that a later run can tell how the source has changed.
import * as z from 'zod'
import type { Form } from '../../contracts/index.js'

/** A form's text in pieces. Those at odd places are masked. */
export type SourcePieces = readonly string[]

const encodedSchema = z.union([z.string().transform((text) => [[text]]), z.array(z.array(z.string()))])

/** Plural forms that share a text count once, as they do in the input's hash. */
export function distinctForms(forms: readonly Form[]): Form[] {
  return forms.filter(({ text }, index) => forms.findIndex((other) => other.text === text) === index)
}

export function piecesOf({ text, masks = [] }: Form): SourcePieces {
  const bounds = [0, ...masks.flatMap(({ start, end }) => [start, end])]
  return bounds.map((start, index) => text.slice(start, bounds[index + 1]))
}

/** One line of JSON: a string for the usual plain text, and otherwise each form's pieces. */
export function encodeSource(forms: readonly Form[]): string {
  const [first] = forms
  const isPlain = forms.length === 1 && !first?.masks?.length

  return JSON.stringify(isPlain ? first?.text : distinctForms(forms).map(piecesOf))
}

/** Undefined for a line that has none, or that someone has damaged. */
export function decodeSource(encoded: string | undefined): SourcePieces[] | undefined {
  try {
    return encodedSchema.parse(JSON.parse(encoded ?? ''))
  } catch {
    return undefined
  }
}

export function sourceTextsOf(encoded: string | undefined): string[] | undefined {
  return decodeSource(encoded)?.map((pieces) => pieces.join(''))
}
