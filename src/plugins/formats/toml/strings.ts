import { unicodeEscape } from '../patterns.js'

function basicString(text: string): string {
  return JSON.stringify(text).replace(/\x7f/g, unicodeEscape)
}

/** In the quotes of the `old` value, where they can hold the text. */
export function spellString(text: string, old = ''): string {
  const [quotes = '"'] = /^(?:'''|"""|')/.exec(old) ?? []
  if (quotes === '"') return basicString(text)
  if (quotes === "'") return /['\p{Cc}]/u.test(text) ? basicString(text) : `'${text}'`

  // A line break right after the quotes is not part of the string.
  const opening = /^...\r?\n/.test(old) || text.startsWith('\n') ? '\n' : ''
  if (quotes === "'''" && !/'''|'$|[^\P{Cc}\n\t]/u.test(text)) return `'''${opening}${text}'''`

  const lines = text.split('\n').map((line) => basicString(line).slice(1, -1))
  return `"""${opening}${lines.join('\n')}"""`
}
