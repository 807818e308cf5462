// i18next, with the texts for ranges of numbers that its interval plugin reads: `(1)[one];(2-inf)[many];`.
import {
  type Branch,
  isChoice,
  type MessagePart,
  type ParsedMessage,
  type Syntax,
} from '../../runtime/contracts/index.js'
import { messageOf, reference, scan, spell, syntaxError, variable } from './shared/parts.js'
import { numbersOf, WHOLE_NUMBERS } from './shared/plurals.js'

const SYNTAX = /\{\{([^{}\n]{1,200})\}\}|\$t\(([^(),]{1,200})(?:,(?:[^()]|\([^()]{0,200}\)){0,400})?\)/g
const INTERVAL = /^\s*\((\d+|inf)(?:-(\d+|inf))?\)\s*\[(.*)\]\s*$/s
const LOOKS_LIKE_INTERVAL = /\)\s*\[/
/** A variable starts at the first `{{`, so a stray one takes the next variable into its name. */
const SWALLOWED_VARIABLE = /\{(?:\{[^{}\n]{0,200})?\{\{[^{}\n]{1,200}\}\}/

function partsOf(text: string): readonly MessagePart[] {
  const found = scan(text, SYNTAX, ([spelling, inner, key = '']) =>
    inner === undefined ? reference(spelling, key.trim()) : variable(spelling, inner.replace(/^-|,.*/g, '').trim()),
  )
  return messageOf(found).parts
}

function intervalsIn(text: string): string[] {
  return text.split(';').filter((piece) => piece.trim() !== '')
}

function hasIntervals(source: string): boolean {
  return source.startsWith('(') && intervalsIn(source).every((piece) => INTERVAL.test(piece))
}

/** Each language may choose its own ranges, or do without any. */
function parseIntervals(text: string): ParsedMessage {
  const branches: Branch[] = []

  for (const piece of intervalsIn(text)) {
    const [, from, to, inner] = INTERVAL.exec(piece) ?? []
    if (inner === undefined && /[\p{L}\d]/u.test(piece))
      return messageOf([text, syntaxError(`it has ${piece.trim()}, which is not an interval such as (2-inf)[…]`)])
    if (inner === undefined) continue

    const numbers = WHOLE_NUMBERS.filter((n) => n >= (Number(from) || 0) && !(n > Number(to ?? from)))
    branches.push({ key: to ? `(${from}-${to})` : `(${from})`, parts: partsOf(inner), ...numbersOf(numbers) })
  }
  return { parts: [{ kind: 'choice', type: 'plural', branches }] }
}

function parsePlain(text: string): ParsedMessage {
  const isUnclosed = /\$t\([^)]*$/.test(text)
  return { parts: partsOf(text), faults: isUnclosed ? [syntaxError('it has a $t( that is not closed')] : [] }
}

export const i18next: Syntax = {
  parse(text, { source }) {
    const [swallowed] = SWALLOWED_VARIABLE.exec(text) ?? []
    if (swallowed && !SWALLOWED_VARIABLE.test(source))
      return messageOf([text, syntaxError(`it has a stray { in ${swallowed}`)])

    return hasIntervals(source) && LOOKS_LIKE_INTERVAL.test(text) ? parseIntervals(text) : parsePlain(text)
  },

  print(parts) {
    const choice = parts.find(isChoice)
    return choice ? choice.branches.map(({ key, parts: own }) => `${key}[${spell(own)}];`).join('') : spell(parts)
  },
}
