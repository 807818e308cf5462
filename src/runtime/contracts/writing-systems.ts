/** A letter of a script that puts no spaces between words. */
export const UNSPACED_LETTER =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u

const DENSE_LETTERS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu

/** Chinese, Japanese and Korean letters, each of which says as much as several Latin ones. */
export function countDenseLetters(text: string): number {
  return text.match(DENSE_LETTERS)?.length ?? 0
}

/** A letter or a punctuation mark of such a script. */
export const UNSPACED_CHARACTER = new RegExp(`${UNSPACED_LETTER.source}|[\u3001-\u303f\u30fc\uff01-\uff60]`, 'u')

export function needsNoSpace(before = '', after = ''): boolean {
  return UNSPACED_CHARACTER.test(before) && UNSPACED_CHARACTER.test(after)
}

/** As one line, with a space between two of them unless their script has none. */
export function joinLines(lines: readonly string[]): string {
  return lines
    .map((line, at) => (at === 0 || needsNoSpace(lines[at - 1]?.at(-1), line[0]) ? line : ` ${line}`))
    .join('')
}
