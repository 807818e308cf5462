// PHP's sprintf.
import { printfSyntax } from './shared/printf.js'

export const php = printfSyntax({
  directive: String.raw`(?:[-+ 0]|'.){0,5}\d{0,4}(?:\.\d{0,4})?l?(?<conversion>[bcdeEfFgGosuxX])`,
  types: { integer: 'bdouxX', float: 'eEfFgG', character: 'c', string: 's' },
  numbering: 'freely',
  allowsGaps: true,
})
