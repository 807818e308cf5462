// Ruby's I18n, as Rails uses it. A message is interpolated only when it is given values, and only then is `%%` a `%`.
import type { Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell, variable } from './shared/parts.js'

const VARIABLE = /%\{([\w|]{1,80})\}|%<(\w{1,80})>[^\d]{0,4}?\d*\.?\d*[bBdiouxXeEfgGcps]/
const SYNTAX = new RegExp(`%%|${VARIABLE.source}`, 'g')

export const rails: Syntax = {
  parse(text, { source }) {
    const found = scan(text, SYNTAX, ([spelling, name, formatted]) => {
      if (spelling === '%%') return VARIABLE.test(source) ? '%' : spelling
      return variable(spelling, name ?? formatted ?? '')
    })
    return messageOf(found)
  },

  print: (parts, { source }) =>
    spell(parts, (text, next) =>
      VARIABLE.test(source) ? text.replace(next === undefined ? /%(?=[%{<])/g : /%(?=[%{<]|$)/g, '%%') : text,
    ),

  escapes: { '%%': '%' },
}
