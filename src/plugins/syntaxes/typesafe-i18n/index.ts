// typesafe-i18n. Its plurals and switches hold a word or an ending, as in `{0} apple{{s}}`, and never an argument.
// They are read as one choice between whole sentences, and what those share is moved out again when they are written.
import type { Syntax } from '../../../runtime/contracts/index.js'
import { withWording } from '../shared/plurals.js'
import { parseMessage } from './parse.js'
import { printMessage } from './print.js'

export const typesafeI18n: Syntax = {
  parse: parseMessage,
  print: printMessage,

  branchesFor({ type, branches }) {
    const other = branches.at(-1)
    if (type === 'select' || !other) return [...branches]

    // Only `??` can be left out of a single form, since an argument stands outside the plural.
    return branches.map(({ parts, ...form }) => {
      const branch = withWording(form, { ...form, parts }, other)
      return { ...branch, singleNumber: false }
    })
  },
}
