import type { VariableSyntax } from '../../../runtime/contracts/index.js'

const DIRECTIVE = /%(?:\d+\$)?(?:#@\w+@|[\d.]*l{0,2}[sdfu@])/g
const STRICT: VariableSyntax = { printf: 'strict' }

/** Android and Apple format a string that has arguments, so a lone `%` in its translation would break it. */
export function printfSyntax(text: string): VariableSyntax | undefined {
  if (!text.includes('%')) return undefined

  const unescaped = text.replaceAll('%%', '')
  return unescaped.includes('%') && !unescaped.replace(DIRECTIVE, '').includes('%') ? STRICT : undefined
}
