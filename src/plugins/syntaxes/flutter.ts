// ARB files as Flutter's gen-l10n reads them. There is no `#`, and `=1` is only another name for `one`.
import {
  type Branch,
  type Choice,
  type ParsedMessage,
  pluralCategories,
  type Syntax,
} from '../../runtime/contracts/index.js'
import { branchesByCategory, hide, parseIcu, printIcu } from './shared/icu.js'
import { syntaxError } from './shared/parts.js'
import { withWording } from './shared/plurals.js'

const EXACT_KEYS = new Map([
  ['=0', 'zero'],
  ['=1', 'one'],
  ['=2', 'two'],
])
const QUOTED = /''|'([^']*)'|'/g

/** gen-l10n stops reading at a brace that closes nothing. */
function isCutShort(text: string): boolean {
  if (!text.includes('}')) return false

  let open = 0
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    open += brace === '{' ? 1 : -1
    if (open < 0) return text.slice(index + 1).trim() !== ''
  }
  return false
}

function parse(text: string): ParsedMessage {
  const { parts, faults = [] } = parseIcu(text.replace(/['#]/g, hide), { tags: false })
  if (isCutShort(text)) return { parts, faults: [syntaxError('it has a stray }, and the text after it is lost')] }

  // gen-l10n refuses what other libraries pass over.
  return { parts, faults: faults.map((fault) => ({ ...fault, severity: 'error' })) }
}

function branchesFor(choice: Choice, locale: string): Branch[] {
  const other = choice.branches.find(({ key }) => key === 'other')
  const categories = pluralCategories(locale)
  if (choice.type !== 'plural' || !other || !categories) return [...choice.branches]

  const named = choice.branches.map((branch) => ({ ...branch, key: EXACT_KEYS.get(branch.key) ?? branch.key }))

  // These are used for their own number even in a language that has no such category.
  const exact = [...EXACT_KEYS].flatMap(([key, name]) => {
    const own = named.findLast((branch) => branch.key === name)
    if (!own || categories.some((category) => category.name === name)) return []
    return withWording({ key, plural: key.slice(1), singleNumber: true }, own, other)
  })
  return [...exact, ...branchesByCategory({ ...choice, branches: named }, locale)]
}

export const flutter: Syntax = { parse, print: (parts) => printIcu(parts, (text) => text), branchesFor }

/** With `use-escaping: true`, every apostrophe starts a quotation, unless it is doubled. */
export const flutterEscaping: Syntax = {
  parse(text) {
    let isUnclosed = false
    const unquoted = text.replace(QUOTED, (found, quoted?: string) => {
      isUnclosed ||= found === "'"
      return hide(quoted ?? "'")
    })

    const parsed = parse(unquoted)
    return isUnclosed ? { ...parsed, faults: [syntaxError('it has an apostrophe that is not doubled')] } : parsed
  },

  print: (parts) => printIcu(parts, (text) => text.replace(/'|[{}]+/g, (own) => (own === "'" ? "''" : `'${own}'`))),
  branchesFor,
  escapes: { "''": "'" },
}
