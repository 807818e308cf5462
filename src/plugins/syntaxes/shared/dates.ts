const DIRECTIVE = /(?<![\d%])%[-_0^]?([a-zA-Z])(?![a-z])/g
/** printf's usual conversions are not among them. */
const DATE_LETTERS = /[YymbBHIMSaApeZzjlk]/

/** Whether a text is a date format: it has two directives that only dates use, or one and no words. */
export function isDateFormat(text: string): boolean {
  if (!text.includes('%')) return false

  const letters = Array.from(text.matchAll(DIRECTIVE), ([, letter = '']) => letter)
  const ofDates = new Set(letters.filter((letter) => DATE_LETTERS.test(letter)))
  if (ofDates.size > 1) return true

  // Alone, %S is a string in capitals.
  ofDates.delete('S')
  return ofDates.size > 0 && !letters.includes('s') && !/\p{L}{3}/u.test(text.replace(DIRECTIVE, ' '))
}
