import type { Mask, Span } from '../../../runtime/contracts/index.js'
import { bracketedGroup, type CodeNode } from '../keyed/literals.js'
import { type Entry, finishEntry, type Outline } from '../keyed/outline.js'
import { refuseDeepNesting } from '../limits.js'
import { malformed } from '../lines.js'
import type { ImportedModule } from './imports.js'
import {
  type Expression,
  type MessageModule,
  type ObjectLiteral,
  parseModule,
  resultOf,
  spanOf,
  unwrap,
} from './module.js'

export interface ScriptNode extends CodeNode {
  /** Where an object's member spells its key. */
  name?: Span
  /** Where its string stands, which may be inside a function. */
  literal?: Span
  /** The parameters of that function. */
  parameters?: string
  /** The function's code before and after the string. */
  around?: [string, string]
  /** It is written as `name() { … }`, and its value starts at the parenthesis. */
  isMethod?: boolean
  /** On the root: the file's path, and what it imports. */
  module?: { path: string; imports: ImportedModule[] }
}

export type ScriptEntry = Entry<ScriptNode>
type Unfinished = Omit<ScriptEntry, 'role'>
type Member = ObjectLiteral['properties'][number]
type Callable = Extract<Expression | Member, { params: unknown }>

/** A translation may work out what it shows in its own way, such as `10 - discount`. That is code, and no variable. */
const TEMPLATE_VARIABLES = { braces: 'off' } as const

export function parseScript(text: string, path: string): Outline<ScriptNode> {
  const { exported, bindings, imports } = parseModule(text)
  const node = { declared: [...bindings.keys()], module: { path, imports } }
  const root = { key: '', node, start: 0, end: text.length }

  const group = exported && new TreeBuilder(text, bindings).objectEntry(root, exported, 1)
  return { text, root: group ?? finishEntry<ScriptNode>(root, { role: 'group', children: [] }) }
}

/** A value's code, as it can stand after a colon. */
function codeOf(file: string, { value, node }: Unfinished, span = value): string {
  return (node.isMethod ? 'function ' : '') + file.slice(span?.start, span?.end)
}

class TreeBuilder {
  constructor(
    private readonly text: string,
    private readonly bindings: MessageModule['bindings'],
  ) {}

  objectEntry(entry: Unfinished, object: ObjectLiteral, depth: number): ScriptEntry {
    refuseDeepNesting(depth, this.text, entry.start)
    const children = object.properties.map((member) => this.memberEntry(member, depth))
    return this.groupEntry(entry, object, children)
  }

  private groupEntry(entry: Unfinished, group: Expression, children: ScriptEntry[]): ScriptEntry {
    const { start, end } = spanOf(group)
    const inner = { start: start + 1, end: end - 1 }
    return finishEntry(entry, bracketedGroup(this.text, inner, children, group.type === 'ArrayExpression'))
  }

  private memberEntry(member: Member, depth: number): ScriptEntry {
    const { start, end } = spanOf(member)
    const isUnusual = member.type === 'ObjectMethod' && (member.kind !== 'method' || member.async || member.generator)

    if (member.type === 'SpreadElement' || isUnusual || (member.type === 'ObjectProperty' && member.shorthand)) {
      const code = this.text.slice(start, end)
      if (member.type === 'SpreadElement') this.refuseLocalObject(member.argument)
      if (member.type === 'ObjectProperty') this.refuseLocalObject(member.value as Expression)

      return { key: code, role: 'fixed', node: { code }, start, end, staysAhead: member.type === 'SpreadElement' }
    }

    const name = spanOf(member.key)
    const spelled = this.text.slice(name.start, name.end)
    const isComputed = member.computed && member.key.type !== 'StringLiteral'
    const key = member.key.type === 'StringLiteral' ? member.key.value : isComputed ? `[${spelled}]` : spelled
    const node = { name, code: isComputed ? spelled : undefined }

    if (member.type === 'ObjectProperty')
      return this.valueEntry({ key, node, start, end, value: spanOf(member.value) }, member.value as Expression, depth)

    const value = { start: member.computed ? this.text.indexOf(']', name.end) + 1 : name.end, end }
    return this.functionEntry({ key, node: { ...node, isMethod: true }, start, end, value }, member)
  }

