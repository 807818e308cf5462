import {
  type Entry,
  FluentParser,
  Message,
  Placeable,
  SelectExpression,
  StringLiteral,
  serializeExpression,
} from '@fluent/syntax'
import type { Form } from '../../../runtime/contracts/index.js'
import { masksOf, unicodeEscape } from '../patterns.js'
import { type Fork, unwrap, type VariantSentence } from './variants.js'

export const STEP = '    '

/** The parser takes quadratic time to trim such a run. */
export const LONG_SPACE = /(?<![ \r\n])[ \r\n]{1001}/

/** What a pattern would trim, or take for the start of a variant or an attribute. */
const NOT_TEXT = /^[ \n]+|(?<![ \n])[ \n]+$|(?<=\n)(?: +|[[*.])|\r/g

/** A term, a message or a call. A plain variable reads better unmasked, and the runtime knows it. */
const REFERENCE = /\{\s*-?[A-Za-z](?:"(?:[^"\\\n]|\\.)*"|[^{}"])*\}/g

export function withMasks(form: Form): Form {
  const masks = masksOf(form.text, REFERENCE)
  return masks ? { ...form, masks } : form
}

function literal(text: string): string {
  return `{"${text.replace(/[\n\r]/g, unicodeEscape)}"}`
}

/** A text's lines, of which all but the first get `indent`. */
function spellText(text: string, indent: string, startsLine: boolean): string {
  const escaped = text.replace(NOT_TEXT, literal)
  return (startsLine ? escaped.replace(/^[[*.]/, literal) : escaped).replace(/\n(?!\n)/g, `\n${indent}`)
}

/** Takes the texts for the tree's sentences off the front of `texts`. */
function spellTree(tree: Fork | VariantSentence, texts: string[], indent: string, startsLine: boolean): string {
  if ('form' in tree) return spellText(texts.shift() ?? '', indent, startsLine)

  const variants = tree.branches.map(({ key, isDefault, next }) => {
    const marker = isDefault ? `${STEP.slice(1)}*` : STEP
    return `\n${indent}${marker}[${key}]${spellPattern(next, texts, indent + STEP + STEP, false)}`
  })
  return `{ ${tree.selector} ->${variants.join('')}\n${indent}}`
}

/** What follows an `=` or a variant's key. It starts on a line of its own if `asBlock`, or if it has several. */
export function spellPattern(tree: Fork | VariantSentence, texts: string[], indent: string, asBlock: boolean): string {
  const startsLine = asBlock || !('form' in tree) || /[^\n]\n+[^\n]/.test(texts[0] ?? '')
  return (startsLine ? `\n${indent}` : ' ') + spellTree(tree, texts, indent, startsLine)
}

/** None if the parser runs out of stack. */
function entriesIn(resource: string): Entry[] {
  try {
    return new FluentParser({ withSpans: false }).parse(resource).body
  } catch (error) {
    if (error instanceof RangeError) return []
    throw error
  }
}

/** The placeables of a sentence, but for literal braces. Undefined if it is not one. */
function placeablesIn(text: string): Set<string> | undefined {
  const body = entriesIn(`message = ${spellText(text, STEP, false)}`)
  const [message] = body
  if (body.length !== 1 || !(message instanceof Message) || !message.value) return undefined

  const expressions = message.value.elements.filter((element) => element instanceof Placeable).map(unwrap)
  if (expressions.some((expression) => expression instanceof SelectExpression)) return undefined

  return new Set(expressions.filter((expression) => !(expression instanceof StringLiteral)).map(serializeExpression))
}

export function checkPlaceables(text: string, form: Form): string | undefined {
  if (LONG_SPACE.test(spellText(text, STEP, false))) return 'it has too much white space in a row'
  if (!/[{}]/.test(text + form.text)) return undefined

  const found = placeablesIn(text)
  if (!found) return 'it is not valid Fluent: copy each { … } as it is, and add no other braces'

  const own = placeablesIn(form.text) ?? new Set()
  const others = placeablesIn(form.alternative ?? form.text) ?? own
  const added = [...found].find((placeable) => !own.has(placeable) && !others.has(placeable))
  if (added) return `it adds { ${added} }, which the source does not have`

  const isOptional = (placeable: string): boolean =>
    !others.has(placeable) || (!!form.singleNumber && placeable.includes('$'))
  const lost = [...own].find((placeable) => !found.has(placeable) && !isOptional(placeable))
  return lost && `it must keep { ${lost} }`
}
