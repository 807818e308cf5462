// The printf family. Its members differ in their flags and conversions, and in how arguments may be named.
import type { Fault, ParsedMessage, Placeholder, Syntax } from '../../../runtime/contracts/index.js'
import { messageOf, scan, spell, syntaxError, variable, withNumbersIfMoved } from './parts.js'

export interface PrintfDialect {
  /** What may follow the `%` and the argument's number. Its groups are `conversion`, and perhaps `size` and `name`. */
  directive: string
  /** The conversions that take each type. `any` takes every type, and `none` takes no argument. */
  types: Readonly<Record<string, string>>
  /** `never`: arguments cannot be numbered. `all`: either all are or none is. `freely`: the two ways may be mixed. */
  numbering: 'never' | 'all' | 'freely'
  /** A number may be skipped. */
  allowsGaps?: boolean
  /** Every unnamed argument must be used. */
  usesAll?: boolean
}

/** A star takes the width or the precision from an argument of its own. */
const AMOUNT = String.raw`(?:\*(?:[1-9]\d?\$)?|\d{0,4})`
export const WIDTH = String.raw`${AMOUNT}(?:\.${AMOUNT})?`
export const FLAGS_AND_WIDTH = `[-+ #0]{0,5}${WIDTH}`

/** Java's way to use the last argument again. `%<PRIu64>` is gettext's spelling of a macro. */
const REUSES_LAST = /^%<(?!PRI)/
const NUMBERED_STAR = /(?<=\*)\d+(?=\$)/g

/** The space flag is legal, but "100% sure" and "% lines" are far likelier to be prose. */
const PROSE_PERCENT = /(?<=\d)% |% (?!l{1,2}[diux]\b)[a-zA-Z]\p{L}/u
const ESCAPE_OR_BOOST_ARGUMENT = /%\d{0,2}%/g
const ARGUMENT = /%(?:\d+\$)?(?:#@\w+@|[\d.]*l{0,2}[sdfu@])/g

export function isProse(text: string): boolean {
  return PROSE_PERCENT.test(text.replace(ESCAPE_OR_BOOST_ARGUMENT, ''))
}

/** Whether a text has arguments of the commonest kinds, and no other use for `%`. */
export function isPlainlyFormatted(text: string): boolean {
  const unescaped = text.replaceAll('%%', '')
  return unescaped.includes('%') && !unescaped.replace(ARGUMENT, '').includes('%')
}

/** Returns a function that reads a text's directives one after the other. */
export function directiveReader({
  types,
  numbering,
  usesAll,
}: Omit<PrintfDialect, 'directive'>): (match: RegExpExecArray) => Placeholder {
  let next = 1
  let last = '1'

  return ({ 0: spelling, groups = {} }) => {
    const { position, name, size = '', conversion = '' } = groups
    const kind = Object.keys(types).find((type) => types[type]?.includes(conversion.charAt(0) || '\0'))
    if (kind === 'none') return { kind: 'markup', spelling, id: spelling }

    const isPositional = name === undefined && position === undefined && !REUSES_LAST.test(spelling)
    const withStars = isPositional ? spelling.replaceAll('*', () => `*${next++}$`) : spelling
    if (name === undefined) last = isPositional ? String(next++) : (position ?? last)

    const placeholder = variable(spelling, name ?? last)
    placeholder.type = conversion.startsWith('<') ? conversion.replace(/PRI./, '') : kind && size + kind
    placeholder.acceptsAny = kind === 'any'
    if (name === undefined) placeholder.counts = kind === 'integer' || kind === 'unsigned'
    if (!isPositional) return placeholder

    const numbered = numbering === 'never' ? undefined : `%${last}$${withStars.slice(1)}`
    return Object.assign(placeholder, { positional: true, numbered, required: usesAll })
  }
}

export function printfSyntax(dialect: PrintfDialect): Syntax {
  const position = dialect.numbering === 'never' ? '' : String.raw`(?:(?<position>[1-9]\d?)\$)?`
  const pattern = new RegExp(`%%|%${position}(?:${dialect.directive})|%`, 'g')

  function parse(text: string): ParsedMessage {
    if (!text.includes('%')) return { parts: text ? [text] : [] }

    const readDirective = directiveReader(dialect)
    const variables: Placeholder[] = []
    const found = scan(text, pattern, (match) => {
      if (match[0] === '%%') return '%'
      if (match[0] === '%') return syntaxError('it has a % that starts no directive')

      const placeholder = readDirective(match)
      if (placeholder.kind === 'variable') variables.push(placeholder)
      return placeholder
    })
    return messageOf(found.concat(numberingFaults(variables, dialect)))
  }

  return {
    parse,
    print: (parts) => spell(withNumbersIfMoved(parts, 1), (text) => text.replaceAll('%', '%%')),
    escapes: { '%%': '%' },

    // A string with no arguments is shown as it is, unless its format says otherwise.
    accepts: ({ source, variables }) =>
      variables?.printf === 'strict' || (variables?.printf !== 'off' && source.includes('%') && !isProse(source)),
  }
}

function numberingFaults(variables: readonly Placeholder[], { numbering, allowsGaps }: PrintfDialect): Fault[] {
  const positional = variables.filter((one) => one.positional)
  const mixesStars = variables.some((one) => (one.positional ? /\*\d/ : /\*(?!\d)/).test(one.spelling))
  if (numbering !== 'freely' && (mixesStars || (positional.length > 0 && positional.length < variables.length)))
    return [syntaxError('some of its arguments go by their place, and some do not')]

  if (allowsGaps || numbering === 'never') return []

  const numbersOf = ({ id, spelling, numbered = spelling }: Placeholder): number[] =>
    [id, ...(numbered.match(NUMBERED_STAR) ?? [])].map(Number)
  const numbers = new Set(variables.flatMap(numbersOf).filter(Number.isInteger))
  const skips = [...numbers].some((number) => number > numbers.size)
  return skips ? [syntaxError('it skips the number of an argument')] : []
}
