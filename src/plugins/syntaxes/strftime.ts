// A date or number format. Each language picks and orders its directives as it likes.
import type { Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell } from './shared/parts.js'

const DIRECTIVE = /%%|%[-_0^]?[EO]?[a-zA-Z]/g
const NO_DIRECTIVE = /%(?![-_0^]?[a-zA-Z])/g
const BEFORE_DIRECTIVE = /%(?=%)/g

export const strftime: Syntax = {
  parse: (text) =>
    messageOf(
      scan(text, DIRECTIVE, ([spelling]) =>
        spelling === '%%' ? '%' : { kind: 'literal', spelling, id: spelling, optional: true },
      ),
    ),

  // The directives are text by now. A number format has no escape, so `%` is doubled only where it has to be.
  print: (parts, { source }) =>
    spell(parts, (text) => text.replace(source.includes('%%') ? NO_DIRECTIVE : BEFORE_DIRECTIVE, '%%')),

  escapes: { '%%': '%' },
}
