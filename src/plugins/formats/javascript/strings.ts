import type { Form } from '../../../runtime/contracts/index.js'
import { occurrencesOf, unicodeEscape } from '../patterns.js'

const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' }

/** The `${…}` of a template. */
export function placeholdersOf({ text = '', masks = [] }: Partial<Pick<Form, 'text' | 'masks'>>): string[] {
  return masks.map(({ start, end }) => text.slice(start, end))
}

function escaped(text: string, quote: string, breaksLines: boolean): string {
  return text.replace(/[\\'"`\p{Cc}\u2028\u2029]|\$(?=\{)/gu, (character) => {
    if (character === '\\' || character === quote || (character === '$' && quote === '`')) return `\\${character}`
    if ('\'"`$'.includes(character) || (character === '\n' && breaksLines)) return character

    return NAMED[character] ?? unicodeEscape(character)
  })
}

/** In the quotes of the `old` string. Only these placeholders are written as code: all else is text. */
export function spellString(text: string, old: string, placeholders: readonly string[]): string {
  const code = occurrencesOf(text, placeholders)
  const quote = code.length > 0 ? '`' : (/^["`]/.exec(old)?.[0] ?? "'")
  const breaksLines = quote === '`' && old.startsWith('`') && old.includes('\n')
  let spelled = ''
  let offset = 0

  for (const { start, end } of code) {
    spelled += escaped(text.slice(offset, start), quote, breaksLines) + text.slice(start, end)
    offset = end
  }
  return quote + spelled + escaped(text.slice(offset), quote, breaksLines) + quote
}

/** A person's text may hold code of its own, which would be shown as text under another key. */
export function refuseOwnCode(text: string, form: Form): string | undefined {
  if (!form.masks) return undefined

  const withoutPlaceholders = (own: string): string =>
    placeholdersOf(form).reduce((rest, placeholder) => rest.replaceAll(placeholder, ''), own)
  const hasCode = (own: string): boolean => /\$\{|=>/.test(withoutPlaceholders(own))

  return hasCode(text) && !hasCode(form.text) ? 'It holds code that the source does not.' : undefined
}
