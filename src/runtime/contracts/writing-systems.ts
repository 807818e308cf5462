/** A letter of a script that puts no spaces between words. */
export const UNSPACED_LETTER =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u

const DENSE_LETTERS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu

/** Chinese, Japanese and Korean letters, each of which says as much as several Latin ones. */
export function countDenseLetters(text: string): number {
  return text.match(DENSE_LETTERS)?.length ?? 0
}
