// Foundation's format strings. `%#@name@` is an argument with plural forms of its own, in which `%arg` is its value.
import { isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { printfSyntax, WIDTH } from './shared/printf.js'

const FLAGS_AND_WIDTH = `[-+ #0']{0,5}${WIDTH}`
const CONVERSION = '(?:hh|ll|[hlLqjzt])?(?<conversion>[@dDiuUxXoOfFeEgGaAcCsSp])'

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

export const apple: Syntax = {
  ...foundation,

  parse(text, context) {
    const { parts, faults } = foundation.parse(text, context)
    return { parts: context.source.includes('%arg') ? parts.map(asOwnArgument) : parts, faults }
  },
}
