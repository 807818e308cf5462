// Picks the translations that show best whether a project says "du" or "Sie", "tu" or "vous".
import { languageOf } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { stemsOf } from '../../translator/words.js'
import type { Example } from '../../translator/work.js'

const SHOWN = 3
const LENGTH = { least: 12, most: 90 }
/** Of those that address the reader, and of those that do not. */
const MOST_COMPARED = 300
const TYPICAL_WORDS = 8

/** By source language: what a sentence holds when it speaks to its reader. */
const SECOND_PERSON: Record<string, RegExp> = {
  en: /\byour?\b/i,
  de: /\b(du|dein\w*|dich|dir|Ihnen|Ihre?\w?)\b|\w Sie\b/,
  es: /\b(tus?|usted|puedes|quieres)\b/i,
  fr: /\b(vous|votre|vos|tu|tes)\b/i,
  it: /\b(tu[oaei]?|puoi|vuoi)\b/i,
  ja: /あなた|ください|ますか/,
  ko: /세요|십시오|습니까/,
  nl: /\b(je|jouw|uw?)\b/i,
  pt: /\b(você|seus?|suas?)(?![a-z])/i,
  ru: /(?<![а-я])(вы|вас|вам|ваш|ты)/i,
  zh: /[你您请請]/,
}
/** In any other language, a question mostly does. */
const QUESTION = /[?？؟]$/

export function showingAddress(samples: readonly Example[], sourceLocale: string): Example[] {
  const pattern = SECOND_PERSON[languageOf(sourceLocale)] ?? QUESTION
  const addressing: Example[] = []
  const others: Example[] = []

  for (const sample of samples) {
    const { length } = sample.translation
    if (length < LENGTH.least || length > LENGTH.most || sample.count) continue

    const group = pattern.test(sample.source) ? addressing : others
    if (group.length < MOST_COMPARED) group.push(sample)
    if (addressing.length === MOST_COMPARED) break
  }
  return mostTypical(addressing, others)
}

/** The words that set these translations apart are the usual forms of address. A stray other form is outvoted. */
function mostTypical(addressing: readonly Example[], others: readonly Example[]): Example[] {
  const all = addressing.map((example) => ({ example, words: wordsOf(example), worth: 0 }))
  const elsewhere = sharesOfWords(others.map(wordsOf))
  const leads = Array.from(
    sharesOfWords(all.map(({ words }) => words)),
    ([word, share]) => [word, share - 2 * (elsewhere.get(word) ?? 0)] as const,
  )
  const typical = new Map(leads.sort(([, a], [, b]) => b - a).slice(0, TYPICAL_WORDS))

  const bestFirst = (candidates: typeof all): typeof all => {
    for (const own of candidates)
      own.worth = sum(own.words, (word) => typical.get(word) ?? 0) / Math.sqrt(own.example.translation.length)

    return candidates.sort((a, b) => b.worth - a.worth)
  }

  const left = bestFirst(all).slice(0, Math.ceil(all.length / 2))
  const chosen: Example[] = []

  while (chosen.length < SHOWN) {
    const best = bestFirst(left).shift()
    if (!best) break

    chosen.push(best.example)
    // The next one should show other words, such as the possessive.
    for (const word of best.words) typical.set(word, (typical.get(word) ?? 0) / 4)
  }
  return chosen
}

function sharesOfWords(texts: readonly string[][]): Map<string, number> {
  const shares = new Map<string, number>()
  for (const words of texts) for (const word of words) shares.set(word, (shares.get(word) ?? 0) + 1 / texts.length)

  return shares
}

function wordsOf({ translation }: Example): string[] {
  return [...new Set(stemsOf(translation))]
}
