// Finds the interpolation variables in a text. Every repetition is bounded, so a scan takes linear time.
import type { Span, VariableSyntax } from '../../contracts/index.js'

export interface Variable extends Span {
  text: string
  /** Filled in by its position, as `%s` and `{}` are, so it cannot change places with its like. */
  ordered: boolean
}

const NAMED_PERCENT = String.raw`%\{[\w.]{1,80}\}|%<\w{1,80}>[-+#0\d.]{0,8}[a-z]?|%(?:\d{1,2}\$)?#@\w{1,80}@`
const ARGUMENT = String.raw`(?:\([^()\n]{1,80}\)|\d{1,2}\$)?`
const SIZE = String.raw`(?:\*|\d{0,4})(?:\.(?:\*|\d{0,4}))?(?:hh|ll|[hlLqjzt])?`
const STRICT_PRINTF = `%${ARGUMENT}[-+#0 ']{0,5}${SIZE}(?:[a-zA-Z@]|<PRI\\w{1,12}>)`
/** Without a format flag to go by: no space flag ("100% sure"), and not the "%i" of "50%ig". */
const LIKELY_PRINTF = String.raw`(?!(?<=\d)%[a-z-][a-z])%${ARGUMENT}[-+#0,]{0,3}${SIZE}[sdiufgxXcr@]`

const TEMPLATE = String.raw`\$\{[^{}\n]{1,200}\}|\{\{\{?[^{}\n]{1,200}\}?\}\}|\{%[^\n]{1,200}?%\}`
const LIKELY_BRACE = String.raw`\{(?: ?[\w$][\w$.\[\]-]{0,80} ?)?(?:![rsa])?(?::[^{}\s]{1,40}|, ?(?:number|date|time)\b[^{}]{0,80})?\}`
const STRICT_BRACE = String.raw`\{(?:[^{}]|\{[^{}]{0,80}\}){0,200}\}`

const DATE_DIRECTIVE = /(?<![\d%])%-?[YymbBHIMSaApe](?![a-z])/
const DATE_DIRECTIVES = /%[-_0^]?[a-zA-Z]/g
const NAMED_PRINTF = /%(?:\(\w{1,80}\)|\d{1,2}\$)[\d.]{0,8}[a-z@]/g
const UNNUMBERED = /^%(?![({<]|\d+\$|#@)|^\{[:!}]/

const patterns = new Map<string, RegExp>()

function patternFor({ printf, braces, extra }: VariableSyntax): RegExp {
  const key = `${printf} ${braces} ${extra?.source}`
  let pattern = patterns.get(key)

  if (!pattern) {
    const escapes = braces === 'strict' ? String.raw`%%|\{\{|\}\}` : '%%'
    const variables = [
      extra?.source,
      NAMED_PERCENT,
      { strict: STRICT_PRINTF, off: undefined, guess: LIKELY_PRINTF }[printf ?? 'guess'],
      { strict: STRICT_BRACE, off: undefined, guess: `${TEMPLATE}|${LIKELY_BRACE}` }[braces ?? 'guess'],
    ]
    pattern = new RegExp(`(?<escape>${escapes})|${variables.filter(Boolean).join('|')}`, extra?.unicode ? 'gu' : 'g')
    patterns.set(key, pattern)
  }
  return pattern
}

/** The syntax for a source and its translations. In a date format, each language picks its own directives. */
export function syntaxOf(source: string, declared: VariableSyntax = {}): VariableSyntax {
  const isDate = declared.printf === undefined && DATE_DIRECTIVE.test(source)
  return isDate ? { ...declared, printf: 'off', extra: declared.extra ?? NAMED_PRINTF } : declared
}

export function findVariables(text: string, syntax: VariableSyntax): Variable[] {
  const variables: Variable[] = []

  for (const match of text.matchAll(patternFor(syntax))) {
    if (match.groups?.escape !== undefined) continue
    const [found] = match
    variables.push({
      text: found,
      start: match.index,
      end: match.index + found.length,
      ordered: UNNUMBERED.test(found),
    })
  }
  return variables
}

/** Text that is no variable, but that an engine would still damage: escapes, and a date format's directives. */
export function findDirectives(text: string): Span[] {
  const matches = [
    ...text.matchAll(/%%|\{\{|\}\}/g),
    ...(DATE_DIRECTIVE.test(text) ? text.matchAll(DATE_DIRECTIVES) : []),
  ]
  return matches.map(({ index, 0: found }) => ({ start: index, end: index + found.length }))
}

/** A `%`, a brace or a reserved character that is neither a variable nor an escape, where the format allows no such thing. */
export function findStraySyntax(text: string, syntax: VariableSyntax): string | undefined {
  if (syntax.printf !== 'strict' && syntax.braces !== 'strict' && !syntax.reserved) return undefined

  const rest = text.replace(patternFor(syntax), '')
  if (syntax.printf === 'strict' && rest.includes('%')) return '%'
  return (syntax.braces === 'strict' ? /[{}]/.exec(rest) : syntax.reserved?.exec(rest))?.[0]
}

/** Whether a variable looks like the number that picks a plural form. */
export function isCount({ text }: Variable): boolean {
  return /^%.*[diu]$|\b(count(er)?|n|num(ber)?)\b/i.test(text)
}
