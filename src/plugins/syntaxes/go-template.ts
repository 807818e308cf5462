// Go's text/template, as go-i18n and Hugo use it.
import type { Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell, syntaxError, variable } from './shared/parts.js'

const ACTION = /\{\{-?\s*([^{}]{1,400}?)\s*-?\}\}|\{\{/g
const OPENS_BLOCK = /^(if|range|with)\b/

export const goTemplate: Syntax = {
  parse(text) {
    let depth = 0

    const found = scan(text, ACTION, ([spelling, action]) => {
      if (action === undefined) return syntaxError('it has a {{ that is not closed')

      const id = action.replace(/\s+/g, ' ')
      const side = OPENS_BLOCK.test(id) ? 'open' : id === 'end' ? 'close' : undefined
      if (!side && !/^else\b/.test(id)) return variable(spelling, /\.[\w.]+/.exec(id)?.[0] ?? id)
      if (side !== 'open' && depth === 0) return syntaxError(`it has ${spelling} outside a block`)

      if (side) depth += side === 'open' ? 1 : -1
      return { kind: 'markup', spelling, id, side, masked: true }
    })
    return messageOf(depth > 0 ? [...found, syntaxError('it has a block with no {{ end }}')] : found)
  },

  print: (parts) => spell(parts),
  tolerates: ['markup'],
}
