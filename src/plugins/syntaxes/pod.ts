// Perl's POD, which po4a uses for manual pages too. What stands in B<…> and I<…> is prose, and what is in C<…> is not.
import { type Fault, isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, reference, scan, syntaxError } from './shared/parts.js'

const WHOLE_CODE = String.raw`[A-Z]<<+\s.{0,500}?\s>>+|(?:CW|[CEFLXZ])<(?:[A-Z]<[^<>]{0,200}>|[^>]){0,500}>`
const SYNTAX = new RegExp(`E<(lt|gt)>|${WHOLE_CODE}|([BIRS]<)|>`, 'gs')

export const pod: Syntax = {
  parse(text) {
    const open: string[] = []

    const found: (MessagePart | Fault)[] = scan(text, SYNTAX, ([spelling, bracket, start]) => {
      if (bracket) return bracket === 'lt' ? '<' : '>'
      if (!start && spelling !== '>') return reference(spelling)
      if (start) open.push(start)

      const id = start ?? open.pop()
      return id ? { kind: 'markup', spelling, id, side: start ? 'open' : 'close', masked: true } : spelling
    })
    return messageOf([...found, ...open.map((start) => syntaxError(`it does not close ${start}`))])
  },

  print(parts, { source }) {
    const escapesAll = /E<[lg]t>/.test(source)
    let depth = 0

    const printPart = (part: MessagePart): string => {
      if (typeof part === 'string') {
        const special = escapesAll || depth > 0 ? /[<>]/g : /(?<=[A-Z])</g
        return part.replace(special, (bracket) => (bracket === '<' ? 'E<lt>' : 'E<gt>'))
      }
      if (isChoice(part)) return ''

      if (part.side) depth += part.side === 'open' ? 1 : -1
      return part.spelling
    }
    return parts.map(printPart).join('')
  },

  escapes: { 'E<lt>': '<', 'E<gt>': '>' },
  tolerates: ['reference', 'markup'],
}
