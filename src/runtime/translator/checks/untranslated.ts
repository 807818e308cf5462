// Finds text that was left in the source language.
import { languageName, languageOf } from '../../contracts/index.js'
import { countDenseLetters } from '../../contracts/writing-systems.js'
import { ENGLISH_WORDS } from '../words.js'
import type { Doubt, Rendering } from './doubt.js'
import { GAP } from './wording.js'

const SENTENCE_WORDS = 3
/** About as much as three words say in Chinese or Japanese. */
const SENTENCE_DENSE_LETTERS = 6
/** So many ordinary words in a row are no name and no borrowed term. */
const LEFT_OVER_WORDS = 4

/** A word between spaces and punctuation, which a path, a file name or an option is not. */
const FREE_WORD = /^[("'“‘«¿¡*_]*([\p{L}\p{M}]+)(?:['’-][\p{L}\p{M}]+)*[)"'”’».,:;!?…。！？*_]*$/u
/** "OK", "GitHub", "px", and the "yyyy" of a date format. */
const NAME_OR_PATTERN = /.\p{Lu}|^[a-z]{2}$|^(.)\1*$/u
const QUOTED =
  /"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」|(?<!\p{L})['‘][^'’]*['’](?!\p{L})|\([^()]*\)|（[^（）]*）/gu
/** A whole sentence of a few plain words. */
const SHORT_SENTENCE = /(?<=^|[.!?] )\p{Lu}\p{Ll}*(?: [\p{Ll}'’]+){1,3}[.!?](?= |$)/gu
/** As "Beauty and the Beast". */
const TITLE = /(?<= )\p{Lu}\p{L}+(?: \p{Ll}{1,4}){1,2} \p{Lu}\p{L}+/gu

export function findUntranslated(rendering: Rendering): Doubt | undefined {
  const { brief } = rendering
  // With instructions of its own, the source may be in any language.
  if (brief.instructions || languageOf(brief.locale) === languageOf(brief.sourceLocale)) return undefined

  const isSame = isEcho(rendering)
  const isLeft = isSame
    ? needsTranslating(rendering)
    : [hasLeftOver, keepsShortSentence, isReworded].some((test) => test(rendering))
  if (!isLeft) return undefined

  const language = languageName(brief.locale) ?? brief.locale
  return isSame
    ? { kind: 'untranslated', reason: `it was not translated; write it in ${language}` }
    : { kind: 'partly-untranslated', reason: `part of it was not translated; write all of it in ${language}` }
}

export function isEcho({ source, reply }: Rendering): boolean {
  const { words } = source
  return words.length > 0 && words.length === reply.words.length && words.every((own, at) => own === reply.words[at])
}

/** A label may rightly be the same in two languages, so it takes the project's own translations to doubt one. */
function needsTranslating({ source, brief, habits }: Rendering): boolean {
  const all = freeWordsIn(withoutKeptTerms(source.prose, brief))
  const isShouted = all.length >= SENTENCE_WORDS && source.prose === source.prose.toUpperCase()
  const ordinary = all.map((word) => (isShouted ? word.toLowerCase() : word)).filter(isOrdinary)
  const treatments = ordinary.map((word) => habits.treatmentOf(word.toLowerCase()))

  if (all.length >= SENTENCE_WORDS || countDenseLetters(ordinary.join('')) >= SENTENCE_DENSE_LETTERS)
    return treatments.some(({ kept, translated }) => kept <= translated)

  if (ordinary.length === 0 || treatments.some(({ kept }) => kept > 0)) return false
  // The second word of a name would have a capital.
  return treatments.every(({ translated }) => translated > 0) || isLowerCase(ordinary[1] ?? '')
}

/** Whether the reply repeats a stretch of the source's ordinary words. What is quoted may be meant to stay. */
function hasLeftOver({ source, reply, brief }: Rendering): boolean {
  if (source.words.length <= LEFT_OVER_WORDS || !sharesRun(source.words, reply.words)) return false

  const repeated = ` ${freeWordsIn(reply.prose.replace(QUOTED, ' ')).join(' ')} `
  const clauses = withoutKeptTerms(source.prose, brief)
    .replace(QUOTED, GAP)
    .split(/[,:;.!?](?:\s|$)|[\n\uFFFC]/)

  return clauses.map(freeWordsIn).some((words) =>
    words.some((_, start) => {
      const run = words.slice(start, start + LEFT_OVER_WORDS)
      const isProse = run.length === LEFT_OVER_WORDS && run.slice(1).every(isLowerCase)
      return isProse && repeated.includes(` ${run.join(' ')} `)
    }),
  )
}

/** One that is too short for `hasLeftOver`, among others that were translated. */
function keepsShortSentence({ source, reply, brief }: Rendering): boolean {
  if (!/[.!?] /.test(source.prose) || reply.prose.includes(source.prose)) return false

  const sentences = withoutKeptTerms(source.prose, brief).replace(QUOTED, GAP).match(SHORT_SENTENCE) ?? []
  return sentences.some((sentence) => reply.prose.includes(sentence))
}

/** Whether an English source has come back in other English words. */
function isReworded({ source, reply, brief }: Rendering): boolean {
  const count = (words: readonly string[]): number => new Set(words.filter((word) => ENGLISH_WORDS.has(word))).size
  if (languageOf(brief.sourceLocale) !== 'en' || count(reply.words) < 2) return false
  if (reply.prose.includes(source.prose)) return false

  const own = withoutKeptTerms(reply.prose, brief).replace(QUOTED, GAP).replace(TITLE, GAP)
  const words = freeWordsIn(own).filter((word, index) => index === 0 || isLowerCase(word))
  return count(words.map((word) => word.toLowerCase())) >= Math.max(2, words.length / 4)
}

/** A quick test that nearly every real translation fails. */
function sharesRun(source: readonly string[], reply: readonly string[]): boolean {
  const known = new Set(source)
  let run = 0

  return reply.some((word) => {
    run = known.has(word) ? run + 1 : 0
    return run >= LEFT_OVER_WORDS
  })
}

function withoutKeptTerms(prose: string, { glossary }: Rendering['brief']): string {
  return (glossary?.keptIn(prose) ?? []).reduce((rest, { term }) => rest.replaceAll(term, GAP), prose)
}

function freeWordsIn(prose: string): string[] {
  return prose.split(/[\s\uFFFC、，]+|(?<=。)/).flatMap((token) => FREE_WORD.exec(token)?.[1] ?? [])
}

function isOrdinary(word: string): boolean {
  return !NAME_OR_PATTERN.test(word)
}

function isLowerCase(word: string): boolean {
  return word !== '' && word === word.toLowerCase()
}
