// Angular's messages. ICU has no quoting and no `#` there, and values stand as XLIFF's inline elements.
import { isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { branchesByCategory, hide, parseIcu, printIcu } from './shared/icu.js'
import { messageOf, scan, variable } from './shared/parts.js'

const HAS_BRANCHES = /\{\s*\w+\s*,\s*(plural|select)\s*,/
const INLINE_ELEMENT = /<x id="([^"<>]*)"\/>/g

function withElements(parts: readonly MessagePart[]): readonly MessagePart[] {
  const found = parts.flatMap((part) => {
    if (typeof part === 'string') return scan(part, INLINE_ELEMENT, ([spelling, id = '']) => variable(spelling, id))
    if (!isChoice(part)) return part

    return { ...part, branches: part.branches.map((branch) => ({ ...branch, parts: withElements(branch.parts) })) }
  })
  return messageOf(found).parts
}

export const angular: Syntax = {
  parse(text, { source }) {
    // Braces are text in any other message.
    if (!HAS_BRANCHES.test(source)) return { parts: withElements([text]) }

    const { parts, faults } = parseIcu(text.replace(/['#]/g, hide), { tags: false })
    return { parts: withElements(parts), faults }
  },

  print: (parts) => printIcu(parts, (text) => text),
  branchesFor: branchesByCategory,
}
