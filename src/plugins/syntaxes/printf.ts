// The printf of any other language, such as Perl, awk, Lua or JavaScript.
import { FLAGS_AND_WIDTH, printfSyntax } from './shared/printf.js'

export const printf = printfSyntax({
  directive: `${FLAGS_AND_WIDTH}(?:hh|ll|[hlL])?(?<conversion>[a-zA-Z@])`,
  types: { integer: 'bdiouxX', float: 'eEfFgG', character: 'c', string: 'sq' },
  numbering: 'all',
  allowsGaps: true,
})
