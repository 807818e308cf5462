import { type Format, localeKey } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { findLocaleLayouts } from '../keyed/layouts.js'
import { alignLocaleRoots } from '../keyed/locale-root.js'
import { childOf, descendants, type Outline, replaceValue, withChildren } from '../keyed/outline.js'
import type { Sides } from '../keyed/syntax.js'
import type { Edit } from '../splice.js'
import { applyDialect } from './dialects.js'
import { numberedPlurals } from './numbered-plurals.js'
import { type JsonEntry, type JsonNode, parseJson } from './tree.js'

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

const keyed = keyedFormat<JsonNode>({
  explicitZero: true,
  numberedPlurals,

  parse(text, file) {
    const outline = parseJson(text, { allowTrailingComma: /\.jsonc$/i.test(file.path) })

    for (const entry of descendants(outline.root)) {
      if (entry.children?.length !== 0 || entry === outline.root) continue
      Object.assign(entry, { role: 'value', text: entry.list ? '[]' : '{}', blank: true, children: undefined })
    }
    applyDialect(outline, file)
    return outline
  },

  adapt: (sides, pair) => alignLocaleRoots(withArbLocale(sides, pair.locale), pair, rename),

  edits({ entry, model, key, text }) {
    const value = replaceValue(entry, model.role === 'value' ? text : JSON.stringify(text))
    return key === entry.key ? [value] : [rename(entry, key), value]
  },
})

export const json: Format<Outline<JsonNode>> = {
  ...keyed,
  findLayouts: (paths, sourceLocale) => findLocaleLayouts(paths, sourceLocale, /\.jsonc?$/),
}

export const arb: Format<Outline<JsonNode>> = {
  ...keyed,
  findLayouts: (paths, sourceLocale) => findLocaleLayouts(paths, sourceLocale, /\.arb$/, { anywhere: true }),
}
