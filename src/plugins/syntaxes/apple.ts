// Foundation's format strings. `%#@name@` is an argument with plural forms of its own, in which `%arg` is its value.
import { isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan } from './shared/parts.js'
import { printfSyntax, WIDTH } from './shared/printf.js'

const FLAGS_AND_WIDTH = `[-+ #0']{0,5}${WIDTH}`
const CONVERSION = '(?:hh|ll|[hlLqjzt])?(?<conversion>[@dDiuUxXoOfFeEgGaAcCsSp])'
const ATTRIBUTE_END = /\^\[|\]\(\w{1,40}:[^()\n]{1,200}\)/g

const foundation = printfSyntax({
  directive: String.raw`#@[^@\s]{1,80}@|(?<name>arg)|${FLAGS_AND_WIDTH}${CONVERSION}`,
  types: { object: '@', integer: 'dDiuUxXoO', float: 'fFeEgGaA', character: 'cC', string: 'sS', pointer: 'p' },
  numbering: 'freely',
  allowsGaps: true,
})

/** Where the source has `%arg`, a translation may spell that as a number. */
function asOwnArgument(part: MessagePart): MessagePart {
  if (typeof part === 'string' || isChoice(part)) return part

  const isOwn = part.id === 'arg' || (part.positional && part.counts)
  return isOwn ? { kind: 'variable', spelling: part.spelling, id: 'arg', counts: true } : part
}

/** The ends of `^[%lld item](inflect: true)`. A language that Foundation cannot inflect may do without them. */
function withAttributes(part: MessagePart): readonly MessagePart[] {
  if (typeof part !== 'string') return [part]

  const found = scan(part, ATTRIBUTE_END, ([spelling]) => {
    const side = spelling === '^[' ? 'open' : 'close'
    return { kind: 'markup', spelling, id: spelling, side, masked: true, optional: true }
  })
  return messageOf(found).parts
}

export const apple: Syntax = {
  ...foundation,

  parse(text, context) {
    const { parts: plain, faults } = foundation.parse(text, context)
    const parts = context.source.includes('^[') ? plain.flatMap(withAttributes) : plain

    return { parts: context.source.includes('%arg') ? parts.map(asOwnArgument) : parts, faults }
  },
}
