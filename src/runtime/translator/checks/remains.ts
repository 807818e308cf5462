// What is left of a placeholder that a person or a machine has spaced out, cut short or translated.
const SIGNS_AND_NAME = /^([^\w\s]{1,3}) ?(\w[\w.-]*) ?([^\w\s]{0,3})$/
const WORD = String.raw`[\p{L}\p{M}\p{N}_]`

const literally = (text: string): string =>
  text.replace(/[^\w\s]/g, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`)

/** Whether a text holds something like `% name%`, `%name` or `%prénom%` for `%name%`, with signs of any width. */
export function holdsRemainsOf(spelling: string, text: string): boolean {
  const narrow = text.normalize('NFKC')
  if (narrow.includes(spelling)) return true
  // "5 % d'eau" has nothing to do with `%d`.
  if (spelling.length < 4) return false
  if (spelling.endsWith(')')) return narrow.replaceAll(' ', '').includes(spelling.replaceAll(' ', ''))

  const [open, name, close] = SIGNS_AND_NAME.exec(spelling)?.slice(1).map(literally) ?? []
  if (!name || /^\d/.test(name)) return false

  const damaged = close
    ? [`${open} ?${name}(?!${WORD})`, `(?<!${WORD})${name} ?${close}`, String.raw`${open}\p{L}${WORD}{0,80}${close}`]
    : [`${open} ${name}(?!${WORD})`, String.raw`(?<!\S)${open}\p{L}{2}`]
  return new RegExp(damaged.join('|'), 'u').test(narrow)
}
