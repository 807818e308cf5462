import type { Format } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { type Outline, replaceValue } from '../keyed/outline.js'
import type { Sketch } from '../keyed/syntax.js'
import { withNewHashes } from './hashes.js'
import { alignPlaces } from './places.js'
import { spellString } from './strings.js'
import { parseToml, type TomlNode } from './tree.js'

function spellKey(key: string): string {
  const names = key.split('\0').map((name) => (/^[\w-]+$/.test(name) ? name : spellString(name)))
  return names.join('.')
}

function spellPair({ key, text = '', children }: Sketch): string {
  const value = children?.length === 1 ? children[0]?.text : children ? undefined : text
  return `${spellKey(key)} = ${value === undefined ? `{ ${children?.map(spellPair).join(', ')} }` : spellString(value)}`
}

const keyed = keyedFormat<TomlNode>({
  parse: parseToml,
  adapt: alignPlaces,
  rigidIndent: true,

  edits({ entry, model, file, key, text }) {
    const old = file.slice(entry.value?.start, entry.value?.end)
    const isSame = text === entry.text && entry.role === model.role
    const value = isSame ? [] : [replaceValue(entry, model.role === 'value' ? text : spellString(text, old))]

    return key === entry.key || !entry.node ? value : [{ ...entry.node, text: spellKey(key) }, ...value]
  },

  // A table's header in the place of a pair would take in the pairs after it.
  compose: (model, parent, sketch) =>
    model.children && !model.value && parent.key !== '' ? spellPair(sketch()) : undefined,
})

export const toml: Format<Outline<TomlNode>> = {
  ...keyed,

  write(pair, changes) {
    const output = keyed.write(pair, changes)
    return output && withNewHashes(output, pair, changes)
  },
}
