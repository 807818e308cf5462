import {
  FluentParser,
  Junk,
  Message,
  type Pattern,
  Placeable,
  type Resource,
  SelectExpression,
  Term,
  TextElement,
} from '@fluent/syntax'
import type { FileInfo, Format, VariableSyntax } from '../../../runtime/contracts/index.js'
import { noteOf } from '../keyed/comments.js'
import { keyedFormat } from '../keyed/format.js'
import { type Entry, flatOutline, type Outline, replaceValue } from '../keyed/outline.js'
import type { Rewrite } from '../keyed/syntax.js'
import { refuseDeepNesting, refuseLargeEntries, tooDeep } from '../limits.js'
import { indentAt, malformed } from '../lines.js'
import type { Edit } from '../splice.js'
import { checkPlaceables, LONG_SPACE, STEP, spellPattern, withMasks } from './patterns.js'
import { referencesIn, withReferences } from './references.js'
import { expand, flatten, type PlacedPattern, sentencesOf, type VariantSentence } from './variants.js'

/** A value or an attribute, with the indentation for its further lines. */
type FluentNode = (PlacedPattern & { indent: string }) | undefined
type FluentEntry = Entry<FluentNode>

const ENTRY_START = /^(?:-?[A-Za-z]| +\.[A-Za-z])/gm
/** A person may add arguments to a term or leave it out, so only variables are required of every translation. */
const VARIABLES: VariableSyntax = { printf: 'off', braces: 'off', extra: /\$(?<=[{(]\s*\$)[A-Za-z][\w-]*/g }
/** By convention these attributes hold a key or CSS. */
const NOT_PROSE = /^(style|key|keycode|modifiers|.*accesskey|commandkey)$/i

function parseResource(text: string): Resource {
  refuseLargeEntries(text, ENTRY_START)
  const space = text.search(LONG_SPACE)
  if (space >= 0) throw malformed('The file has more than 1,000 spaces or line breaks in a row.', text, space)

  try {
    return new FluentParser().parse(text)
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(text) : error
  }
}

function hasWords(pattern: Pattern, file: string, depth = 1): boolean {
  refuseDeepNesting(depth, file, pattern.span?.start ?? 0)

  let found = false

  for (const element of pattern.elements) {
    if (element instanceof TextElement) {
      found ||= /\p{L}/u.test(element.value)
      continue
    }

    let { expression } = element
    for (let level = depth + 1; expression instanceof Placeable; level++) {
      refuseDeepNesting(level, file, element.span?.start ?? 0)
      expression = expression.expression
    }
    // Every variant is visited, since that also checks its depth.
    for (const { value } of expression instanceof SelectExpression ? expression.variants : [])
      if (hasWords(value, file, depth + 1)) found = true
  }
  return found
}

/** The entry takes in the white space before it, from `start`. Its pattern follows the first `=` after `nameEnd`. */
function patternEntry(node: NonNullable<FluentNode>, key: string, start: number, nameEnd: number): FluentEntry {
  const { pattern, file } = node
  let end = pattern.span?.end ?? start
  while (/[ \r\n]/.test(file[end - 1] ?? '')) end--

  const role = hasWords(pattern, file) && !NOT_PROSE.test(key) ? 'text' : 'value'
  const value = { start: file.indexOf('=', nameEnd) + 1, end }
  return { key, role, node, start, end, value, variables: VARIABLES }
}

function messageEntry(file: string, path: string, message: Message | Term): FluentEntry {
  const isTerm = message instanceof Term
  const { start: nameStart = 0, end: nameEnd = 0 } = message.id.span ?? {}
  const innerStart = file.indexOf('=', nameEnd) + 1
  const children = message.value
    ? [patternEntry({ pattern: message.value, file, path, indent: STEP }, '', innerStart, nameEnd)]
    : []

  for (const { id, value, span } of message.attributes) {
    const node = { pattern: value, file, path, indent: (indentAt(file, span?.start ?? 0) ?? STEP) + STEP }
    const attribute = patternEntry(node, id.name, children.at(-1)?.end ?? innerStart, id.span?.end ?? 0)
    // A term's attributes are grammar for the selectors of its own language.
    children.push(isTerm ? { ...attribute, role: 'fixed' } : attribute)
  }

  const note = noteOf([message.comment?.content])
  const end = children.at(-1)?.end ?? innerStart

  return {
    key: (isTerm ? '-' : '') + message.id.name,
    role: 'group',
    node: undefined,
    lead: message.span?.start,
    start: nameStart - (isTerm ? 1 : 0),
    end,
    inner: { start: innerStart, end },
    children: children.map((child) => Object.assign(child, { note })),
    glue: '',
    local: isTerm,
    bearsOnOthers: referencesIn(file.slice(innerStart, end)).length > 0,
  }
}

function parse(text: string, { path }: FileInfo): Outline<FluentNode> {
  const entries = parseResource(text).body.flatMap((entry) => {
    if (entry instanceof Junk) {
      const [fault] = entry.annotations
      const offset = Math.min(fault?.span?.start ?? 0, (entry.span?.start ?? 0) + entry.content.trimEnd().length)
      throw malformed(`The file is not valid Fluent: ${fault?.message.replace(/\.$/, '')}.`, text, offset)
    }
    return entry instanceof Message || entry instanceof Term ? [messageEntry(text, path, entry)] : []
  })
  return flatOutline(text, undefined, entries)
}

function edits({ entry, model, file, forms, locale }: Rewrite<FluentNode>): Edit[] {
  if (!entry.node || !entry.value || !model.node) return []

  const old = file.slice(entry.value.start, entry.value.end)
  const blockIndent = /^\s*\n( +)/.exec(old)?.[1]
  const tree = expand(model.node, locale)

  return [
    replaceValue(entry, spellPattern(tree, [...forms], blockIndent ?? entry.node.indent, blockIndent !== undefined)),
  ]
}

/** A pattern without selectors is the same one sentence in every locale. */
const plainSentences = new WeakMap<PlacedPattern, VariantSentence[]>()

function sentencesFor({ node }: FluentEntry, locale: string): VariantSentence[] {
  const known = node && plainSentences.get(node)
  if (!node || known) return known ?? []

  const tree = expand(node, locale)
  const sentences = sentencesOf(tree).map(({ choices, form }) => ({ choices, form: withMasks(form) }))
  if ('form' in tree) plainSentences.set(node, sentences)
  return sentences
}

export const fluent: Format<Outline<FluentNode>> = {
  ...keyedFormat<FluentNode>({
    parse,
    edits,
    adapt: withReferences,
    rigidIndent: true,
    formsOf: (model, locale) => sentencesFor(model, locale).map(({ form }) => form),
    textsOf: ({ node }, model, locale) =>
      sentencesFor(model, locale).map(({ choices }) => (node ? flatten(node.pattern, node.file, choices) : '')),
  }),

  checkTranslation: checkPlaceables,
}
