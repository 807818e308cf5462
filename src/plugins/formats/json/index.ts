import { type FileInfo, type Format, localeKey } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { alignLocaleRoots } from '../keyed/locale-root.js'
import { childOf, descendants, type Outline, replaceValue, withChildren } from '../keyed/outline.js'
import type { Sides } from '../keyed/syntax.js'
import type { Edit } from '../splice.js'
import { applyDialect, dialectOf, withoutCopiedLocale, withPlaceholders } from './dialects.js'
import { numberedPlurals } from './numbered-plurals.js'
import { type JsonEntry, type JsonNode, parseJson } from './tree.js'

type Json = Outline<JsonNode>

function rename({ node, start }: JsonEntry, key: string): Edit {
  return { start, end: node?.end ?? start, text: JSON.stringify(key) }
}

/** Flutter refuses a file whose `@@locale` differs from its name, as it does in a copy of the source. */
function withArbLocale({ source, target }: Sides<JsonNode>, locale: string): Sides<JsonNode> {
  const declared = childOf(source.root, '@@locale')
  if (!declared) return { source, target }

  const text = JSON.stringify(locale.replaceAll('-', '_'))
  const isCopied = ({ key, text = '' }: JsonEntry): boolean =>
    key === declared.key && localeKey(text) === localeKey(declared.text ?? '')

  return {
    source: withChildren(source, (entry) => (entry === declared ? { ...entry, role: 'value', text } : entry)),
    target:
      target && withChildren(target, (entry) => (isCopied(entry) ? { ...entry, role: 'value', text: '' } : entry)),
  }
}

function parse(text: string, file: FileInfo, options: { allowTrailingComma: boolean; dialect?: string }): Json {
  const outline = parseJson(text, options)

  for (const entry of descendants(outline.root)) {
    if (entry.children?.length !== 0 || entry === outline.root) continue
    Object.assign(entry, { role: 'value', text: entry.list ? '[]' : '{}', blank: true, children: undefined })
  }

  outline.dialect = options.dialect ?? dialectOf(outline, file)
  applyDialect(outline, file.locale)
  return outline
}

/** The part of a file that is translated so far may look like another dialect than the whole. */
function inDialectOf({ dialect }: Json, target: Json, locale: string): Json {
  return target.dialect === dialect
    ? target
    : parse(target.text, { path: '', locale }, { allowTrailingComma: true, dialect })
}

const keyed = keyedFormat<JsonNode>({
  explicitZero: true,
  numberedPlurals,

  parse: (text, file) => parse(text, file, { allowTrailingComma: /\.jsonc$/i.test(file.path) }),

  adapt({ source, target }, pair) {
    const sides = { source, target: target && inDialectOf(source, target, pair.locale) }
    return alignLocaleRoots(withArbLocale(withPlaceholders(withoutCopiedLocale(sides)), pair.locale), pair, rename)
  },

  edits({ entry, model, key, text }) {
    const value = replaceValue(entry, model.role === 'value' ? text : JSON.stringify(text))
    return key === entry.key ? [value] : [rename(entry, key), value]
  },
})

export const json: Format<Json> = {
  ...keyed,
}

export const arb: Format<Json> = {
  ...keyed,
}
