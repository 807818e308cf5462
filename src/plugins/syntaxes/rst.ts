// reStructuredText inside a string, as Sphinx extracts it. Inline markup counts only with a boundary on each side.
import { isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, reference, scan, syntaxError, wrapped } from './shared/parts.js'

const BEFORE = String.raw`[\s\-:/'"<(\[{]|(?![\0-\x7f])[\p{Ps}\p{Pi}\p{Pf}\p{Pd}\p{Po}]`
const AFTER = String.raw`[\s\-.,:;!?\\/'")\]}>]|(?![\0-\x7f])[\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Po}]`
const INNER = String.raw`(?=\S)(?:[^\x60\\]|\\.){1,500}(?<=\S)`
const INLINE = [
  String.raw`\x60\x60(?=\S).{1,500}?(?<=\S)\x60\x60`,
  String.raw`(?<start>(?::(?<role>[\w.+:-]{1,80}):)?\x60)(?<inner>${INNER})(?<end>\x60_{0,2})`,
  String.raw`(?<stars>\*\*?)(?<stressed>[^\s*](?:(?:[^*\\]|\\.){0,500}[^\s*\\])?)\k<stars>`,
  String.raw`\|[\w-][\w -]{0,80}(?<! )\|_{0,2}|\[(?:#[\w-]{0,80}|\*|\w{1,80})\]_`,
  String.raw`[\p{L}\p{N}]{1,80}(?:[-._][\p{L}\p{N}]{1,80}){0,8}__?`,
]
const SYNTAX = new RegExp(
  String.raw`\\(?<escaped>.)|(?<=^|${BEFORE})(?:(?:${INLINE.join('|')})(?=$|${AFTER})|(?<stray>\*\*?|\x60\x60?)(?=[^\s*'")\]}>]))`,
  'gsu',
)
const MAY_PRECEDE = new RegExp(`(?:^|${BEFORE})$`, 'u')
const MAY_FOLLOW = new RegExp(`^(?:${AFTER})`, 'u')
const NEEDS_ESCAPE = new RegExp(
  String.raw`\\|(?<=^|${BEFORE})[*\x60|](?=\S|$)|(?<=[\p{L}\p{N}])_(?=_?(?:$|${AFTER}))`,
  'gu',
)
const TITLE_AND_TARGET = /^(.*\S)(\s*<[^<>]+>)$/s
/** Its last colon is a boundary, so the text after it is still marked up. */
const LOOSE_ROLE = /:[\w.+-]{1,80}:$/
const PROSE_ROLES = /^(guilabel|menuselection|dfn|abbr|emphasis|strong|sub|sup)$/
/** Only two ASCII colons start a literal block. */
const CLOSING_COLONS = /[:：]{2}(?=\s*$)/

const unescaped = (text: string): string => text.replace(/\\(?:\s|(.))/gs, '$1')

export const rst: Syntax = {
  parse(text) {
    const found = scan(text, SYNTAX, ({ 0: spelling, groups = {}, index }) => {
      const { escaped, stray, stars, stressed = '', start, role = '', inner = '', end = '' } = groups

      if (escaped !== undefined) return escaped.trim()
      if (stray) return [stray, syntaxError(`it has a ${stray} that starts markup, and nothing that ends it`)]
      if (stars) return wrapped(stars, [unescaped(stressed)], stars)
      if (!start) return reference(spelling)

      const [shownRole] = (!role && LOOSE_ROLE.exec(text.slice(Math.max(0, index - 82), index))) || []
      if (shownRole) return [spelling, syntaxError(`it shows ${shownRole} as text, for want of a space before it`)]

      const [, title, target = ''] = TITLE_AND_TARGET.exec(inner) ?? []
      const id = `${role}:${target ? target.trim().slice(1, -1) : inner}`
      if (title) return wrapped(start, [unescaped(title)], ` ${target.trim()}${end}`, id)
      return PROSE_ROLES.test(role) ? wrapped(start, [unescaped(inner)], end) : reference(spelling, id)
    })
    return messageOf(found)
  },

  print(parts, { source }) {
    const sideOf = (part: MessagePart | undefined): string | undefined =>
      part === undefined || typeof part === 'string' || isChoice(part) ? undefined : (part.side ?? 'both')
    let printed = ''

    for (const [index, part] of parts.entries()) {
      const [before, side, after] = [sideOf(parts[index - 1]), sideOf(part), sideOf(parts[index + 1])]
      let own = typeof part === 'string' ? part.replace(NEEDS_ESCAPE, '\\$&') : isChoice(part) ? '' : part.spelling

      if (before === 'open') own = side ? own : own.trimStart()
      if (after === 'close') own = side ? own : own.trimEnd()

      // An escaped space is a boundary that is not shown.
      const starts = (side === 'open' || side === 'both') && !MAY_PRECEDE.test(printed.slice(-2))
      const follows = (before === 'close' || before === 'both') && !MAY_FOLLOW.test(own)
      printed += (starts || follows ? '\\ ' : '') + own
    }
    return source.trimEnd().endsWith('::') ? printed.replace(CLOSING_COLONS, '::') : printed
  },

  tolerates: ['reference', 'markup'],
}
