// ICU messages, read by FormatJS's parser. The libraries differ in what they quote and in whether tags are syntax.
import { type Location, type MessageFormatElement, parse, TYPE } from '@formatjs/icu-messageformat-parser'
import {
  type Branch,
  type Choice,
  isChoice,
  joinText,
  languageTag,
  type MessagePart,
  type ParsedMessage,
  type Placeholder,
  pluralCategories,
} from '../../../runtime/contracts/index.js'
import { messageOf, syntaxError, variable, warning } from './parts.js'
import { numbersOf, WHOLE_NUMBERS, withWording } from './plurals.js'

const SPECIAL = "'#{}"
/** Noncharacters, one for each special character. */
const STAND_INS = '\uFDE0\uFDE1\uFDE2\uFDE3'
const PLURAL_KEY = /^(zero|one|two|few|many|other|=-?[\d.]+)$/
const KEYWORDS = { plural: 'plural', ordinal: 'selectordinal', select: 'select' }

/** Keeps the parser from taking these characters for syntax. */
export function hide(text: string): string {
  return text.replace(/['#{}]/g, (character) => STAND_INS.charAt(SPECIAL.indexOf(character)))
}

function reveal(text: string): string {
  return text.replace(/[\uFDE0-\uFDE3]/g, (standIn) => SPECIAL.charAt(STAND_INS.indexOf(standIn)))
}

export function parseIcu(text: string, { tags }: { tags: boolean }): ParsedMessage {
  if (!/['{<]/.test(text)) return messageOf([reveal(text)])

  const strangeKeys: string[] = []
  const spelling = (location: Location | undefined): string =>
    reveal(text.slice(location?.start.offset, location?.end.offset))

  function partsOf(elements: readonly MessageFormatElement[], pound?: Placeholder): MessagePart[] {
    return joinText(elements.flatMap((element) => partOf(element, pound)))
  }

  function partOf(element: MessageFormatElement, pound: Placeholder | undefined): MessagePart | MessagePart[] {
    if (element.type === TYPE.literal) return reveal(element.value)
    if (element.type === TYPE.pound) return pound ?? '#'

    const { value: name } = element
    if (element.type === TYPE.tag) {
      const tag = (side: 'open' | 'close', own: string): Placeholder => ({
        kind: 'markup',
        spelling: own,
        id: `<${name}>`,
        side,
      })
      return [tag('open', `<${name}>`), ...partsOf(element.children, pound), tag('close', `</${name}>`)]
    }
    if (element.type !== TYPE.plural && element.type !== TYPE.select) return variable(spelling(element.location), name)

    const branchesWith = (own?: Placeholder): Branch[] =>
      Object.entries(element.options).map(([key, { value }]) => ({ key, parts: partsOf(value, own) }))
    if (element.type === TYPE.select)
      return { kind: 'choice', type: 'select', variable: name, branches: branchesWith() }

    const { offset, pluralType, options } = element
    const number = variable('#', name, { counts: true, elsewhere: offset ? null : `{${name}, number}` })
    const type = pluralType === 'ordinal' ? 'ordinal' : 'plural'
    strangeKeys.push(...Object.keys(options).filter((key) => !PLURAL_KEY.test(key)))

    return { kind: 'choice', type, variable: name, offset, branches: branchesWith(number) }
  }

  try {
    const parts = partsOf(parse(text, { ignoreTag: !tags, captureLocation: true, shouldParseSkeletons: false }))
    return { parts, faults: strangeKeys.map((key) => warning('plural-forms', `"${key}" is no plural category`)) }
  } catch (error) {
    const why = (error as Error).message.toLowerCase().replaceAll('_', ' ')
    return messageOf([reveal(text), syntaxError(`it is not a valid ICU message (${why})`)])
  }
}

/** `escapeText` is told whether `#` is syntax where the text stands. */
export function printIcu(
  parts: readonly MessagePart[],
  escapeText: (text: string, inPlural: boolean) => string,
  inPlural = false,
): string {
  const printPart = (part: MessagePart): string => {
    if (typeof part === 'string') return escapeText(part, inPlural)
    if (!isChoice(part)) return part.spelling

    const offset = part.offset ? `offset:${part.offset} ` : ''
    const branches = part.branches.map(
      ({ key, parts: own }) => `${key} {${printIcu(own, escapeText, part.type !== 'select')}}`,
    )
    return `{${part.variable}, ${KEYWORDS[part.type]}, ${offset}${branches.join(' ')}}`
  }
  return parts.map(printPart).join('')
}

/** Quotes what `special` matches, and doubles each apostrophe that could start a quotation. */
export function quoteIcu(text: string, special: string): string {
  const doubled = (apostrophes: string): string => apostrophes.replaceAll("'", "''")
  const pattern = new RegExp(`((?:${special})(?:'|${special})*)|'{2,}|'(?=[<>#{}]|$)`, 'g')

  return text.replace(pattern, (found, quoted?: string) => (quoted ? `'${doubled(quoted)}'` : doubled(found)))
}

/** A plural's exact numbers, and then the locale's categories that those leave any number for. */
export function branchesByCategory({ type, offset, branches }: Choice, locale: string): Branch[] {
  const rulesType = type === 'ordinal' ? 'ordinal' : 'cardinal'
  const categories = type === 'select' ? undefined : pluralCategories(locale, rulesType)
  const other = branches.find(({ key }) => key === 'other')
  if (!categories || !other) return [...branches]

  const exact = branches.filter(({ key }) => key.startsWith('='))
  const taken = exact.map(({ key }) => Number(key.slice(1)) - (offset ?? 0))
  const rules = taken.length > 0 ? new Intl.PluralRules(languageTag(locale), { type: rulesType }) : undefined

  const byCategory = categories.flatMap(({ name, samples, singleNumber }) => {
    const own = branches.find(({ key }) => key === name)
    if (!rules || !taken.some((n) => rules.select(n) === name))
      return withWording({ key: name, plural: samples, singleNumber }, own, other)

    const left = WHOLE_NUMBERS.filter((n) => !taken.includes(n) && rules.select(n) === name)
    return left.length > 0 || name === 'other' ? withWording({ key: name, ...numbersOf(left) }, own, other) : []
  })

  const exactly = (branch: Branch): Branch =>
    withWording({ key: branch.key, plural: branch.key.slice(1), singleNumber: true }, branch, other)
  return [...exact.map(exactly), ...byCategory]
}
