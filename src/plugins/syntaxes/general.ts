// For a message whose library is not known: it keeps whatever looks like a variable, and escapes nothing.
// Every repetition is bounded, so a scan takes linear time.
import {
  type Fault,
  type MessagePart,
  type Placeholder,
  placeholdersIn,
  type Syntax,
  type VariableSyntax,
} from '../../runtime/contracts/index.js'
import {
  isCountName,
  messageOf,
  reference,
  scan,
  spell,
  syntaxError,
  variable,
  withNumbersIfMoved,
} from './shared/parts.js'
import { directiveReader, WIDTH } from './shared/printf.js'

const NAMED_PERCENT = String.raw`%\{[\w.]{1,80}\}|%<[A-Za-z]\w{0,80}>[-+#0\d.]{0,8}[a-z](?![a-z\u00c0-\u024f])`
const ARGUMENT = String.raw`(?:\((?<name>[^()\n]{1,80})\)|(?<position>\d{1,2})\$)?`
const SIZE = `${WIDTH}(?:hh|ll|[hlLqjzt])?`
const STRICT_PRINTF = String.raw`%${ARGUMENT}(?:#@\w{1,80}@|[-+#0 ']{0,5}${SIZE}(?<conversion>[a-zA-Z@]|<PRI\w{1,12}>))`
/** Not the "%i" of "50%ig", nor an escape in a URL. */
const NOT_PRINTF = String.raw`(?!(?<=\d)%[a-zA-Z-][a-z])(?!%[\dA-F]{2}(?<=:\/\/\S{0,400}))`
/** With no space flag, as in "100% sure". */
const LIKELY_PRINTF = String.raw`${NOT_PRINTF}%${ARGUMENT}(?:#@\w{1,80}@|[-+#0,]{0,3}${SIZE}(?<conversion>[sdiufgxXcr@]|S(?![a-z])|(?<=\$t)[a-zA-Z]))`

const TEMPLATE = String.raw`\$\{[^{}\n]{1,200}\}|\{\{\{?[^{}\n]{1,200}\}?\}\}|\{%[^\n]{1,200}?%\}`
const LIKELY_BRACE = String.raw`\{(?: ?[\w$][\w$.\[\]-]{0,80} ?)?(?:![rsa])?(?::[^{}\s]{1,40}|, ?(?:number|date|time)\b[^{}]{0,80})?\}`
const STRICT_BRACE = String.raw`\{(?:[^{}]|\{[^{}]{0,80}\}){0,200}\}`
const REFERENCE = String.raw`(?<reference>\$t\([^()]{1,400}\)|(?<!\w)@(?:\.\w{1,20})?:(?:\([\w.-]{1,200}\)|[\w-]{1,80}(?:\.[\w-]{1,80}){0,20}))`

const PRINTF_TYPES = { integer: 'diu', float: 'fg', hexadecimal: 'xX', character: 'c', any: 'sSr', object: '@' }

const patterns = new Map<string, RegExp>()

function patternFor({ printf, braces, extra }: VariableSyntax): RegExp {
  const key = `${printf} ${braces} ${extra?.source}`
  let pattern = patterns.get(key)

  if (!pattern) {
    const alternatives = [
      `(?<escape>${braces === 'strict' ? String.raw`%%|\{\{|\}\}` : '%%'})`,
      extra && `(?<extra>${extra.source})`,
      NAMED_PERCENT,
      printf !== 'off' && `(?<directive>${printf ? STRICT_PRINTF : LIKELY_PRINTF})`,
      braces !== 'off' && (braces ? STRICT_BRACE : `${TEMPLATE}|${LIKELY_BRACE}|${REFERENCE}`),
    ]
    pattern = new RegExp(alternatives.filter(Boolean).join('|'), extra?.unicode ? 'gu' : 'g')
    patterns.set(key, pattern)
  }
  return pattern
}

/** What a format allows only as part of a variable or an escape. */
function strayIn(text: string, variables: VariableSyntax): string | undefined {
  const { printf, braces, reserved } = variables
  if (printf !== 'strict' && braces !== 'strict' && !reserved) return undefined

  const rest = text.replace(patternFor(variables), '')
  if (printf === 'strict' && rest.includes('%')) return '%'
  return rest.match(braces === 'strict' ? /[{}]/ : (reserved ?? /(?!)/))?.[0]
}

function named(spelling: string): Placeholder {
  const id = spelling.replace(/\s|[:!,][^}]*/g, '')
  return variable(spelling, id, { counts: isCountName(id.replace(/\W/g, '')) })
}

export const general: Syntax = {
  parse(text, { source, variables = {} }) {
    if (!variables.extra && !variables.reserved && !/[%{}$@]/.test(text)) return { parts: text ? [text] : [] }

    const readDirective = directiveReader({ types: PRINTF_TYPES, numbering: 'all' })
    let unnamed = 0

    const found: (MessagePart | Fault)[] = scan(text, patternFor(variables), (match) => {
      const { 0: spelling, groups = {} } = match
      if (groups.escape) return spelling
      if (groups.directive) return readDirective(match)
      if (groups.extra) return variable(spelling, spelling)
      if (groups.reference) return reference(spelling, spelling.replace(/^\$t\(\s*|\s*[,)].*/gs, ''))
      if (/^\{[:!}]/.test(spelling)) return variable(spelling, `{${unnamed++}}`, { positional: true })

      // Turkish writes its per cent sign before the number.
      const isPercentage = spelling.startsWith('%{') && !source.includes('%{') && source.includes(spelling.slice(1))
      return isPercentage ? ['%', named(spelling.slice(1))] : named(spelling)
    })

    const stray = strayIn(text, variables)
    if (stray && !strayIn(source, variables)) found.push(syntaxError(`it has a stray ${stray}`))
    return messageOf(found)
  },

  print(parts, { source, variables = {} }) {
    // Not every library knows numbered arguments, so they are used only where the translation has asked for them.
    const isNumbered = placeholdersIn(parts).some(({ spelling, numbered }) => spelling === numbered)
    const doubles = variables.printf === 'strict' && !strayIn(source, variables)

    return spell(isNumbered ? withNumbersIfMoved(parts, 1) : parts, (text, next) => {
      const isBeforeDirective = next !== undefined && spell([next]).startsWith('%')
      if (doubles) return text.replace(/%%?/g, '%%')
      return isBeforeDirective ? text.replace(/(?<!%)%$/, '%%') : text
    })
  },
}
