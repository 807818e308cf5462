// Which of a source's branches is translated for each form that a target needs.
import { type Branch, describeSamples, placeholdersIn } from '../../../runtime/contracts/index.js'

/** The place of the form that a whole number takes. */
export type PluralRule = (n: number) => number

export const WHOLE_NUMBERS: readonly number[] = Array.from({ length: 201 }, (_, n) => n)

export function numbersOf(numbers: readonly number[]): Pick<Branch, 'plural' | 'singleNumber'> {
  if (numbers.length === 0) return {}

  // Where 0 only happens to share a form with large numbers, the language may inflect it otherwise.
  const typical = numbers.length > 2 && !numbers.includes(1) ? numbers.filter((n) => n !== 0) : numbers
  return { plural: describeSamples(typical), singleNumber: numbers.length === 1 }
}

/** The source's own wording for a form, unless that lacks the number: "a file" will not do for 21. */
export function withWording(form: Omit<Branch, 'parts'>, own: Branch | undefined, other: Branch): Branch {
  const variablesIn = ({ parts }: Branch): string[] =>
    placeholdersIn(parts).flatMap(({ kind, id }) => (kind === 'variable' ? [id] : []))
  const fits = own && (form.singleNumber || variablesIn(other).every((id) => variablesIn(own).includes(id)))

  return fits ? { ...form, parts: own.parts, alternative: other.parts } : { ...form, parts: other.parts }
}

/** One branch for each of a rule's forms. The first of `source` is for 1, and the last for any other number. */
export function branchesByRule(source: readonly Branch[], rule: PluralRule, numbers = WHOLE_NUMBERS): Branch[] {
  const other = source.findLast(({ parts }) => parts.length > 0) ?? source.at(-1)
  if (!other) return []

  return Array.from({ length: countForms(rule) }, (_, form) => {
    const all = WHOLE_NUMBERS.filter((n) => rule(n) === form)
    const left = all.filter((n) => numbers.includes(n))
    const isSingular = all.includes(1) && countForms(rule) > 1

    return withWording(
      { key: '', ...numbersOf(left.length > 0 ? left : all) },
      isSingular ? source[0] : undefined,
      other,
    )
  })
}

export function countForms(rule: PluralRule): number {
  return Math.max(...WHOLE_NUMBERS.map(rule)) + 1
}

/** Looks a locale up in a table whose keys are lists of locales. */
export function ruleIn(table: Readonly<Record<string, PluralRule>>, locale: string): PluralRule | undefined {
  return Object.entries(table).find(([locales]) => locales.split(' ').includes(locale))?.[1]
}

const between = (n: number, from: number, to: number): boolean => n >= from && n <= to
const endsInOne = (n: number): boolean => n % 10 === 1 && n % 100 !== 11
const endsInTwoTo = (last: number, n: number): boolean => between(n % 10, 2, last) && !between(n % 100, 10, 19)

/** The first of the conditions that holds, or the form after them. */
function firstOf(...conditions: boolean[]): number {
  return [...conditions, true].indexOf(true)
}

/** The ways in which the libraries that number their forms divide the whole numbers. */
export const RULES = {
  none: () => 0,
  english: (n) => firstOf(n === 1),
  french: (n) => firstOf(n < 2),
  icelandic: (n) => firstOf(endsInOne(n)),
  macedonian: (n) => firstOf(n % 10 === 1),
  russian: (n) => firstOf(endsInOne(n), endsInTwoTo(4, n)),
  polish: (n) => firstOf(n === 1, endsInTwoTo(4, n)),
  czech: (n) => firstOf(n === 1, between(n, 2, 4)),
  irish: (n) => firstOf(n === 1, n === 2),
  lithuanian: (n) => firstOf(endsInOne(n), endsInTwoTo(9, n)),
  latvian: (n) => firstOf(n === 0, endsInOne(n)),
  romanian: (n) => firstOf(n === 1, n === 0 || between(n % 100, 1, 19)),
  slovenian: (n) => firstOf(n % 100 === 1, n % 100 === 2, between(n % 100, 3, 4)),
  maltese: (n) => firstOf(n === 1, n === 0 || between(n % 100, 2, 10), between(n % 100, 11, 19)),
  welsh: (n) => firstOf(n === 1, n === 2, n === 8 || n === 11),
  arabic: (n) => firstOf(n === 0, n === 1, n === 2, between(n % 100, 3, 10), n % 100 >= 11),
} satisfies Record<string, PluralRule>
