// The plurals of Symfony and Laravel: forms between pipes, picked by an interval or else by their place.
import { type Branch, languageOf } from '../../../runtime/contracts/index.js'
import { branchesByRule, numbersOf, type PluralRule, RULES, ruleIn, WHOLE_NUMBERS } from './plurals.js'

const RULES_BY_LANGUAGE = {
  'af bg bn ca da de el en eo es et eu fa fi fo fur fy gl gu ha he hu is it ku lb ml mn mr nah nb ne nl nn no oc om or pa pap ps pt so sq sv sw ta te tk ur zu':
    RULES.english,
  'am bh fil fr gun hi hy ln mg nso ti wa': RULES.french,
  'be bs hr ru sh sr uk': RULES.russian,
  'cs sk': RULES.czech,
  ar: RULES.arabic,
  cy: RULES.welsh,
  ga: RULES.irish,
  lt: RULES.lithuanian,
  lv: RULES.latvian,
  mk: RULES.macedonian,
  mt: RULES.maltese,
  pl: RULES.polish,
  ro: RULES.romanian,
  sl: RULES.slovenian,
}

export function pipeRuleOf(locale: string): PluralRule {
  return ruleIn(RULES_BY_LANGUAGE, languageOf(locale)) ?? RULES.none
}

/** Only the call says whether a pipe parts forms. One with a space on each side, and no count, is likelier a title's. */
export function looksPlural(source: string, count: string): boolean {
  return source.includes('|') && (source.includes(count) || /\S\||\|\S|^[{[\]]\s*[-\d*]/.test(source))
}

/** For a library with no escape for a pipe in a plural: one that looks the same takes its place. */
export function withHarmlessPipes(text: string): string {
  return text.replaceAll('|', '\u2223')
}

/** Whether a key such as `{0}`, `{1,2}`, `[2,*]` or `]1,Inf[` takes a number. */
export function covers(key: string, n: number): boolean {
  const bounds = key.slice(1, -1).split(',')
  const [from = Number.NaN, to = Number.NaN] = bounds.map(Number)
  if (key === '' || bounds.length === 1 || (key.startsWith('{') && !key.includes('*')))
    return key !== '' && bounds.map(Number).includes(n)

  // An end that is no number is open.
  return !(key.startsWith(']') ? n <= from : n < from) && !(key.endsWith('[') ? n >= to : n > to)
}

/** The source's intervals, and forms by place for the rest: an open interval often spans several of a locale's forms. */
export function branchesWithIntervals(source: readonly Branch[], rule: PluralRule): Branch[] {
  const taking = (branch: Branch): number[] =>
    WHOLE_NUMBERS.filter((n) => source.find(({ key }) => covers(key, n)) === branch)
  const isOpen = (branch: Branch): boolean =>
    covers(branch.key, Number.MAX_SAFE_INTEGER) && new Set(taking(branch).filter(Boolean).map(rule)).size > 1

  const open = source.filter((branch) => branch.key === '' || isOpen(branch))
  const kept = source.filter((branch) => !open.includes(branch))
  const left = WHOLE_NUMBERS.filter((n) => !kept.some(({ key }) => covers(key, n)))

  return [
    ...branchesByRule(open, rule, left),
    ...kept.map((branch) => ({ ...branch, ...numbersOf(taking(branch)), alternative: source.at(-1)?.parts })),
  ]
}
