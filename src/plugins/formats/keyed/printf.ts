import type { VariableSyntax } from '../../../runtime/contracts/index.js'
import { isPlainlyFormatted } from '../../syntaxes/shared/printf.js'

const STRICT: VariableSyntax = { printf: 'strict' }

/** Android and Apple format a string that has arguments, so every `%` in its translation starts a directive. */
export function formattedIfPrintf(text: string): VariableSyntax | undefined {
  return text.includes('%') && isPlainlyFormatted(text) ? STRICT : undefined
}
