// Format strings with fields in braces, where a doubled brace is a literal one.
import type { Syntax } from '../../../runtime/contracts/index.js'
import { messageOf, scan, spell, syntaxError, variable, withNumbersIfMoved } from './parts.js'

/** `field` is what may stand between the braces. Its group `name` is empty for a field that goes by its place. */
export function braceSyntax(field: string): Syntax {
  const pattern = new RegExp(String.raw`\{\{|\}\}|\{${field}\}|[{}]`, 'gu')

  return {
    parse(text) {
      let unnamed = 0
      let hasNumbers = false

      const found = scan(text, pattern, ({ 0: spelling, groups }) => {
        const name = groups?.name
        if (name === undefined)
          return spelling.length === 2 ? spelling.charAt(0) : syntaxError(`it has a stray ${spelling}`)

        hasNumbers ||= /^\d/.test(name)
        if (name !== '') return variable(spelling, name)

        const id = String(unnamed++)
        return variable(spelling, id, { positional: true, numbered: `{${id}${spelling.slice(1)}` })
      })

      if (unnamed > 0 && hasNumbers) found.push(syntaxError('only some of its fields are numbered'))
      return messageOf(found)
    },

    print: (parts) => spell(withNumbersIfMoved(parts, 0), (text) => text.replace(/[{}]/g, '$&$&')),
    accepts: ({ source, variables }) => variables?.braces === 'strict' || /[{}]/.test(source),
    escapes: { '{{': '{', '}}': '}' },
  }
}
