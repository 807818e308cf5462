// Qt and KDE: `%1`, `%L1`, `%n`, and accelerators. Neither has an escape for `%`.
import type { Fault, MessageContext, MessagePart, Syntax } from '../../runtime/contracts/index.js'
import { acceleratorFaults, withAccelerator } from './shared/accelerators.js'
import { messageOf, scan, spell, variable } from './shared/parts.js'

const ARGUMENT = /%L?([1-9]\d?|n)/g
const BEFORE_NUMBER = /%(?=(\d\d?))/g

function argumentsIn(source: string): Set<string> {
  return new Set(Array.from(source.matchAll(ARGUMENT), ([, id = '']) => id))
}

/** Whether the source has this number in its text, as in "5% off". */
function hasNumber(source: string, number: string): boolean {
  return source.replace(ARGUMENT, ' ').match(/\d+/g)?.includes(number) ?? false
}

/** `arg` fills in the lowest number each time, so one above all the source's stays. `msgfmt -c` allows none. */
function isLeftAlone(number: string, { source, variables }: MessageContext): boolean {
  return !variables?.extra && [...argumentsIn(source)].every((id) => id === 'n' || Number(id) < Number(number))
}

/** A word joiner keeps a percentage that would be taken for an argument. */
function withSafePercentages(part: MessagePart, context: MessageContext): MessagePart {
  if (typeof part !== 'string' || !part.includes('%')) return part

  return part.replace(BEFORE_NUMBER, (sign, number: string) =>
    hasNumber(context.source, number) && !isLeftAlone(number, context) ? `${sign}\u2060` : sign,
  )
}

/** A digit would become part of the number of the argument before it, so a word joiner goes between them. */
function apartFromArgument(part: MessagePart, index: number, parts: readonly MessagePart[]): MessagePart {
  const before = parts[index - 1]
  const followsNumber = typeof before === 'object' && before.kind === 'variable' && /\d$/.test(before.spelling)

  return followsNumber && typeof part === 'string' && /^\d/.test(part) ? `\u2060${part}` : part
}

export const qt: Syntax = {
  parse(text, context) {
    const { source, isPluralForm } = context
    const known = argumentsIn(source)

    const found: (MessagePart | Fault)[] = scan(text, ARGUMENT, ([spelling, id = '']) => {
      // Turkish writes fifty per cent as "%50", which stays as it is while no argument has that number.
      // One digit is likelier a mistyped argument, unless the source has that number too.
      const isPercentage = !known.has(id) && (id.length === 2 || (hasNumber(source, id) && isLeftAlone(id, context)))
      const counts = id === 'n' || (Boolean(isPluralForm) && id === '1' && !known.has('n'))

      return isPercentage ? spelling : variable(spelling, id, { counts })
    })
    return messageOf([...found, ...acceleratorFaults(text, source)])
  },

  print(parts, context) {
    const safe = withAccelerator(parts, context.source).map((part) => withSafePercentages(part, context))
    return spell(safe.map(apartFromArgument))
  },
}
