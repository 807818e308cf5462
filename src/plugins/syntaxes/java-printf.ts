// java.util.Formatter, which Android uses too.
import { printfSyntax } from './shared/printf.js'

/** The formatter throws when a flag or a precision does not suit the conversion. */
const GENERAL = String.raw`-?\d{0,4}(?:\.\d{1,4})?(?=[bBhHsScCtTn])`
const INTEGER = String.raw`[-#+ 0,(]{0,5}\d{0,4}(?=[doxX])`
const FLOAT = String.raw`[-#+ 0,(]{0,5}\d{0,4}(?:\.\d{1,4})?(?=[eEfgGaA])`

export const javaPrintf = printfSyntax({
  directive: `<?(?:${GENERAL}|${INTEGER}|${FLOAT})(?<conversion>[tT][HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc]|[^tT])`,
  types: { any: 'sSbBhH', integer: 'doxX', float: 'eEfgGaA', character: 'cC', date: 'tT', none: 'n' },
  numbering: 'freely',
  allowsGaps: true,
})
