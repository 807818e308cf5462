import type { Format } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { alignLocaleRoots, findLocaleRoot } from '../keyed/locale-root.js'
import type { Outline } from '../keyed/outline.js'
import type { Rewrite } from '../keyed/syntax.js'
import type { Edit } from '../splice.js'
import { lacksAnchor, reconcileAliases, usedAnchors, withLostAliasesSpelled } from './aliases.js'
import { markRailsSettings } from './rails.js'
import { spellKey, spellScalar, spellSketch } from './scalars.js'
import { parseYaml, type YamlEntry, type YamlNode } from './tree.js'

function rename({ node, start }: YamlEntry, key: string): Edit {
  return { start, end: start, ...node.name, text: spellKey(key) }
}

function edits(rewrite: Rewrite<YamlNode>): Edit[] {
  const { entry, model, key, text } = rewrite
  const { start, end } = entry.value ?? entry
  const isValue = model.role === 'value'
  if (isValue && entry === model && text === model.text) return []

  const spelled = isValue ? text : spellScalar(rewrite, { start, end })
  const value = { start, end, text: start === end ? ` ${spelled}` : spelled }
  return key === entry.key ? [value] : [rename(entry, key), value]
}

const keyed = keyedFormat<YamlNode>({
  explicitZero: true,
  rigidIndent: true,
  edits,
  needsOne: ({ dialect }) => dialect === 'rails',

  parse(text, file) {
    const outline = parseYaml(text)
    const root = findLocaleRoot(outline, file.locale)
    if (!root) return outline

    markRailsSettings(root, text)
    return Object.assign(outline, { dialect: 'rails' })
  },

  adapt: (sides, pair) => reconcileAliases(alignLocaleRoots(sides, pair, rename)),

  compose({ node, patch }, parent, sketch) {
    const inFlow = parent.commas ?? false
    if (!node.expanded && inFlow === node.inFlow) return undefined

    const sketched = sketch()
    if (parent.list) return (inFlow ? '' : '- ') + spellSketch(sketched)
    return `${patch?.text ?? spellKey(sketched.key)}: ${spellSketch(sketched)}`
  },
})

export const yaml: Format<Outline<YamlNode>> = {
  ...keyed,
  // An alias repeats an entry that may stand anywhere.
  blocks: (outline, locale) => (usedAnchors(outline).size > 0 ? [] : keyed.blocks(outline, locale)),

  write(pair, changes) {
    const first = keyed.write(pair, changes)
    const spelled = first && withLostAliasesSpelled(first, pair)
    const target = spelled && keyed.parse(spelled, { path: pair.targetPath ?? '', locale: pair.locale })
    const written = target ? keyed.write({ ...pair, target }, changes) : first

    return written === undefined || lacksAnchor(written, pair.source) ? undefined : written
  },
}
