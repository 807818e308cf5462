// What a model's translation must satisfy before it is saved.
import type { VariableSyntax } from '../../contracts/index.js'
import type { PreparedForm } from '../segment.js'
import { parseBranching, parseIcu, structureOf } from './icu.js'
import { type Found, findTags, findUrls, isWellNested } from './markup.js'
import { findStraySyntax, findVariables, isCount, type Variable } from './variables.js'

export interface Rejection {
  code: 'empty' | 'refusal' | 'length' | 'characters' | 'variables' | 'markup' | 'glossary' | 'format' | 'reply'
  /** For the model's next try, and for the user if that fails too. */
  reason: string
}

const REFUSAL =
  /^(I['’]m sorry|I am sorry|Sorry|I apologi[sz]e|As an AI)\b.{0,80}\b(can['’]?t|cannot|unable|not able|language model)\b|^I (can['’]?t|cannot) (help|assist|translate|comply)/i
const APOLOGY = /sorry|apolog|can['’]?t|cannot|unable/i
const CONTROL_OR_HALF_CHARACTER = /[^\P{Cc}\t\n\r]|\p{Cs}|\uFFFD/gu
const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu
/** What is left where a variable was dropped rather than put into words. */
const HOLE = /^\s|\s$|\s\s|\s[.,)\]]|[([]\s|\(\)/

/** `reply` is as the model wrote it, still masked. */
export function checkModelText(reply: string, segment: PreparedForm, locale: string): Rejection | undefined {
  const text = reply.trim()
  const source = segment.text

  if (text === '') return { code: 'empty', reason: 'the translation is empty' }
  if (REFUSAL.test(text) && !locale.startsWith('en') && !APOLOGY.test(source)) {
    return { code: 'refusal', reason: 'the reply is a refusal, not a translation' }
  }
  if (text.match(CONTROL_OR_HALF_CHARACTER)?.some((character) => !source.includes(character))) {
    return { code: 'characters', reason: 'the translation holds a control character or a broken one' }
  }

  const checks = [
    ['length', () => checkLength(text, segment)],
    ['variables', () => checkVariables(reply, segment, locale)],
    ['markup', () => checkMarkup(text, source)],
  ] as const

  for (const [code, check] of checks) {
    const reason = check()
    if (reason) return { code, reason }
  }
  return undefined
}

function checkLength(text: string, { text: source, form }: PreparedForm): string | undefined {
  const weight = (of: string): number => of.length + 2 * (of.match(DENSE_SCRIPT)?.length ?? 0)
  const breaks = (of: string): number => of.split('\n').length - 1

  if (text.length > 3 * weight(source) + 40) return 'the translation is far longer than its source'
  if (source.length > 120 && weight(text) < source.length / 6) return 'the translation is far shorter than its source'
  if (breaks(text) > 2 * breaks(source)) return 'the translation has more lines than its source'
  if (form.plural !== undefined && text.includes('|') && !source.includes('|'))
    return 'give one plural form for each item'
  return undefined
}

function checkVariables(reply: string, segment: PreparedForm, locale: string): string | undefined {
  const { text: source, syntax, form } = segment
  const icu = parseBranching(source)
  if (icu) {
    const translated = parseIcu(reply.trim())
    if (!translated) return 'the translation is not a valid ICU message'
    if (structureOf(translated, locale) !== structureOf(icu, locale)) {
      return 'the ICU arguments, keywords and branches must stay as they are in the source'
    }
  }

  const rules: VariableSyntax = icu ? { ...syntax, braces: 'off' } : syntax
  const stray = findStraySyntax(reply, rules)
  if (stray && !findStraySyntax(source, rules))
    return `this format allows no lone ${stray}: double it, or do without it`

  const wanted = findVariables(source, rules)
  const found = findVariables(reply, rules)
  const mismatch = compareVariables(wanted, found)
  if (!mismatch) return undefined

  const fitsAlternative = form.alternative && !compareVariables(findVariables(form.alternative, rules), found)
  return fitsAlternative || (form.singleNumber && spellsNumberOut(reply, source, wanted, found)) ? undefined : mismatch
}

function compareVariables(wanted: readonly Variable[], found: readonly Variable[]): string | undefined {
  const order = (variables: readonly Variable[]): string =>
    variables.flatMap(({ ordered, text }) => (ordered ? [text] : [])).join(', ')

  return compare(wanted, found) ?? (order(wanted) === order(found) ? undefined : `keep the order ${order(wanted)}`)
}

function spellsNumberOut(
  reply: string,
  source: string,
  wanted: readonly Variable[],
  found: readonly Variable[],
): boolean {
  if (HOLE.test(reply)) return false

  const { missing } = differences(wanted, found)
  const isWord = ({ start, end }: Variable): boolean =>
    /^\s?$/.test(source.charAt(start - 1)) && /^\s$/.test(source.charAt(end))
  const left = wanted.findLast((variable) => variable.text === missing && isWord(variable))
  if (!left || !isCount(left)) return false

  const rest = wanted.filter((other) => other !== left)
  // Leaving out an unnumbered argument would shift those after it.
  const shifts = left.ordered && rest.some((other) => other.ordered && other.start > left.start)
  return !shifts && !compareVariables(rest, found)
}

function checkMarkup(text: string, source: string): string | undefined {
  const wanted = findTags(source)
  const found = findTags(text)
  const mismatch = compare(wanted, found) ?? compare(findUrls(source), findUrls(text))

  return mismatch ?? (isWellNested(wanted) && !isWellNested(found) ? 'the tags must nest as in the source' : undefined)
}

function compare(wanted: readonly Found[], found: readonly Found[]): string | undefined {
  const { missing, added } = differences(wanted, found)
  return missing ? `the translation lacks ${missing}` : added && `the translation adds ${added}`
}

/** The first text that `found` has too seldom, and the first that it has too often. */
function differences(wanted: readonly Found[], found: readonly Found[]): { missing?: string; added?: string } {
  const balance = new Map<string, number>()
  for (const { text } of wanted) balance.set(text, (balance.get(text) ?? 0) + 1)
  for (const { text } of found) balance.set(text, (balance.get(text) ?? 0) - 1)

  const entries = [...balance]
  return { missing: entries.find(([, count]) => count > 0)?.[0], added: entries.find(([, count]) => count < 0)?.[0] }
}
