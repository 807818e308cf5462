// PHP files that hold an array of messages. They are parsed, and never run.
import type { Format } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { type CodeNode, flagCopiedWords, withoutUndeclared } from '../keyed/literals.js'
import { type Outline, replaceValue } from '../keyed/outline.js'
import { malformed } from '../lines.js'
import { spellString } from './strings.js'
import { parsePhp } from './tree.js'

const keyed = keyedFormat<CodeNode>({
  parse: parsePhp,
  rigidIndent: true,

  adapt({ source, target }) {
    if (!target || source.dialect === target.dialect) return withoutUndeclared({ source, target })
    // It has nothing to keep, so it starts again as a copy of the source.
    if (!target.root.children?.length)
      return { source, target: { ...target, root: { ...target.root, inner: undefined } } }
    if (!source.dialect) return { source, target }

    const hint = 'Write both in the same way.'
    throw malformed(
      'One of this file and its source is an array, and the other assigns each key.',
      target.text,
      0,
      hint,
    )
  },

  edits({ entry, model, file, text }) {
    const old = file.slice(entry.value?.start, entry.value?.end)
    if (text === entry.text && entry.role === model.role) return []

    return [replaceValue(entry, model.role === 'value' ? text : spellString(text, old))]
  },
})

export const php: Format<Outline<CodeNode>> = { ...keyed, read: (pair) => flagCopiedWords(keyed.read(pair)) }
