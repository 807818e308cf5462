// Boost.Format, which adds `%1%` to printf and shows any value with any conversion.
import { FLAGS_AND_WIDTH, printfSyntax } from './shared/printf.js'

export const boost = printfSyntax({
  directive: String.raw`(?<name>[1-9]\d?)%|${FLAGS_AND_WIDTH}(?:hh|ll|[hlL])?(?<conversion>[a-zA-Z])`,
  types: {},
  numbering: 'all',
  allowsGaps: true,
})
