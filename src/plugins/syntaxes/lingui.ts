// Lingui's ICU. Its numbered tags are read after the message is, and its gettext plurals keep `#` for the count.
import type { MessagePart, Syntax } from '../../runtime/contracts/index.js'
import { branchesByCategory, hide, parseIcu, printIcu, quoteIcu } from './shared/icu.js'
import { messageOf, scan, variable } from './shared/parts.js'

/** An apostrophe starts a quotation only if another ends it, and never before a tag. */
const APOSTROPHES = /''|'[{}#](?:[^']|''){0,1000}'(?!')|'/gs

function withCounts(parts: readonly MessagePart[]): readonly MessagePart[] {
  const count = variable('#', '#', { counts: true })
  return messageOf(parts.flatMap((part) => (typeof part === 'string' ? scan(part, /#/g, () => count) : part))).parts
}

export const lingui: Syntax = {
  parse(text, { isPluralForm }) {
    const unambiguous = text.replace(APOSTROPHES, (found) => (found === "'" ? hide(found) : found))
    const { parts, faults } = parseIcu(unambiguous, { tags: false })

    // Its compiler refuses a plural category that FormatJS would only pass over.
    const errors = faults?.map((fault) => ({ ...fault, severity: 'error' as const }))
    return { parts: isPluralForm ? withCounts(parts) : parts, faults: errors }
  },

  print: (parts) => printIcu(parts, (text, inPlural) => quoteIcu(text, inPlural ? '[{}#]' : '[{}]')),
  branchesFor: branchesByCategory,
  escapes: { "''": "'" },
  tolerates: ['variable'],
}
