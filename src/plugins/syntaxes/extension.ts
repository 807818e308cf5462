// Browser extensions. Names are defined in a message's `placeholders`, in any case, and `$$` is a dollar sign.
import type { Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell, variable } from './shared/parts.js'

const SYNTAX = /\$([\w@]{1,80})\$|\$([1-9])|\$(\$+)(?![\w@]{1,80}\$)/g

export const extension: Syntax = {
  parse: (text) =>
    messageOf(
      scan(text, SYNTAX, ([spelling, name, number, dollars = '']) => {
        const id = name?.toLowerCase() ?? number
        return id === undefined ? dollars : variable(spelling, id)
      }),
    ),

  print: (parts) =>
    spell(parts, (text, next) => {
      const escaped = text.replace(/\$+/g, (dollars) => `$${dollars}`)
      // A placeholder becomes `$1`, whose sign would join the escaped ones, so a word joiner goes between them.
      return next !== undefined && escaped.endsWith('$') ? `${escaped}\u2060` : escaped
    }),
  escapes: { $$: '$' },
}
