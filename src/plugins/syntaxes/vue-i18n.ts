// Vue I18n, read by its own compiler.
import { createParser, type MessageNode } from '@intlify/message-compiler'
import {
  type Branch,
  isChoice,
  type MessageContext,
  type MessagePart,
  type ParsedMessage,
  type Syntax,
} from '../../runtime/contracts/index.js'
import { messageOf, reference, syntaxError, variable, warning } from './shared/parts.js'
import { numbersOf, WHOLE_NUMBERS } from './shared/plurals.js'

/** What the compiler's nodes have, whichever their type. It exports their types' numbers only to itself. */
interface Item {
  start: number
  end: number
  value?: string
  index?: number
  key?: string | Item
}

const SPECIAL = /[{}@|]|\\(?=[{}@|\\]|$)/g
/** A linked key with no braces runs on until one of these. */
const ENDS_LINK = /^[ ()]/

/** The compiler takes quadratic time for such a run. */
const LONG_SPACE = /(?<![ \n])[ \n]{1001}/

function stop(error: Error): never {
  throw error
}

function partOf(text: string, { start, end, value, index, key }: Item): MessagePart {
  const spelling = text.slice(start, end)

  if (typeof key === 'object') return reference(spelling, key.value ?? text.slice(key.start, key.end))
  return key !== undefined || index !== undefined ? variable(spelling, String(key ?? index)) : (value ?? '')
}

function parse(text: string): Required<ParsedMessage> {
  if (!/[{}@|\\]/.test(text)) return messageOf([text])
  if (LONG_SPACE.test(text)) return messageOf([text, syntaxError('it has more than 1,000 spaces in a row')])

  const partsOf = ({ items }: MessageNode): readonly MessagePart[] =>
    messageOf(items.map((item) => partOf(text, item as Item))).parts

  try {
    const { body } = createParser({ onError: stop }).parse(text)
    if (!('cases' in body)) return { parts: partsOf(body), faults: [] }

    const branches = body.cases.map((message) => ({ key: '', parts: partsOf(message) }))
    return { parts: [{ kind: 'choice', type: 'plural', branches }], faults: [] }
  } catch (error) {
    return messageOf([text, syntaxError(`Vue I18n cannot compile it (${(error as Error).message})`)])
  }
}

function countBranches({ parts }: ParsedMessage): number {
  return parts.find(isChoice)?.branches.length ?? 1
}

function print(parts: readonly MessagePart[], context: MessageContext): string {
  const printPart = (part: MessagePart, index: number): string => {
    const next = parts[index + 1]

    if (typeof part === 'string') {
      const escaped = part.replace(SPECIAL, (own) => `{'${own === '\\' ? '\\\\' : own}'}`)
      // Version 9 drops a % before a variable, which a source that writes `%{name}` relies on.
      return next !== undefined && !context.source.includes('%{') ? escaped.replace(/%$/, "{'%'}") : escaped
    }
    if (isChoice(part)) return part.branches.map((branch) => print(branch.parts, context)).join(' | ')

    const runsOn = part.kind === 'reference' && typeof next === 'string' && !ENDS_LINK.test(next)
    return runsOn ? part.spelling.replace(/:([^{]+)$/, ":{'$1'}") : part.spelling
  }
  return parts.map(printPart).join('')
}

export const vueI18n: Syntax = {
  parse(text, { source }) {
    const parsed = parse(text)
    const found = countBranches(parsed)
    const wanted = found === 1 || text === source ? found : countBranches(parse(source))

    // A project may give a language a rule with more forms, but no rule serves a message that has no number.
    const isWrong = found < wanted || (found > wanted && !/[{|]/.test(source))
    const miscounted = warning('plural-forms', `it has ${found} plural forms, and the source has ${wanted}`)
    return isWrong ? { ...parsed, faults: [...parsed.faults, miscounted] } : parsed
  },

  print,

  // The default rule is the same for every language: it goes by how many forms there are.
  branchesFor({ branches }): Branch[] {
    const formOf = (n: number): number => (branches.length === 2 ? Number(n !== 1) : Math.min(n, branches.length - 1))

    return branches.map((branch, form) => ({
      ...branch,
      ...numbersOf(WHOLE_NUMBERS.filter((n) => formOf(n) === form)),
      alternative: branches.at(-1)?.parts,
    }))
  },

  escapes: { "{'@'}": '@', "{'|'}": '|', "{'{'}": '{', "{'}'}": '}' },
  tolerates: ['variable'],
}
