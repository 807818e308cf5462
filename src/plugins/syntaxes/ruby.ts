// Ruby's format.
import { FLAGS_AND_WIDTH, printfSyntax } from './shared/printf.js'

/** `%{name}` has no conversion, and `%<name>d` has one. */
const NAME = String.raw`[{<](?<name>\w{1,80})[}>]`

export const ruby = printfSyntax({
  directive: String.raw`(?:${NAME})?(?:(?<=\})|${FLAGS_AND_WIDTH}(?<conversion>[bBdiouxXeEfgGaAcps]))`,
  types: { integer: 'bBdiouxX', float: 'eEfgGaA', character: 'c', string: 'sp' },
  numbering: 'all',
  allowsGaps: true,
})
