// Finds a translation that the model was shown, given back for a source that says something else.
import type { Doubt, Rendering } from './doubt.js'

const TOKEN = /[\p{L}\p{M}\p{N}]+/gu
/** Changes of style that many languages have no way to follow. */
const FILLERS = new Set(['a', 'an', 'the', 'please', 'that'])
/** In a shorter word, one letter makes another word: "now" and "not". */
const SHORTEST_RESPELT = 5
const FEWEST_WORDS_APART = 3
/** Enough to find a term that is inflected. */
const TERM_LETTERS = 4

export function findNotUpdated({ update }: Rendering): Doubt | undefined {
  if (!update) return undefined

  const { earlier, now } = update
  const isRepeated = tokensOf(earlier.translation).join() === tokensOf(now.translation).join()
  return isRepeated && !saysTheSame(earlier.source, now.source)
    ? { kind: 'not-updated', reason: 'it repeats the earlier translation, but the source has changed' }
    : undefined
}

/** Two wordings of about the same length may rightly share a translation, unless it lacks one of the project's terms. */
export function findCopiedExample({ source, reply, examples = [] }: Rendering): Doubt | undefined {
  const copied = examples.find(({ translation }) => translation === reply.text)
  if (!copied) return undefined

  const [own, others] = [tokensOf(source.text), tokensOf(copied.source)]
  const lacksTerm = examples.some((term) => {
    const word = term.source.toLowerCase()
    const isOwnWord = own.length > 1 && own.includes(word) && !others.includes(word)

    return isOwnWord && !reply.text.toLowerCase().includes(term.translation.toLowerCase().slice(0, TERM_LETTERS))
  })

  // As "Paste" translated like "Paste charts".
  const saysMore =
    others.length > own.length &&
    tokensOf(reply.text).length === others.length &&
    own.every((word) => others.includes(word)) &&
    !saysTheSame(source.text, copied.source)

  return lacksTerm || saysMore || Math.abs(others.length - own.length) >= FEWEST_WORDS_APART
    ? { kind: 'copied-example', reason: 'it is the translation of another text' }
    : undefined
}

function tokensOf(text: string): string[] {
  return text.toLowerCase().match(TOKEN) ?? []
}

/** Whether two texts differ only in capitals, punctuation, spacing, fillers and spelling. */
function saysTheSame(before: string, now: string): boolean {
  const [old = [], current = []] = [before, now].map((text) =>
    tokensOf(text.replace(/n['’]t\b/g, ' not').replace(/\bca(?= not)/gi, 'can')).filter((own) => !FILLERS.has(own)),
  )
  if (old.join('') === current.join('')) return true

  return old.length === current.length && old.every((word, index) => isRespelt(word, current[index] ?? ''))
}

/** By one letter inside the word, or by two that change places. Its ends hold prefixes and inflections. */
function isRespelt(one: string, other: string): boolean {
  if (one === other) return true
  if (/\d/.test(one + other) || Math.max(one.length, other.length) < SHORTEST_RESPELT) return false

  let start = 0
  while (one[start] === other[start]) start++

  const [rest, otherRest] = [one.slice(start), other.slice(start)]
  const isSwapped = rest === `${otherRest[1]}${otherRest[0]}${otherRest.slice(2)}`
  const isOneLetter = rest.slice(1) === otherRest || rest === otherRest.slice(1) || rest.slice(1) === otherRest.slice(1)

  return start > 1 && (isSwapped || (isOneLetter && Math.max(rest.length, otherRest.length) > 1))
}
