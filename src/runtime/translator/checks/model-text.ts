// What a model's translation must satisfy before it is saved.

import { type Placeholder, placeholdersIn } from '../../contracts/index.js'
import { countDenseLetters } from '../../contracts/writing-systems.js'
import { groupBy } from '../../core/collections.js'
import type { Brief } from '../../core/config/brief.js'
import type { Sentence, SentencePart } from '../messages/sentence.js'
import { findLookalikes, isOnlyWords } from '../messages/unit-syntax.js'
import type { DoubtKind } from './doubt.js'
import { findLinkAttributes, findTags, findUrls, isWellNested, withoutLinkAttributes } from './markup.js'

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
  /** Set where nothing would break and a real translation may do the same, so that the text can be kept flagged. */
  doubt?: DoubtKind
  /** What the model gave, with its placeholders spelled out. */
  text?: string
}

const REFUSAL =
  /^(I['’]m sorry|I am sorry|Sorry|I apologi[sz]e|As an AI)\b.{0,80}\b(can['’]?t|cannot|unable|not able|language model)\b|^I (can['’]?t|cannot) (help|assist|translate|comply)/i
const APOLOGY = /sorry|apolog|can['’]?t|cannot|unable/i
const CONTROL_OR_HALF_CHARACTER = /[^\P{Cc}\t\n\r]|\p{Cs}|\uFFFD/gu
/** What is left where a variable was dropped rather than put into words. */
const HOLE = /^\s|\s$|\s\s|\s[.,)\]]|[([]\s|\(\)/
/** A variable that its library finds by name or number, and so may stand any number of times. */
const NAMED_VARIABLE = /[{(]\s*\$?\w|^%\d+(\$|$)/
const SCRIPT_LINK = /\b(?:javascript|data|vbscript):\S/i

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

  const broken = checkCharacters(text, source)
  if (broken) return { code: 'characters', reason: broken }

  const findings = [
    anyLength ? undefined : checkLength(text, sentence),
    checkVariables(reply, parts, sentence),
    checkMarkup(text, source),
  ]
  return findings.find((finding) => finding && !finding.doubt) ?? findings.find(Boolean)
}

export function checkCharacters(text: string, source: string): string | undefined {
  const isAdded = text.match(CONTROL_OR_HALF_CHARACTER)?.some((character) => !source.includes(character))
  return isAdded ? 'the translation holds a control character or a broken one' : undefined
}

function checkLength(text: string, { text: source, plural }: Sentence): Rejection | undefined {
  const weight = (of: string): number => of.length + 2 * countDenseLetters(of)
  const breaks = (of: string): number => of.split('\n').length - 1
  const found = (reason: string, doubt?: DoubtKind): Rejection => ({ code: 'length', reason, doubt })

  if (plural !== undefined && !source.includes('|') && holdsSeveralForms(text))
    return found('give one plural form for each item')

  const longest = 3 * weight(source) + 40
  // Twice that is a model that has run away.
  if (text.length > longest)
    return found('the translation is far longer than its source', text.length > 2 * longest ? undefined : 'commentary')
  if (source.length > 120 && weight(text) < source.length / 6)
    return found('the translation is far shorter than its source', 'incomplete')

  return breaks(text) > 2 * breaks(source)
    ? found('the translation has more lines than its source', 'added-lines')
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

function checkVariables(reply: string, parts: readonly SentencePart[], sentence: Sentence): Rejection | undefined {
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
  const lacks = lacking && !isSpelledOut && `the translation lacks ${lacking.spelling}`
  const reason = lacks || (added[0] && `the translation adds ${added[0].spelling}`)
  const lookalike = addedLookalike(parts, sentence)
  if (!reason) return lookalike && { code: 'variables', reason: describeLookalike(lookalike, parts, sentence) }

  const isInBoth = (own: Placeholder): boolean =>
    NAMED_VARIABLE.test(own.spelling) &&
    [wanted, found].every((all) => all.some((other) => identityOf(other) === identityOf(own)))
  const isRecounted = !lookalike && [...missing, ...added].every(isInBoth)

  return { code: 'variables', reason, doubt: isRecounted ? 'repeated-variable' : undefined }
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

export function checkMarkup(text: string, source: string): Rejection | undefined {
  return checkTags(text, source) ?? checkLinks(text, source)
}

function checkTags(text: string, source: string): Rejection | undefined {
  const [wanted = [], found = []] = [source, text].map((own) => findTags(withoutLinkAttributes(own)))
  const isCrossed = isWellNested(wanted) && !isWellNested(found)
  const reason = compare(wanted, found) ?? (isCrossed ? 'the tags must nest as in the source' : undefined)

  return reason ? { code: 'markup', reason } : undefined
}

/** People link to a page in their own language. A link that takes the place of none is the model's invention. */
function checkLinks(text: string, source: string): Rejection | undefined {
  const [wanted = [], found = []] = [source, text].map((own) => [...findUrls(own), ...findLinkAttributes(own)])
  const reason = compare(wanted, found)
  if (!reason) return undefined

  const unknown = found.filter((link) => !source.includes(link.text.replace(/^\w+:\/\//, '')))
  const lost = wanted.filter((link) => !text.includes(link.text))
  const isInvented = unknown.length > lost.length || SCRIPT_LINK.test(text)
  return { code: 'markup', reason, doubt: isInvented ? undefined : 'changed-address' }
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
