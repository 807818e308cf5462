// Python's % operator.
import { FLAGS_AND_WIDTH, printfSyntax } from './shared/printf.js'

export const python = printfSyntax({
  directive: String.raw`(?:\((?<name>[^()\n]{0,80})\))?${FLAGS_AND_WIDTH}[hlL]?(?<conversion>[diouxXeEfFgGcrsa])`,
  types: { integer: 'diouxX', float: 'eEfFgG', character: 'c', string: 'sra' },
  numbering: 'never',
  usesAll: true,
})
