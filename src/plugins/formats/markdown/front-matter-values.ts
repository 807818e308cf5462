// The strings of front matter, as YAML and TOML spell them.
import { isMap, parseDocument } from 'yaml'
import { doubleQuoted, isPlain } from '../yaml/scalars.js'
import type { MarkdownSlot } from './slot.js'

export function stringIn(scalar: string, version: '1.1' | '1.2' = '1.2'): string | undefined {
  const document = parseDocument(`key: ${scalar}\n`, { version })
  const value = isMap(document.contents) && document.contents.items.length === 1 ? document.get('key') : undefined

  return document.errors.length + document.warnings.length === 0 && typeof value === 'string' ? value.trim() : undefined
}

/** In the style of `present`, the value that stands there now, if that can hold the text. */
export function spellValue(text: string, present: string, language: MarkdownSlot['language']): string {
  if (language === 'toml' || present.startsWith('"') || /[^\P{C}\n]|[\u2028\u2029]/u.test(text))
    return doubleQuoted(text)
  if (!/^['|>]/.test(present) && isPlain(text)) return text

  const [, header, indent] = /^([|>][-+]?)\r?\n( +)/.exec(present) ?? []
  const lines = text.replaceAll('\n', `\n${indent}`)
  const quoted = present.startsWith("'") ? `'${text.replaceAll("'", "''")}'` : text
  const candidate = header ? `${header}\n${indent}${lines}` : quoted

  // Generators differ in the version of YAML that they read.
  return stringIn(candidate, '1.1') === text && stringIn(candidate) === text ? candidate : doubleQuoted(text)
}
