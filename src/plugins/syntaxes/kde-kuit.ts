// KDE's messages with KUIT markup, which must be well-formed XML.
import type { Fault, Syntax } from '../../runtime/contracts/index.js'
import { qt } from './qt.js'
import { syntaxError } from './shared/parts.js'

const TAG_OR_BRACKET = /<(\/?)([A-Za-z][\w-]*)(?:\s+[\w-]+=(?:"[^"<]*"|'[^'<]*'))*\s*(\/?)>|</g

function markupFaults(text: string): Fault[] {
  const open: string[] = []

  for (const [tag, closes, name, isEmpty] of text.matchAll(TAG_OR_BRACKET)) {
    if (name === undefined || (closes && open.pop() !== name)) return [syntaxError(`it has a stray ${tag}`)]
    if (!closes && !isEmpty) open.push(name)
  }
  return open.map((name) => syntaxError(`it does not close <${name}>`))
}

export const kdeKuit: Syntax = {
  parse(text, context) {
    const { parts, faults = [] } = qt.parse(text, context)
    return { parts, faults: [...faults, ...markupFaults(text)] }
  },

  print: (parts, context) => qt.print(parts, context).replace(TAG_OR_BRACKET, (tag) => (tag === '<' ? '&lt;' : tag)),
}
