// The `format` of Common Lisp and Scheme. Its arguments keep their order.
import type { Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell, syntaxError, variable } from './shared/parts.js'

const DIRECTIVE = /~(?:[\d,:@#v]{0,12}(\S))?/g

export const lisp: Syntax = {
  parse(text) {
    let next = 1

    const found = scan(text, DIRECTIVE, ([spelling, letter]) => {
      if (letter === undefined) return syntaxError('it has a ~ that starts no directive')
      if (letter === '~') return '~'
      if (!/[a-z]/i.test(letter)) return { kind: 'markup', spelling, id: spelling }

      return variable(spelling, String(next++), { positional: true, type: letter.toLowerCase() })
    })
    return messageOf(found)
  },

  print: (parts) => spell(parts, (text) => text.replaceAll('~', '~~')),
  escapes: { '~~': '~' },
}