  private valueEntry(entry: Unfinished, value: Expression, depth: number): ScriptEntry {
    const bare = unwrap(value)

    if (bare.type === 'ObjectExpression' && bare.properties.length > 0) return this.objectEntry(entry, bare, depth + 1)
    if (bare.type === 'ArrowFunctionExpression' || bare.type === 'FunctionExpression')
      return this.functionEntry(entry, bare)

    if (bare.type === 'ArrayExpression' && bare.elements.length > 0 && bare.elements.every(isPlainItem)) {
      refuseDeepNesting(depth + 1, this.text, entry.start)
      const items = bare.elements.map((item, index) =>
        this.valueEntry({ key: String(index), node: {}, ...spanOf(item), value: spanOf(item) }, item, depth + 1),
      )
      return this.groupEntry(entry, bare, items)
    }

    this.refuseLocalObject(bare)
    return this.textEntry(entry, bare) ?? this.codeEntry(entry)
  }

  private functionEntry(entry: Unfinished, callable: Callable): ScriptEntry {
    const result = resultOf(callable)
    const parameters = callable.params.map((own) => (own.type === 'Identifier' ? own.name : this.slice(spanOf(own))))

    entry.node.parameters = parameters.join()
    const worded = result && this.textEntry(entry, unwrap(result))
    if (!worded) return this.codeEntry(entry)

    const { start, end } = spanOf(unwrap(result))
    const before = codeOf(this.text, entry, { start: entry.value?.start ?? start, end: start })
    entry.node.around = [before, this.slice({ start: end, end: entry.end })]
    return worded
  }

  private textEntry(entry: Unfinished, expression: Expression): ScriptEntry | undefined {
    const masks: Mask[] = []
    let text = ''
    let hasWords = false

    for (const pending = [expression]; pending.length > 0; ) {
      const part = unwrap(pending.pop() as Expression)

      if (part.type === 'StringLiteral') {
        text += part.value
        hasWords ||= part.value !== ''
      } else if (part.type === 'TemplateLiteral') {
        for (const [index, quasi] of part.quasis.entries()) {
          const next = part.quasis[index + 1]
          const words = quasi.value.cooked ?? ''
          const placeholder = next ? this.slice({ start: spanOf(quasi).end, end: spanOf(next).start }) : ''

          text += words + placeholder
          hasWords ||= words !== ''
          if (next) masks.push({ start: text.length - placeholder.length, end: text.length })
        }
      } else if (part.type === 'BinaryExpression' && part.operator === '+') {
        pending.push(part.right, part.left as Expression)
      } else {
        return undefined
      }
    }
    if (!hasWords) return undefined

    const { node } = entry
    node.literal = spanOf(expression)
    if (masks.length === 0) return finishEntry(entry, { role: 'text', text })

    node.code = [node.code, ...masks.map(({ start, end }) => text.slice(start + 1, end))].join(' ')
    return finishEntry(entry, { role: 'text', text, masks, syntax: 'general', variables: TEMPLATE_VARIABLES })
  }

  private codeEntry(entry: Unfinished): ScriptEntry {
    const code = codeOf(this.text, entry)
    entry.node.code = `${entry.node.code ?? ''} ${code}`
    return finishEntry(entry, {
      role: 'value',
      text: code,
      blank: /^(''|""|``|null|undefined|\[\s*\]|\{\s*\})$/.test(code),
    })
  }

  /** Its messages would be copied in the source language, with nothing to show for it. */
  private refuseLocalObject(expression: Expression): void {
    const bound = expression.type === 'Identifier' ? this.bindings.get(expression.name) : undefined
    if (!bound || unwrap(bound).type !== 'ObjectExpression') return

    const hint = 'Write it in its place in the exported object, or import it from a file of its own.'
    throw malformed(
      'The exported object takes in another object of this file.',
      this.text,
      spanOf(expression).start,
      hint,
    )
  }

  private slice({ start, end }: Span): string {
    return this.text.slice(start, end)
  }
}

function isPlainItem(item: { type: string } | null): item is Expression {
  return item !== null && item.type !== 'SpreadElement'
}
