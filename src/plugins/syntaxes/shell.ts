// Shell variables, as `eval_gettext` fills them in.
import { isChoice, type MessagePart, type Syntax } from '../../runtime/contracts/index.js'
import { messageOf, scan, spell, syntaxError, variable } from './shared/parts.js'

const SYNTAX = /\$(?:([A-Za-z_]\w{0,80})|\{([A-Za-z_]\w{0,80})\})?/g

/** A name would run on into the letters after it. */
function withBraces(part: MessagePart, index: number, parts: readonly MessagePart[]): MessagePart {
  const next = parts[index + 1]
  if (typeof part === 'string' || isChoice(part) || typeof next !== 'string' || !/^\w/.test(next)) return part

  return { ...part, spelling: `\${${part.id}}` }
}

export const shell: Syntax = {
  parse: (text) =>
    messageOf(
      scan(text, SYNTAX, ([spelling, bare, braced]) => {
        const name = bare ?? braced
        return name ? variable(spelling, name) : syntaxError('it has a $ that starts no variable')
      }),
    ),

  print: (parts) => spell(parts.map(withBraces)),
}
