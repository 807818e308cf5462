// ICU messages as FormatJS and next-intl read them: tags are syntax, and an apostrophe before syntax quotes it.
import type { Syntax } from '../../runtime/contracts/index.js'
import { branchesByCategory, parseIcu, printIcu, quoteIcu } from './shared/icu.js'

/** The parser takes `<br/>` for text. */
const TAG_START = String.raw`<(?=[a-zA-Z/])(?![\w-]+/>)`

/** A source with HTML that is no ICU tag, such as a link with attributes, can only be read with tags turned off. */
function hasTags(source: string): boolean {
  return !source.includes('<') || !parseIcu(source, { tags: true }).faults?.some(({ check }) => check === 'syntax')
}

export const icu: Syntax = {
  parse: (text, { source }) => parseIcu(text, { tags: hasTags(source) }),

  print(parts, { source }) {
    const special = hasTags(source) ? `[{}]|${TAG_START}` : '[{}]'
    return printIcu(parts, (text, inPlural) => quoteIcu(text, inPlural ? `#|${special}` : special))
  },

  branchesFor: branchesByCategory,
  escapes: { "''": "'" },
}
