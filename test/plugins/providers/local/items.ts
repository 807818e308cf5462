import type { ProtectedSpan } from '../../../../src/runtime/contracts/index.js'
import { sentencesOf } from '../../../support/messages.js'

/** A request item from a text whose spans to keep are written between ⟦ and ⟧. */
export function item(marked: string) {
  const keep: ProtectedSpan[] = []
  let text = ''

  for (const [index, part] of marked.split(/[⟦⟧]/).entries()) {
    const placeholder =
      index % 2 === 1 && part.startsWith('%') ? sentencesOf(part)[0]!.shown[0]?.placeholder : undefined
    if (index % 2 === 1) keep.push({ start: text.length, end: text.length + part.length, placeholder })
    text += part
  }
  return { text, keep }
}
