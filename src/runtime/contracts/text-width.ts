import { eastAsianWidth } from 'get-east-asian-width'

const NARROW_ONLY = /^[\0-\u02FF]*$/
const MARKS = /\p{M}/gu

/** In columns. East Asian characters and emoji take two, and combining marks none. */
export function widthOf(text: string): number {
  if (NARROW_ONLY.test(text)) return text.length

  let width = 0
  for (const character of text.replace(MARKS, '')) width += eastAsianWidth(character.codePointAt(0) ?? 0)
  return width
}
