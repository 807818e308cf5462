// Maths between backslashed brackets or in a LaTeX environment. The same brackets are also Markdown's escapes.

/** The search for an end stops at the next start, which keeps it linear. */
const BRACKETED = /(?<!\\)(\\\\?)(?:\(((?:(?!\\[()])[^\n`])+?)\1\)|\[((?:(?!\\[[\]])[^\n`])+?)\1\])/g
const ENVIRONMENT = /\\begin\{([a-z]+\*?)\}(?:(?!\\begin\{\1\})[^\n`])*?\\end\{\1\}/g
const OPENING = /^(\\\\?)\[|\s(\\\\?)\[$|^\\begin\{([a-z]+)(\*?)\}|\S\s*\$\$$/

const COMMAND = /\\[a-z]{2,}/i
const OPERATOR = /[=^_+<>{]/
const TWO_WORDS = /\p{L}{3} \p{L}{3}/u
const WORD = /[a-z]{3}|[a-z]{2} [a-z]{2}|[^\P{L}a-z\p{Script=Greek}]/iu

/** `\(x^2\)` is a formula, and `\(see below\)` is not. */
function isFormula(content: string): boolean {
  return COMMAND.test(content) || (OPERATOR.test(content) ? !TWO_WORDS.test(content) : !WORD.test(content))
}

export function replaceMaths(line: string, replace: (maths: string) => string): string {
  if (!line.includes('\\')) return line

  return line
    .replace(BRACKETED, (found, _, round, square) => (isFormula(round ?? square) ? replace(found) : found))
    .replace(ENVIRONMENT, replace)
}

/** For a line that leaves maths open: where that starts in it, and what ends it. */
export function openMaths(line: string): { at: number; closer: string } | undefined {
  const match = /[\\$]/.test(line) ? OPENING.exec(line) : null
  if (match === null) return undefined

  const { 1: first, 2: last, 3: name, 4: star } = match
  if (name !== undefined) return unclosed(line, 0, `\\end{${name}${star}}`)
  if (first !== undefined)
    return line.length === first.length + 1 || COMMAND.test(line) ? unclosed(line, 0, `${first}]`) : undefined
  if (last !== undefined) return { at: match.index + 1, closer: `${last}]` }

  return line.indexOf('$$') === line.length - 2 ? { at: line.length - 2, closer: '$$' } : undefined
}

function unclosed(line: string, at: number, closer: string): ReturnType<typeof openMaths> {
  return line.includes(closer, at) ? undefined : { at, closer }
}
