import { type SQL, type SQLWrapper, sql } from 'drizzle-orm'

/** Ignores case in every script. SQLite's `like` does so only for ASCII, so each letter is listed in both cases. */
export function holdsPhrase(text: SQLWrapper, phrase: string): SQL {
  const characters = [...phrase.normalize().replace(/\s+/g, ' ')]
  return sql`${text} glob ${`*${characters.map(patternOf).join('')}*`}`
}

function patternOf(character: string): string {
  if (character === ' ') return '[ \n\u00a0\u202f]'

  // The capital of ß is two letters, and a Greek σ has another shape at the end of a word.
  const spellings = [character, character.toLowerCase(), character.toUpperCase(), character.toUpperCase().toLowerCase()]
  const letters = new Set([...spellings.filter((one) => [...one].length === 1), ...(/[σΣ]/.test(character) ? 'ς' : '')])

  return letters.size > 1 || '*?['.includes(character) ? `[${[...letters].join('')}]` : character
}
