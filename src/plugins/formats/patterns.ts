// Small tools for finding and escaping pieces of text.
import type { Span } from '../../runtime/contracts/index.js'

/** For a pattern that has the `y` or the `g` flag. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset
  return pattern.exec(text)
}

/** For a pattern that has the `g` flag and matches no empty text. `matchAll` takes far longer on a short text. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) matches.push(match)

  return matches
}

/** Masks every match of a pattern that has the `g` flag. */
export function masksOf(text: string, pattern: RegExp): Span[] | undefined {
  const masks = matchesOf(text, pattern).map(({ index, 0: found }) => ({ start: index, end: index + found.length }))
  return masks.length > 0 ? masks : undefined
}

/** Where these pieces stand in a text, in order and without overlap. A RegExp could not hold long ones. */
export function occurrencesOf(text: string, pieces: Iterable<string>): Span[] {
  const found: Span[] = []
  for (const piece of new Set(pieces)) {
    for (let at = text.indexOf(piece); piece && at >= 0; at = text.indexOf(piece, at + piece.length)) {
      found.push({ start: at, end: at + piece.length })
    }
  }

  const apart: Span[] = []
  for (const span of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start >= (apart.at(-1)?.end ?? 0)) apart.push(span)
  }
  return apart
}

/** The escape that JSON, YAML, Java and Android share for one UTF-16 code unit. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
}
