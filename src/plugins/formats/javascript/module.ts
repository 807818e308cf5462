// Finds the object that a module exports.
import { parse } from '@babel/parser'
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import { refuseDenseCode, tooDeep } from '../limits.js'
import { malformed } from '../lines.js'
import type { ImportedModule } from './imports.js'

type Statement = ReturnType<typeof parse>['program']['body'][number]
export type Expression = Extract<Statement, { type: 'ExpressionStatement' }>['expression']
export type ObjectLiteral = Extract<Expression, { type: 'ObjectExpression' }>

export interface MessageModule {
  /** Undefined for a file with no code yet. */
  exported: ObjectLiteral | undefined
  /** What the file imports or declares, with the value where it shows one. */
  bindings: Map<string, Expression | undefined>
  imports: ImportedModule[]
}

export function spanOf({ start, end }: { start?: number | null; end?: number | null }): Span {
  return { start: start ?? 0, end: end ?? 0 }
}

/** Without the parentheses and types around it. */
export function unwrap(expression: Expression): Expression {
  switch (expression.type) {
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
      return unwrap(expression.expression)
    default:
      return expression
  }
}

/** What a function gives, if it does nothing else. */
export function resultOf({ body }: { body: Expression | Statement }): Expression | undefined {
  if (body.type !== 'BlockStatement') return body as Expression

  const [only, second] = body.body
  return only?.type === 'ReturnStatement' && !second ? (only.argument ?? undefined) : undefined
}

export function parseModule(text: string): MessageModule {
  const statements = parseStatements(text)
  const bindings = new Map(statements.flatMap(bindingsOf))
  const imports = statements.flatMap(importOf)
  if (statements.length === 0) return { exported: undefined, bindings, imports }

  const byDefault = statements.map((statement) => defaultExportOf(text, statement)).findLast(Boolean)
  const found = (byDefault ? [{ value: byDefault }] : statements.flatMap(namedExportsOf)).flatMap((own) => {
    const exported = objectIn(own.value, new Map(bindings))
    return exported ? [{ ...own, exported, bindings, imports }] : []
  })

  const [only, second] = found
  if (only && !second) return only

  const hint = "Give it one export, such as `export default { key: 'Text' }`, or leave it out with `exclude`."
  throw malformed(
    `The module exports ${only ? 'more than one' : 'no'} object.`,
    text,
    second?.exported.start ?? 0,
    hint,
  )
}

export function parseStatements(text: string): Statement[] {
  refuseDenseCode(text)

  try {
    const options = { createParenthesizedExpressions: true, attachComment: false }
    return parse(text, { ...options, sourceType: 'module', plugins: ['typescript'] }).program.body
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(text)

    const { message, loc } = error as Error & { loc?: { line: number } }
    const fault = message.replace(/\.? \(\d+:\d+\)$/, '')
    throw new FormatError(`The file is not valid JavaScript or TypeScript: ${fault}.`, { line: loc?.line ?? 1 })
  }
}

function importOf(statement: Statement): ImportedModule[] {
  if (statement.type !== 'ImportDeclaration' || statement.importKind === 'type') return []

  const { start, end } = spanOf(statement.source)
  const names = statement.specifiers.flatMap((own) =>
    own.type === 'ImportSpecifier' && own.imported.type === 'Identifier' ? own.imported.name : [],
  )
  const line = statement.loc?.start.line ?? 1

  return [{ specifier: statement.source.value, names, line, start: start + 1, end: end - 1 }]
}

function bindingsOf(statement: Statement): [string, Expression | undefined][] {
  switch (statement.type) {
    case 'ImportDeclaration':
      return statement.specifiers.map(({ local }) => [local.name, undefined])
    case 'ExportNamedDeclaration':
      return statement.declaration ? bindingsOf(statement.declaration) : []
    case 'VariableDeclaration':
      return statement.declarations.flatMap(({ id, init }) =>
        id.type === 'Identifier' ? [[id.name, init ?? undefined]] : [],
      )
    case 'FunctionDeclaration':
    case 'TSEnumDeclaration':
      return statement.id ? [[statement.id.name, undefined]] : []
    default:
      return []
  }
}

function defaultExportOf(text: string, statement: Statement): Expression | undefined {
  if (statement.type === 'ExportDefaultDeclaration') return statement.declaration as Expression
  if (statement.type === 'TSExportAssignment') return statement.expression
  if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') return undefined

  const { start, end } = spanOf(statement.expression.left)
  return /^(module\.exports|exports\.default)$/.test(text.slice(start, end)) ? statement.expression.right : undefined
}

function namedExportsOf(statement: Statement): { value: Expression }[] {
  if (statement.type !== 'ExportNamedDeclaration' || statement.source) return []
  if (statement.declaration?.type !== 'VariableDeclaration')
    return statement.specifiers.flatMap((own) => (own.type === 'ExportSpecifier' ? [{ value: own.local }] : []))

  return statement.declaration.declarations.flatMap(({ id, init }) =>
    init && id.type === 'Identifier' ? [{ value: init }] : [],
  )
}

/** Sees through a name, a function, and a call such as `defineLocale({ … })`. Each binding is used up, so none can loop. */
function objectIn(value: Expression | undefined, bindings: MessageModule['bindings']): ObjectLiteral | undefined {
  const expression = value && unwrap(value)

  switch (expression?.type) {
    case 'ObjectExpression':
      return expression
    case 'CallExpression':
      return objectIn(expression.arguments.at(-1) as Expression | undefined, bindings)
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return objectIn(resultOf(expression), bindings)
    case 'Identifier': {
      const bound = bindings.get(expression.name)
      bindings.delete(expression.name)
      return objectIn(bound, bindings)
    }
    default:
      return undefined
  }
}
