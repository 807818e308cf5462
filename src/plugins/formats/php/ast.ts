import { Engine } from 'php-parser'
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import { refuseDenseCode, tooDeep } from '../limits.js'

/** The fields that are read of php-parser's nodes. Its own types cannot be told apart by `kind`. */
export interface PhpSyntax {
  kind: string
  loc: { start: { offset: number }; end: { offset: number } }
  name?: string
  type?: string
  operator?: string
  raw?: string
  value?: PhpSyntax | PhpSyntax[] | string
  key?: PhpSyntax | null
  alias?: PhpSyntax | null
  left?: PhpSyntax
  right?: PhpSyntax
  what?: PhpSyntax
  offset?: PhpSyntax | false
  expr?: PhpSyntax | null
  expression?: PhpSyntax
  items?: PhpSyntax[]
  arguments?: PhpSyntax[]
  children?: PhpSyntax[]
  unpack?: boolean
}

export function spanOf({ loc }: PhpSyntax): Span {
  return { start: loc.start.offset, end: loc.end.offset }
}

/** The statements at the top of the file or of its namespace. */
export function parseStatements(text: string): PhpSyntax[] {
  refuseDenseCode(text)

  try {
    const program = new Engine({ ast: { withPositions: true } }).parseCode(text, '') as unknown as PhpSyntax
    return (program.children ?? []).flatMap((child) => (child.kind === 'namespace' ? (child.children ?? []) : child))
  } catch (error) {
    if (error instanceof RangeError && /call stack/.test(error.message)) throw tooDeep(text)

    // The lexer throws plain errors, with the line in their message or with none.
    const { message, lineNumber = 1 } = error as Error & { lineNumber?: number }
    const fault = message.replace(/^Parse Error : (syntax error, )?| on line \d+$/g, '')
    throw new FormatError(`The file is not valid PHP: ${fault}.`, { line: lineNumber })
  }
}
