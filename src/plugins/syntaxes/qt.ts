// Qt and KDE: `%1`, `%L1`, `%n`, and accelerators. Neither has an escape for `%`.
import type { Fault, MessagePart, Syntax } from '../../runtime/contracts/index.js'
import { acceleratorFaults, withAccelerator } from './shared/accelerators.js'
import { messageOf, scan, spell, variable } from './shared/parts.js'

const ARGUMENT = /%L?([1-9]\d?|n)/g

/** A digit would become part of the number of the argument before it, so a word joiner goes between them. */
function apartFromArgument(part: MessagePart, index: number, parts: readonly MessagePart[]): MessagePart {
  const before = parts[index - 1]
  const followsNumber = typeof before === 'object' && before.kind === 'variable' && /\d$/.test(before.spelling)

  return followsNumber && typeof part === 'string' && /^\d/.test(part) ? `\u2060${part}` : part
}

export const qt: Syntax = {
  parse(text, { source, isPluralForm }) {
    const known = new Set(Array.from(source.matchAll(ARGUMENT), ([, id]) => id))

    const found: (MessagePart | Fault)[] = scan(text, ARGUMENT, ([spelling, id = '']) => {
      // Turkish writes fifty per cent as "%50", which stays as it is while no argument has that number.
      const isPercentage = id.length === 2 && !known.has(id)
      const counts = id === 'n' || (Boolean(isPluralForm) && id === '1' && !known.has('n'))

      return isPercentage ? spelling : variable(spelling, id, { counts })
    })
    return messageOf([...found, ...acceleratorFaults(text, source)])
  },

  print: (parts, { source }) => spell(withAccelerator(parts, source).map(apartFromArgument)),
}
