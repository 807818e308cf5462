// A message with selectors is translated as whole sentences, one for each choice of variants, and is written with its
// selectors outermost. A target is read with the same choices, so it may have any selectors it likes.
import {
  type Expression,
  FunctionReference,
  Identifier,
  type Pattern,
  Placeable,
  SelectExpression,
  StringLiteral,
  serializeExpression,
  TextElement,
  VariableReference,
  type Variant,
} from '@fluent/syntax'
import { type Form, FormatError, LIMITS } from '../../../runtime/contracts/index.js'
import { CATEGORIES, choosePlurals } from '../keyed/plurals.js'
import { lineFinder } from '../lines.js'

/** The variant to take at each selector, by the selector's text. */
type Choices = ReadonlyMap<string, string>

export interface PlacedPattern {
  pattern: Pattern
  /** The text that it was parsed from. */
  file: string
  path: string
}

export interface VariantSentence {
  form: Form
  choices: Choices
}

export interface Fork {
  selector: string
  branches: { key: string; isDefault: boolean; next: Fork | VariantSentence }[]
}

interface Way {
  key: string
  isDefault: boolean
  /** The source's variants to translate, and to accept the variables of. */
  wording: string
  alternative?: string
  hint?: Pick<Form, 'plural' | 'singleNumber'>
}

interface Trail {
  choices: Choices
  wordings: Choices
  alternatives: Choices
  hint?: Way['hint']
}

const MAX_SENTENCES = 256
const NONE: Choices = new Map()

const keyOf = ({ key }: Variant): string => (key instanceof Identifier ? key.name : key.value)
const isNumber = (key: string): boolean => /^-?\d/.test(key)

export function unwrap(expression: Expression): Expression {
  return expression instanceof Placeable ? unwrap(expression.expression) : expression
}

function variantOf(select: SelectExpression, choices: Choices): Variant | undefined {
  const wanted = choices.get(serializeExpression(select.selector))
  return (
    select.variants.find((variant) => keyOf(variant) === wanted) ?? select.variants.find((variant) => variant.default)
  )
}

/** A pattern's text for one choice of variants. `file` is the text that it was parsed from. */
export function flatten(pattern: Pattern, file: string, choices: Choices): string {
  const pieces = pattern.elements.map((element) => {
    if (element instanceof TextElement) return element.value

    const expression = unwrap(element)
    if (expression instanceof SelectExpression) {
      const variant = variantOf(expression, choices)
      return variant ? flatten(variant.value, file, choices) : ''
    }

    const literal = expression instanceof StringLiteral ? expression.parse().value : ''
    if (literal && !/[{}]/.test(literal)) return literal

    const spelled = file.slice(element.span?.start, element.span?.end)
    return spelled.includes('\n') ? `{ ${serializeExpression(expression)} }` : spelled
  })
  return pieces.join('')
}

/** The selects that are reached under the choices so far, and that have no choice yet. */
function openSelects(pattern: Pattern, choices: Choices): SelectExpression[] {
  return pattern.elements.flatMap((element) => {
    const select = element instanceof Placeable && unwrap(element)
    if (!(select instanceof SelectExpression)) return []
    if (!choices.has(serializeExpression(select.selector))) return [select]

    const variant = variantOf(select, choices)
    return variant ? openSelects(variant.value, choices) : []
  })
}

/** The variants that a locale needs of one or more selects that have the same selector. */
function waysThrough(selects: SelectExpression[], file: string, locale: string): Way[] {
  const variants = selects.flatMap((select) => select.variants)
  const texts = new Map(variants.map((variant) => [keyOf(variant), flatten(variant.value, file, NONE)]))
  const keys = [...texts.keys()]
  const fallback = variants.filter((variant) => variant.default).map(keyOf)[0] ?? 'other'

  const selector = selects[0]?.selector
  const isCall = selector instanceof FunctionReference && selector.id.name === 'NUMBER'
  const isPlural =
    (isCall || selector instanceof VariableReference) &&
    !isNumber(fallback) &&
    keys.every((key) => isNumber(key) || CATEGORIES.includes(key))
  if (!isPlural) return keys.map((key) => ({ key, wording: key, isDefault: key === fallback }))

  const type = isCall && serializeExpression(selector).includes('"ordinal"') ? 'ordinal' : 'cardinal'
  if (!texts.has('other')) texts.set('other', texts.get(fallback) ?? '')

  const numbers = keys.filter(isNumber).map((key) => ({
    key,
    wording: key,
    isDefault: false,
    alternative: 'other',
    hint: { plural: key, singleNumber: true },
  }))
  const categories = choosePlurals(texts, locale, { type })
    .filter(({ category, singleNumber, plural = '' }) => category === 'other' || !(singleNumber && texts.has(plural)))
    .map(({ category, wording, alternative, ...hint }) => ({
      key: category,
      wording,
      alternative,
      hint,
      isDefault: category === 'other',
    }))

  return [...numbers, ...categories]
}

/** The selectors and sentences that a locale needs of a source's pattern. */
export function expand({ pattern, file, path }: PlacedPattern, locale: string): Fork | VariantSentence {
  const tooComplex = (message: string): FormatError =>
    new FormatError(message, {
      file: path,
      line: lineFinder(file)(pattern.span?.start ?? 0),
      hint: 'Split the message.',
    })
  let sentences = 0

  function follow({ choices, wordings, alternatives, hint }: Trail): Fork | VariantSentence {
    const open = openSelects(pattern, wordings)
    const [first] = open

    if (choices.size > LIMITS.nesting) throw tooComplex(`This message has more than ${LIMITS.nesting} selectors.`)

    if (!first) {
      if (++sentences > MAX_SENTENCES)
        throw tooComplex(`The selectors of this message give more than ${MAX_SENTENCES} sentences.`)

      const text = flatten(pattern, file, wordings)
      const alternative = choices.size > 0 ? flatten(pattern, file, alternatives) : text
      return { choices, form: { text, ...hint, alternative: alternative === text ? undefined : alternative } }
    }

    const selector = serializeExpression(first.selector)
    const alike = open.filter((select) => serializeExpression(select.selector) === selector)
    const branches = waysThrough(alike, file, locale).map((way) => ({
      key: way.key,
      isDefault: way.isDefault,
      next: follow({
        choices: new Map(choices).set(selector, way.key),
        wordings: new Map(wordings).set(selector, way.wording),
        alternatives: new Map(alternatives).set(selector, way.alternative ?? way.wording),
        hint: way.hint ? joinHints(hint, way.hint, selector) : hint,
      }),
    }))
    return { selector, branches }
  }

  return follow({ choices: NONE, wordings: NONE, alternatives: NONE })
}

function joinHints(outer: Way['hint'], inner: NonNullable<Way['hint']>, selector: string): Way['hint'] {
  if (!outer) return inner
  return {
    plural: `${outer.plural}; ${selector}: ${inner.plural}`,
    singleNumber: outer.singleNumber || inner.singleNumber,
  }
}

export function sentencesOf(tree: Fork | VariantSentence): VariantSentence[] {
  return 'form' in tree ? [tree] : tree.branches.flatMap(({ next }) => sentencesOf(next))
}
