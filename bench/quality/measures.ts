// What chrF does not show. None of this uses the product's own checks, which it is there to judge.
import { sum } from '../../src/runtime/core/collections.js'
import type { Case } from './cases.js'
import type { Row } from './run.js'

/** Variables, tags, code and addresses. */
const NOT_WORDS = /\{+[^{} ]*\}+|<[^<>]*>|`[^`]*`|\]\([^()]*\)|\w+:\/\/\S+/g
const SENTENCE_WORDS = 3
const STEM_LETTERS = 4
const FUNCTION_WORDS = new Set(
  `about after also been before cannot could does each from have here into more must only other over please should some
   than that their them then there these they this when where which will with without would your`.split(/\s+/),
)

const anyOf = (words: string, flags: string): RegExp =>
  new RegExp(`(?<![\\p{L}-])(?:${words.replaceAll(' ', '|')})(?!\\p{L})`, flags)

/** Words that leave no doubt. An imperative is one only where it differs from the forms that describe. */
const ADDRESS: Record<string, Record<Case['address'], RegExp>> = {
  de: {
    informal: anyOf('du dich dir dein\\p{L}*', 'iu'),
    formal: /\p{Ll},? (?:Sie|Ihnen|Ihre?[mnrs]?)(?!\p{L})|(?:^|[.!?] )(?:Ihre?|Sie (?:haben|können|müssen|sind)) /u,
  },
  fr: {
    informal: anyOf('tu toi ton ta tes', 'iu'),
    formal: anyOf('vous votre vos (?!chez|assez)\\p{L}{2,}ez', 'iu'),
  },
  es: {
    informal: anyOf('tú tu tus te ti puedes quieres deseas estás tienes debes asegúrate haz', 'iu'),
    formal: anyOf('usted desea asegúrese seleccione introduzca ingrese haga elija intente inténtelo espere', 'iu'),
  },
}

function wordsOf(text: string): string[] {
  return (
    text
      .replace(NOT_WORDS, ' ')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  )
}

/** More than two thirds of the words that the person translated are still there. */
function isLeftInEnglish({ source, reference, translation }: Row): boolean {
  const translatedByPerson = wordsOf(source).filter((word) => !wordsOf(reference).includes(word))
  const left = translatedByPerson.filter((word) => wordsOf(translation).includes(word))

  return left.length > (2 / 3) * translatedByPerson.length
}

/** A name that a person has rearranged or added to is no sentence. */
function isSentence({ source, reference }: Row): boolean {
  return (
    wordsOf(source).length >= SENTENCE_WORDS &&
    wordsOf(source).filter((word) => !wordsOf(reference).includes(word)).length > 1
  )
}

export function leftInEnglish(rows: readonly Row[]): { sentences: Row[]; labels: Row[] } {
  const left = rows.filter(isLeftInEnglish)
  return { sentences: left.filter(isSentence), labels: left.filter((row) => !isSentence(row)) }
}

/** Translations that address the user otherwise than the project does, where the person's text does not. */
export function wronglyAddressed(rows: readonly Row[], { locale, address }: Case): Row[] {
  const other = ADDRESS[locale.slice(0, 2)]![address === 'formal' ? 'informal' : 'formal']
  return rows.filter(({ translation, reference }) => other.test(translation) && !other.test(reference))
}

/**
 * A term is a word of the source that recurs, and that people have rendered the same way each time. Counts how often
 * one recurs, and how often the tool kept to its own rendering then, whether or not that is the people's.
 */
export function termConsistency(rows: readonly Row[]): { kept: number; recurrences: number } {
  const termsByRow = rows.map(({ source }) => new Set(termsOf(source)))
  const references = rows.map(({ reference }) => stemsOf(reference))
  const translations = rows.map(({ translation }) => stemsOf(translation))

  const recurring = [...new Set(termsByRow.flatMap((terms) => [...terms]))]
    .map((term) => termsByRow.flatMap((terms, index) => (terms.has(term) ? [index] : [])))
    .filter((uses) => uses.length > 1 && usesOfRendering(uses, references) === uses.length)

  return {
    kept: sum(recurring, (uses) => Math.max(0, usesOfRendering(uses, translations) - 1)),
    recurrences: sum(recurring, (uses) => uses.length - 1),
  }
}

function termsOf(source: string): string[] {
  return wordsOf(source)
    .filter((word) => word.length >= STEM_LETTERS && !FUNCTION_WORDS.has(word))
    .map((word) => word.replace(/(?<!s)s$/, ''))
}

/** Every run of four letters, so that a word is found when it is inflected or part of a compound. */
function stemsOf(text: string): Set<string> {
  const words = wordsOf(text.normalize('NFD').replace(/\p{M}/gu, ''))
  const stems = words.flatMap((word) => Array.from(word, (_, start) => word.slice(start, start + STEM_LETTERS)))

  return new Set(stems.filter((stem) => stem.length === STEM_LETTERS))
}

/** Takes for the term's rendering the stem that best tells its texts from all the others, and counts those that have it. */
function usesOfRendering(uses: readonly number[], stemsByRow: readonly Set<string>[]): number {
  const own = uses.map((index) => stemsByRow[index]!)
  const candidates = [...new Set(own.flatMap((stems) => [...stems]))].map((stem) => {
    const count = own.filter((stems) => stems.has(stem)).length
    const everywhere = stemsByRow.filter((stems) => stems.has(stem)).length

    return { count, dice: (2 * count) / (uses.length + everywhere) }
  })

  return candidates.sort((a, b) => b.dice - a.dice || b.count - a.count)[0]?.count ?? 0
}
