// What a model's translation must satisfy before it is saved.

import { type Placeholder, placeholdersIn } from '../../contracts/index.js'
import { countDenseLetters } from '../../contracts/writing-systems.js'
import { groupBy } from '../../core/collections.js'
import type { Brief } from '../../core/config/brief.js'
import type { Sentence, SentencePart } from '../messages/sentence.js'
import { findLookalikes, isOnlyWords } from '../messages/unit-syntax.js'
import { findTags, findUrls, isWellNested } from './markup.js'

export interface Rejection {
  code:
    | 'empty'
    | 'refusal'
    | 'length'
    | 'characters'
    | 'variables'
    | 'markup'
    | 'glossary'
    | 'format'
    | 'reply'
    | 'doubt'
  /** For the model's next try, and for the user if that fails too. */
  reason: string
  /** What the model gave, with its placeholders spelled out. */
  text?: string
}

const REFUSAL =
  /^(I['’]m sorry|I am sorry|Sorry|I apologi[sz]e|As an AI)\b.{0,80}\b(can['’]?t|cannot|unable|not able|language model)\b|^I (can['’]?t|cannot) (help|assist|translate|comply)/i
const APOLOGY = /sorry|apolog|can['’]?t|cannot|unable/i
const CONTROL_OR_HALF_CHARACTER = /[^\P{Cc}\t\n\r]|\p{Cs}|\uFFFD/gu
/** What is left where a variable was dropped rather than put into words. */
const HOLE = /^\s|\s$|\s\s|\s[.,)\]]|[([]\s|\(\)/

/** `reply` is as the model wrote it, still masked, and `parts` is what has been read from it. */
export function checkModelText(
  reply: string,
  parts: readonly SentencePart[],
  sentence: Sentence,
  { locale, anyLength }: Pick<Brief, 'locale' | 'anyLength'>,
): Rejection | undefined {
  const text = reply.trim()
  const source = sentence.text

  if (text === '') return { code: 'empty', reason: 'the translation is empty' }
  if (REFUSAL.test(text) && !locale.startsWith('en') && !APOLOGY.test(source)) {
    return { code: 'refusal', reason: 'the reply is a refusal, not a translation' }
  }

  const checks = [
    ['characters', () => checkCharacters(text, source)],
    ['length', () => (anyLength ? undefined : checkLength(text, sentence))],
    ['variables', () => checkVariables(reply, parts, sentence)],
    ['markup', () => checkMarkup(text, source)],
  ] as const

  for (const [code, check] of checks) {
    const reason = check()
    if (reason) return { code, reason }
  }
  return undefined
}

export function checkCharacters(text: string, source: string): string | undefined {
  const isAdded = text.match(CONTROL_OR_HALF_CHARACTER)?.some((character) => !source.includes(character))
  return isAdded ? 'the translation holds a control character or a broken one' : undefined
}

function checkLength(text: string, { text: source, plural }: Sentence): string | undefined {
  const weight = (of: string): number => of.length + 2 * countDenseLetters(of)
  const breaks = (of: string): number => of.split('\n').length - 1

  if (text.length > 3 * weight(source) + 40) return 'the translation is far longer than its source'
  if (source.length > 120 && weight(text) < source.length / 6) return 'the translation is far shorter than its source'
  if (breaks(text) > 2 * breaks(source)) return 'the translation has more lines than its source'
  return plural !== undefined && !source.includes('|') && holdsSeveralForms(text)
    ? 'give one plural form for each item'
    : undefined
}

/** Forms of one sentence are much alike, which the two sides of any other pipe are not. */
function holdsSeveralForms(text: string): boolean {
  const [first = '', second] = text.split(/\|+/).map((form) => form.trim())
  if (second === undefined) return false

  const stems = (form: string): string[] => form.toLowerCase().match(/(?<!\p{L})\p{L}{3}/gu) ?? []
  const shared = stems(second).filter((stem) => stems(first).includes(stem))
  return shared.length * 2 > Math.max(stems(first).length, stems(second).length)
}

function checkVariables(reply: string, parts: readonly SentencePart[], sentence: Sentence): string | undefined {
  const { shown, spare, singleNumber } = sentence
  if (shown.length === 0 && isOnlyWords(reply)) return undefined

  // Tags are counted with the rest of the markup.
  const isCounted = ({ optional, masked, side }: Placeholder): boolean => !optional && !masked && !side
  const identityOf = ({ kind, id }: Placeholder): string => `${kind} ${id}`

  const wanted = shown.map(({ placeholder }) => placeholder).filter(isCounted)
  const found = placeholdersIn(parts).filter((own) => isCounted(own) && !spare.includes(own))
  const { missing, added } = differences(wanted, found, identityOf)

  const [lacking] = missing
  const isSpelledOut = singleNumber && missing.length === 1 && lacking && spellsOut(reply, sentence, lacking)
  if (lacking && !isSpelledOut) return `the translation lacks ${lacking.spelling}`

  if (added[0]) return `the translation adds ${added[0].spelling}`

  const lookalike = addedLookalike(parts, sentence)
  return lookalike && describeLookalike(lookalike, parts, sentence)
}

/** A digit stands for each placeholder, so that a % beside one reads as a per cent sign. */
function withStandIn(part: SentencePart): string {
  return typeof part === 'string' ? part.replace(/%$/, '') : '0'
}

/** Braces around a placeholder look like a variable too. They are named as the model wrote them, with no stand-in. */
function describeLookalike({ spelling }: Placeholder, parts: readonly SentencePart[], { shown }: Sentence): string {
  const start = parts.map(withStandIn).join('').indexOf(spelling)
  const pieces = parts
    .flatMap((part): SentencePart[] => (typeof part === 'string' ? withStandIn(part).split('') : [part]))
    .slice(start, start + spelling.length)
  const asShown = (part: SentencePart): string =>
    typeof part === 'string' ? part : (shown.find(({ placeholder }) => placeholder === part)?.text ?? part.spelling)

  const inner = pieces.find((part) => typeof part !== 'string')
  if (!inner) return `the translation adds ${spelling}`
  return `the translation has ${pieces.map(asShown).join('')} in place of ${asShown(inner)}`
}

/** A variable that the model made up would be escaped like any other text, and shown raw. */
function addedLookalike(parts: readonly SentencePart[], sentence: Sentence): Placeholder | undefined {
  if (sentence.shown.some(({ placeholder }) => placeholder.optional)) return undefined

  const lookalikesIn = (own: readonly SentencePart[]): Placeholder[] =>
    placeholdersIn(findLookalikes(sentence.syntax, own.map(withStandIn).join('')))
  const found = lookalikesIn(parts)

  return found.length > 0 ? differences(lookalikesIn(sentence.parts), found, ({ id }) => id).added[0] : undefined
}

/** Whether the number has been put into words, rather than dropped. */
function spellsOut(reply: string, { text, shown }: Sentence, variable: Placeholder): boolean {
  const { start = 0, end = 0 } = shown.findLast(({ placeholder }) => placeholder.id === variable.id) ?? {}
  const isWord = /^\s?$/.test(text.charAt(start - 1)) && /^\s$/.test(text.charAt(end))

  return Boolean(variable.counts) && !variable.required && isWord && !HOLE.test(reply)
}

export function checkMarkup(text: string, source: string): string | undefined {
  const wanted = findTags(source)
  const found = findTags(text)
  const mismatch = compare(wanted, found) ?? compare(findUrls(source), findUrls(text))

  return mismatch ?? (isWellNested(wanted) && !isWellNested(found) ? 'the tags must nest as in the source' : undefined)
}

function compare(wanted: readonly { text: string }[], found: readonly { text: string }[]): string | undefined {
  const { missing, added } = differences(wanted, found, ({ text }) => text)
  return missing[0] ? `the translation lacks ${missing[0].text}` : added[0] && `the translation adds ${added[0].text}`
}

/** What `found` has too seldom, and what it has too often. */
function differences<Item>(
  wanted: readonly Item[],
  found: readonly Item[],
  identityOf: (item: Item) => string,
): { missing: Item[]; added: Item[] } {
  if (wanted.length + found.length === 0) return { missing: [], added: [] }

  const unmatched = groupBy(wanted, identityOf)
  const added = found.filter((item) => unmatched.get(identityOf(item))?.pop() === undefined)

  return { missing: [...unmatched.values()].flat(), added }
}
