// Quotes do not stop a spreadsheet from calculating a cell, or from reading 007 as 7. An apostrophe before the text does.

const FORMULA_OR_ERROR = /^(?:[=+\-@＝＋－＠]|#\p{Lu})/u
/** A spreadsheet knows these in its user's language. */
const BOOLEANS = new Set(
  [
    'true false wahr falsch vrai faux verdadero verdadeiro vero falso waar onwaar sant sann sand falskt falsk usann',
    'tosi epätosi prawda fałsz pravda nepravda igaz hamis doğru yanlış yanliş истина ложь',
  ].flatMap((line) => line.split(' ')),
)
const CHARACTERS_OF_VALUES = /^[\p{L}\p{M}\p{N}\p{Sc}\s.,:/'’()%+\-−٫٬]+$/u
/** The letters of 3 PM, 1e5, 2020-01-05T10:00 and 2020年1月5日. */
const LETTERS_OF_VALUES = /(?<=\p{Nd})(?:\s?[ap]\.?m\b|[et](?=[+-]?\p{Nd})|[年月日時时分秒년월일])/giu

export function guarded(text: string): string {
  return needsGuard(text) ? `'${text}` : text
}

/** Any other apostrophe is part of the text, as in the Dutch 's avonds. */
export function unguarded(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell
}

/** A text that only looks guarded gets a guard too, so that taking one off is never in doubt. */
export function needsGuard(text: string): boolean {
  const content = text.replace(/^'+/, '').trim()
  return FORMULA_OR_ERROR.test(content) || BOOLEANS.has(content.toLowerCase()) || mayBeNumberOrDate(content)
}

/** Any one word may be a month or a currency in some language. With a year, a weekday can join it. */
function mayBeNumberOrDate(text: string): boolean {
  if (!/\p{Nd}/u.test(text) || !CHARACTERS_OF_VALUES.test(text)) return false

  const words = text.replace(LETTERS_OF_VALUES, '').match(/[\p{L}\p{M}]+/gu)?.length ?? 0
  const hasVariable = /%\d/.test(text)
  return words === 0 || (!hasVariable && words <= (/\p{Nd}{4}/u.test(text) ? 3 : 1))
}
