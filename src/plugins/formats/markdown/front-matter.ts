// The `title` and `description` of a page, and the texts of a VitePress home page.
// The rest of the front matter is copied, line by line.
import { isMap, isScalar, isSeq, type ParsedNode, parseDocument } from 'yaml'
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import { malformed } from '../lines.js'
import { masksOf } from '../patterns.js'
import { yamlDocuments } from '../yaml/documents.js'
import { doubleQuoted, isPlain } from '../yaml/scalars.js'
import { TEMPLATE } from './directives.js'
import { type Leaf, type MarkdownSlot, proseSlot } from './slot.js'

interface FrontMatter {
  end: number
  leaves: Leaf[]
}

const TRANSLATED = new Set(['title', 'description', 'sidebar_label'])
/** With `layout: home`. The hero's `name` is the product's. */
const TRANSLATED_AT_HOME = new Set([
  ...TRANSLATED,
  ...['text', 'tagline', 'image.alt', 'actions[].text'].map((key) => `hero.${key}`),
  ...['title', 'details', 'linkText'].map((key) => `features[].${key}`),
])
const MASKED = new RegExp(String.raw`${TEMPLATE}|\x60[^\x60\n]+\x60`, 'g')
const TOML_VALUE = /^(title|description)[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)+"|'[^'\n]+')/dgm

function leafOf(key: string, start: number, value: Span, text: string, language: 'yaml' | 'toml'): Leaf {
  const slot = Object.assign(proseSlot('meta', value, { text, masks: masksOf(text, MASKED) ?? [] }), { language })

  return { start, end: value.end, kind: key, slots: [slot] }
}

/** `yaml` is the file up to the closing fence, with the opening one blanked, so its offsets are the file's. */
function yamlLeaves(yaml: string): Leaf[] | undefined {
  const [document] = yamlDocuments(yaml)
  const { contents = null, errors: [error] = [] } = document ?? {}

  // Text between two rules is not front matter.
  if (!/^[\w"'-]+:(\s|$)/m.test(yaml) && (error || (contents !== null && !isMap(contents)))) return undefined
  if (error) {
    throw malformed(
      `The front matter is not valid YAML: ${error.message}.`,
      yaml,
      Math.min(error.pos[0], yaml.length - 1),
    )
  }
  if (!isMap(contents)) return []

  const layout: unknown = contents.get('layout')
  return leavesUnder(contents, '', layout === 'home' ? TRANSLATED_AT_HOME : TRANSLATED, yaml)
}

function leavesUnder(node: ParsedNode | null, path: string, translated: ReadonlySet<string>, yaml: string): Leaf[] {
  if (isSeq(node) && !node.flow) return node.items.flatMap((item) => leavesUnder(item, `${path}[]`, translated, yaml))
  if (!isMap(node) || node.flow) return []

  return node.items.flatMap(({ key, value }) => {
    if (!isScalar(key)) return []

    const name = path === '' ? String(key.value) : `${path}.${key.value}`
    if (!isScalar(value)) return leavesUnder(value, name, translated, yaml)
    if (!translated.has(name) || typeof value.value !== 'string') return []

    const [start, end] = value.range
    const span = { start, end: start + yaml.slice(start, end).trimEnd().length }
    return leafOf(String(key.value), key.range[0], span, value.value.trim(), 'yaml')
  })
}

function tomlLeaves(toml: string): Leaf[] {
  const [topLevel = ''] = toml.split(/^\[/m, 1)

  return [...topLevel.matchAll(TOML_VALUE)].flatMap(({ 1: key = '', 2: quoted = '', index, indices }) => {
    // TOML's escapes are among YAML's, and neither has any between single quotes.
    const text = stringIn(quoted)
    const [start = 0, end = 0] = indices?.[2] ?? []

    return text ? leafOf(key, index, { start, end }, text, 'toml') : []
  })
}

function stringIn(scalar: string, version: '1.1' | '1.2' = '1.2'): string | undefined {
  const document = parseDocument(`key: ${scalar}\n`, { version })
  const value = isMap(document.contents) && document.contents.items.length === 1 ? document.get('key') : undefined

  return document.errors.length + document.warnings.length === 0 && typeof value === 'string' ? value.trim() : undefined
}

export function readFrontMatter(text: string): FrontMatter {
  const none = { end: 0, leaves: [] }
  const [opening, fence = ''] = /^\s*?(?<![^\r\n])(---|\+\+\+)[ \t]*(?:\r\n?|\n)/.exec(text.slice(0, 200)) ?? []
  if (opening === undefined) return none

  const closing = (fence === '---' ? /^(---|\.\.\.)[ \t]*$/m : /^\+\+\+[ \t]*$/m).exec(text.slice(opening.length))
  if (closing === null) {
    if (!/^(title|description) ?[:=] /.test(text.slice(opening.length, opening.length + 20))) return none
    throw new FormatError(`The front matter has no closing "${fence}".`, { line: 1 })
  }

  const body = text.slice(opening.length, opening.length + closing.index)
  const content = (opening.replace(/[^\r\n]/g, ' ') + body).replace(/\r(?!\n)/g, '\n')
  const leaves = fence === '---' ? yamlLeaves(content) : tomlLeaves(content)

  return leaves ? { end: opening.length + closing.index + closing[0].length, leaves } : none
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
