// The plurals of Symfony and Laravel: forms between pipes, picked by an interval or else by their place.
import { type Branch, languageOf, placeholdersIn } from '../../../runtime/contracts/index.js'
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

/** Each interval is a sentence to translate. Russian needs 19 for the numbers up to 99. */
const MOST_INTERVALS = 24
/** A closed interval's forms are worked out for this many of its numbers. */
const MOST_NUMBERS = 1000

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
  const taking = (branch: Branch, numbers = WHOLE_NUMBERS): number[] =>
    numbers.filter((n) => source.find(({ key }) => covers(key, n)) === branch)
  const isOpen = (branch: Branch): boolean =>
    covers(branch.key, Number.MAX_SAFE_INTEGER) && new Set(taking(branch).filter(Boolean).map(rule)).size > 1

  const open = source.filter((branch) => branch.key === '' || isOpen(branch))
  const kept: Branch[] = []

  for (const branch of source.filter((own) => !open.includes(own))) {
    const whole = { ...branch, ...numbersOf(taking(branch)), alternative: source.at(-1)?.parts }
    const intervals = showsCount(branch) ? splitByForm(whole, taking(branch, numbersWithin(branch.key)), rule) : [whole]

    if (intervals.length <= MOST_INTERVALS) kept.push(...intervals)
    // Only one wording can go by place.
    else if (open.length === 0) open.push(branch)
    else kept.push(whole)
  }

  const left = WHOLE_NUMBERS.filter((n) => !kept.some(({ key }) => covers(key, n)))
  return [...branchesByRule(open, rule, left), ...kept]
}

function showsCount({ parts }: Branch): boolean {
  return placeholdersIn(parts).some(({ counts }) => counts)
}

/** The whole numbers between a key's bounds, or none if it has no upper one. */
function numbersWithin(key: string): number[] {
  const bounds = key.slice(1, -1).split(',').map(Number)
  const from = Math.max(0, Math.ceil(bounds[0] || 0))
  const count = Math.floor(bounds.at(-1) ?? Number.NaN) - from + 1

  return Array.from({ length: Math.min(count, MOST_NUMBERS) }, (_, index) => from + index)
}

/**
 * The first interval that fits is shown. So the commonest form keeps the source's, which also takes fractions, and
 * each run of numbers with another form goes before it: `{1}`, `[2,4]`, `[1,19]`.
 */
function splitByForm(branch: Branch, numbers: readonly number[], rule: PluralRule): Branch[] {
  const byForm = [...new Set(numbers.map(rule))].map((form) => numbers.filter((n) => rule(n) === form))
  const commonest = byForm.toSorted((a, b) => a.length - b.length).at(-1)
  if (!commonest || byForm.length === 1) return [branch]

  const others = byForm.filter((own) => own !== commonest).flatMap(runsIn)
  const intervalFor = (run: readonly number[]): Branch => {
    const key = run.length === 1 ? `{${run[0]}}` : `[${run[0]},${run.at(-1)}]`
    return { ...branch, key, ...numbersOf(run) }
  }
  return [...others.map(intervalFor), { ...branch, ...numbersOf(commonest) }]
}

/** Rising numbers, cut wherever one is skipped. */
function runsIn(numbers: readonly number[]): number[][] {
  const runs: number[][] = []

  for (const n of numbers) {
    const last = runs.at(-1)
    if (last?.at(-1) === n - 1) last.push(n)
    else runs.push([n])
  }
  return runs
}
