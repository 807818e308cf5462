// PHP's quoted strings. The parser's own decoding misreads `\\'`, and bytes that make up one character.
const NAMED: Record<string, string> = { n: '\n', r: '\r', t: '\t', v: '\v', e: '\x1b', f: '\f' }
const NAMES = new Map(Object.entries(NAMED).map(([name, character]) => [character, name]))
const BYTE = /\\x([\dA-Fa-f]{1,2})|\\([0-7]{1,3})/g
const ESCAPE = /\\([\\$"nrtvef])|\\u\{0*(10[\dA-Fa-f]{4}|[\dA-Fa-f]{1,5})\}|(?:\\x[\dA-Fa-f]{1,2}|\\[0-7]{1,3})+/g

/** `literal` has its quotes, and no variables. */
export function readString(literal: string): string {
  const content = literal.slice(/^b/i.test(literal) ? 2 : 1, -1)
  if (!content.includes('\\')) return content
  if (literal.endsWith("'")) return content.replace(/\\([\\'])/g, '$1')

  return content.replace(ESCAPE, (whole, name?: string, codePoint?: string) => {
    if (name) return NAMED[name] ?? name
    if (codePoint) return String.fromCodePoint(Number.parseInt(codePoint, 16))

    const bytes = Array.from(whole.matchAll(BYTE), ([, hex, octal = '']) =>
      hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8),
    )
    return Buffer.from(bytes).toString()
  })
}

/** In the quotes of the `old` value, where they can hold the text. */
export function spellString(text: string, old: string): string {
  const breaksLines = old.includes('\n')
  const needsEscapes = (breaksLines ? /[^\P{Cc}\n]/u : /\p{Cc}/u).test(text)
  if (!old.startsWith('"') && !needsEscapes) return `'${text.replace(/[\\']/g, '\\$&')}'`

  const escaped = text.replace(/[\\"$]/g, '\\$&').replace(/\p{Cc}/gu, (character) => {
    const name = NAMES.get(character) ?? `u{${character.charCodeAt(0).toString(16)}}`
    return character === '\n' && breaksLines ? character : `\\${name}`
  })
  return `"${escaped}"`
}
