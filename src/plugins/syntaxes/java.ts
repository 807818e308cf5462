// java.text.MessageFormat. A branch of a choice is unquoted once by the choice, and again if it holds a brace.
import {
  type Branch,
  type Choice,
  type Fault,
  isChoice,
  LIMITS,
  type MessagePart,
  type ParsedMessage,
  type Syntax,
} from '../../runtime/contracts/index.js'
import { isNumberPattern } from './shared/decimal-format.js'
import { messageOf, syntaxError, variable, warning } from './shared/parts.js'
import { numbersOf, WHOLE_NUMBERS } from './shared/plurals.js'

const IS_PATTERN = /\{\d+\s*[,}]|''/
const TEXT = /''|'((?:[^']|'')*)'?|[^'{]+/y
const ARGUMENT = /^\{(\d+)(?:,\s*(\w*)\s*(?:,(.*))?)?\}$/s
const BRANCH = /(?:^|\|)((?:'[^']*'?|[^'|])*)/g
const LIMIT = /^\s*(-?(?:[\d.]+|∞))\s*([#<≤])(.*)$/s
const TYPES: Record<string, string> = { number: 'number', date: 'date', time: 'date' }
const DATE_STYLE = /^\s*(?:short|medium|long|full)\s*$/i
/** SimpleDateFormat throws for any other Latin letter outside quotes. */
const DATE_PATTERN = /^(?:'[^']*'|[GyYMLwWDdFEuaHkKhmsSzZX]|[^'A-Za-z])*$/

function parse(text: string, depth = 0): Required<ParsedMessage> {
  const found: (MessagePart | Fault)[] = []

  for (let offset = 0; offset < text.length; ) {
    TEXT.lastIndex = offset
    const [plain, quoted] = TEXT.exec(text) ?? []
    const piece = plain ?? argumentAt(text, offset)
    offset += piece.length

    if (plain === undefined) found.push(...readArgument(piece, depth))
    else found.push((quoted ?? plain).replaceAll("''", "'"))

    if (quoted !== undefined && (!/[{}]/.test(quoted) || /\{\d+[,}]/.test(quoted)))
      found.push(warning('apostrophe', 'it has an apostrophe that is not doubled, and so is not shown'))
  }
  return messageOf(found)
}

/** Up to the brace that closes the one at `start`, or else the end. */
function argumentAt(text: string, start: number): string {
  let isQuoted = false
  let open = 0

  for (let at = start; at < text.length; at++) {
    if (text[at] === "'") isQuoted = !isQuoted
    else if (!isQuoted && text[at] === '{') open++
    else if (!isQuoted && text[at] === '}' && --open === 0) return text.slice(start, at + 1)
  }
  return text.slice(start)
}

function readArgument(spelling: string, depth: number): (MessagePart | Fault)[] {
  const [, id, keyword = '', style = ''] = ARGUMENT.exec(spelling) ?? []
  const name = keyword.toLowerCase()
  const invalid = [spelling, syntaxError(`MessageFormat cannot read ${spelling.slice(0, 40)}`)]

  if (id === undefined || depth > LIMITS.nesting) return invalid
  if (TYPES[name] === 'date' && !DATE_STYLE.test(style) && !DATE_PATTERN.test(style)) return invalid
  if (name === 'number' && !isNumberPattern(style)) return invalid
  if (name === '' || Object.hasOwn(TYPES, name))
    return [variable(spelling, id, { type: TYPES[name], counts: name === 'number' })]
  if (name !== 'choice') return invalid

  const limits = [...style.replace(/\|$/, '').matchAll(BRANCH)].map(([, branch = '']) => LIMIT.exec(branch))
  const branches: Branch[] = []
  const faults: Fault[] = []

  for (const limit of limits) {
    const [, number, sign, quoted = ''] = limit ?? []
    if (!limit || /[#<≤]/.test(quoted.replace(/'[^']*'?/g, ''))) return invalid

    const text = quoted.replace(/''|'/g, (marks) => marks.slice(1))
    const parsed = text.includes('{') ? parse(text, depth + 1) : messageOf([text])
    branches.push({ key: `${number}${sign}`, parts: parsed.parts })
    faults.push(...parsed.faults)
  }

  const isOutOfOrder = (branch: Branch, index: number): boolean =>
    branches.slice(index + 1, index + 2).some((next) => limitOf(next) < limitOf(branch))
  if (branches.some(isOutOfOrder)) faults.push(syntaxError('the limits of its choice do not rise'))

  return [{ kind: 'choice', type: 'plural', variable: id, branches }, ...faults]
}

function limitOf({ key }: Branch): number {
  return Number(key.slice(0, -1).replace('∞', 'Infinity'))
}

/** Quotes each run of special characters, and doubles every apostrophe. */
function quote(text: string, special: RegExp): string {
  return text.replaceAll("'", "''").replace(special, "'$&'")
}

function print(parts: readonly MessagePart[]): string {
  const printPart = (part: MessagePart): string => {
    if (typeof part === 'string') return quote(part, /[{}](?:[{}]|'')*/g)
    if (!isChoice(part)) return part.spelling

    return `{${part.variable},choice,${part.branches.map(printBranch).join('|')}}`
  }
  return parts.map(printPart).join('')
}

function printBranch({ key, parts }: Branch): string {
  const texts = parts.filter((part) => typeof part === 'string')
  const isPattern = texts.length < parts.length || texts.some((text) => text.includes('{'))
  // The braces of a literal need not pair up, so they are kept from the outer pattern.
  const hasLiteralBraces = texts.some((text) => /[{}]/.test(text)) || parts.some(isChoice)
  const special = hasLiteralBraces ? /[|#<≤{}](?:[|#<≤{}]|'')*/g : /[|#<≤](?:[|#<≤]|'')*/g

  return key + quote(isPattern ? print(parts) : texts.join(''), special)
}

/** The limits are the program's, and stay as they are. */
function branchesFor({ branches }: Choice): Branch[] {
  const reaches = (n: number, branch: Branch): boolean =>
    branch.key.endsWith('<') ? n > limitOf(branch) : n >= limitOf(branch)

  return branches.map((branch) => ({
    ...branch,
    ...numbersOf(WHOLE_NUMBERS.filter((n) => branches.findLast((other) => reaches(n, other)) === branch)),
    alternative: branches.at(-1)?.parts,
  }))
}

export const java: Syntax = {
  parse: (text) => parse(text),
  print,
  branchesFor,
  escapes: { "''": "'" },

  // A source that would lose an apostrophe is not given to MessageFormat, or its author would have noticed.
  accepts: ({ source }) => IS_PATTERN.test(source) && parse(source).faults.length === 0,
}
