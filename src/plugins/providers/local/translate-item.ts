// Translates one string with a model that takes only plain sentences. A sentence whose reply cannot be trusted is
// asked for in another way, and then in ever smaller pieces, at the last with no placeholder in any of them.
import { liftAccessKey } from './access-key.js'
import { commonName } from './common-names.js'
import type { Language } from './languages.js'
import { type Item, type Passage, toPassage } from './passage.js'
import { AS_NAMES, AS_REFERENCES, mask } from './placeholders.js'
import { divide, hasWords, peel, rewrap, splitSentences } from './sentences.js'

export interface PlainModel {
  knows(character: string): boolean
  translate(sentence: string, language: Language): Promise<string>
}

/** Characters. Beyond this the model starts to skip clauses. */
const LONGEST_SENTENCE = 300
const FINAL_PUNCTUATION = /[.!?:]$/

const ATTEMPTS = [
  { style: AS_NAMES, phrase: asSentence },
  { style: AS_REFERENCES, phrase: (text: string) => text },
  { style: AS_NAMES, phrase: (text: string) => text.charAt(0).toLowerCase() + text.slice(1) },
]

/** Gives an empty string when the model made nothing of any of its words. */
export async function translateItem(item: Item, language: Language, model: PlainModel): Promise<string> {
  const { plain, mark } = liftAccessKey(item)
  const name = plain.keep.length === 0 && commonName(plain.text, language.code)

  return mark(name || (await translateProse(plain, language, model)))
}

async function translateProse(item: Item, language: Language, model: PlainModel): Promise<string> {
  const passage = toPassage(item, (character) => model.knows(character))
  const ordered = item.keep.flatMap(({ placeholder }) => (placeholder?.positional ? [placeholder.spelling] : []))
  let translatedAny = false

  async function translatePieces(pieces: Passage[]): Promise<string> {
    return (await Promise.all(pieces.map(translatePiece))).join('')
  }

  async function translatePiece(piece: Passage): Promise<string> {
    if (!hasWords(piece)) return piece.text

    const { before, core, after } = peel(piece)
    const whole = await translateWhole(core)
    if (whole !== undefined) {
      translatedAny = true
      return before + whole + after
    }

    // A single word that the model cannot manage is, as a rule, a name or an abbreviation.
    const smaller = divide(core)
    return smaller ? before + (await translatePieces(smaller)) + after : piece.text
  }

  async function translateWhole(sentence: Passage): Promise<string | undefined> {
    if (sentence.shape.replace(/[\uE000\uE001]+/g, 'X1').length > LONGEST_SENTENCE) return undefined
    const asked = new Set<string>()
    let doubtful: string | undefined

    for (const { style, phrase } of ATTEMPTS) {
      const { text, unmask } = mask(sentence, style, ordered)
      if (asked.has(phrase(text))) continue
      asked.add(phrase(text))

      const reply = tidy(await model.translate(phrase(text), language), text, language)
      if (!isPlausible(reply.replace(style.pattern, ''), text.replace(style.pattern, ''), language)) continue

      const translation = unmask(reply)
      if (!translation) continue

      if (withCapital(reply) === withCapital(text)) doubtful = sentence.text
      else if (isWordy(reply, text)) doubtful ??= rewrap(translation, sentence)
      else return rewrap(translation, sentence)
    }
    return doubtful
  }

  const translation = await translatePieces(splitSentences(passage))
  return translatedAny || !hasWords(passage) ? translation : ''
}

/** Makes a label look like the sentences that the model learnt from. */
function asSentence(text: string): string {
  // A word such as "on" or "or" is no sentence, and a bare noun in small letters reads as the tail of another.
  if (/^[a-z]{1,3}$/.test(text)) return text
  const opened = /^[a-z]+( [a-z]+)?$/.test(text) ? withCapital(text) : text

  return FINAL_PUNCTUATION.test(text) ? opened : `${opened}.`
}

function withCapital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

function tidy(reply: string, source: string, { percent, respell = {}, capitalNouns }: Language): string {
  let text = reply.replace(/^[\s\-–•]+/, '').trimEnd()

  for (const [written, wanted] of Object.entries(respell)) text = text.replaceAll(written, wanted)
  if (!source.includes('%')) text = text.replace(/ ?%/g, ` ${percent}`)
  if (/^[A-Z][a-z]/.test(source)) text = text.replace(/^\p{Ll}+(?!\p{L})/u, withCapital)
  if (!capitalNouns && /^[a-z]/.test(source)) text = text.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase())

  const ending = FINAL_PUNCTUATION.exec(source)?.[0]
  if (ending) return /[\p{L}\p{N}\]]$/u.test(text) ? text + ending : text
  return /[.!]["'”’)]$/.test(source) ? text : text.replace(/ ?[.!:]+(?=["“”»)]?$)/, '')
}

/** Catches the ways in which the model goes wrong: it stops early, repeats itself, changes a number or echoes the prompt. */
function isPlausible(reply: string, source: string, { name }: Language): boolean {
  const digits = reply.replace(/\D/g, '')

  return (
    /\p{L}/u.test(reply) &&
    (!/^[.,;]/.test(reply) || /^[.,;]/.test(source)) &&
    reply.length <= 2 * source.length + 20 &&
    reply.length >= 0.75 * source.length - 10 &&
    (source.match(/\d{2,}/g) ?? []).every((number) => digits.includes(number)) &&
    (!reply.includes(name) || source.includes(name))
  )
}

/** A reply with far more words than its source is often, but not always, made up. */
function isWordy(reply: string, source: string): boolean {
  return reply.split(' ').length > 2 * source.split(' ').length + 1
}
