/** A request item from a text whose spans to keep are written between ⟦ and ⟧. */
export function item(marked: string) {
  const keep: { start: number; end: number }[] = []
  let text = ''

  for (const [index, part] of marked.split(/[⟦⟧]/).entries()) {
    if (index % 2 === 1) keep.push({ start: text.length, end: text.length + part.length })
    text += part
  }
  return { text, keep }
}
