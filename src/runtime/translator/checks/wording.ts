import type { SentencePart } from '../messages/sentence.js'

/** Stands for whatever is not prose. */
export const GAP = '\uFFFC'
export const EMAIL_ADDRESS = /(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}\.[\w.-]{0,64}[a-z]/gi
/** What follows the text of a Markdown link. */
export const LINK_TARGET = /(?<=\])\([^()\s]{1,2000}\)/g

const MAY_HOLD_CODE = /[<`&@]|:\/\/|\]\(/
const CODE = new RegExp(
  [
    /`[^`]{1,500}`/,
    /<(code|kbd|samp|pre)\b[^<>]{0,200}>[^<]{0,500}<\/\1>/,
    /<\/?\w[^<>]{0,2000}>/,
    /\b\w{1,20}:\/\/[\w\-.~:/?#@!$&*+,;=%]{0,2000}[\w/]/,
    /&#?\w{1,10};/,
    EMAIL_ADDRESS,
    LINK_TARGET,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
)
const WORD = /[\p{L}\p{M}]+/gu

/** A source or a reply, read once for all the checks. */
export interface Wording {
  /** As the model saw or wrote it. */
  text: string
  /** The same with a `GAP` for each placeholder and each piece of code. */
  prose: string
  /** Of the prose, in lower case. In a script without spaces, each is a run of letters. */
  words: readonly string[]
  /** How much the prose says, in Latin letters. */
  size: number
}

export function wordingOf(text: string, parts: readonly SentencePart[] = [text]): Wording {
  let joined = ''
  for (const part of parts) joined += typeof part === 'string' ? part : GAP

  const prose = replaceCode(joined, () => GAP).trim()
  return { text: text.trim(), prose, words: prose.toLowerCase().match(WORD) ?? [], size: sizeOf(prose) }
}

/** Inline code, tags, addresses, entities and the targets of links. */
export function replaceCode(text: string, replace: (code: string) => string): string {
  return MAY_HOLD_CODE.test(text) ? text.replace(CODE, replace) : text
}

export function sizeOf(text: string): number {
  let size = 0
  for (let index = 0; index < text.length; index++) size += weightOf(text.charCodeAt(index))
  return size
}

/** Measured on people's translations from English. */
function weightOf(code: number): number {
  if (code < 0x1200) return 1
  if (code < 0x13a0) return 1.7 // Ethiopic
  if (code >= 0x3040 && code < 0x3100) return 1.4 // Kana
  if (code >= 0x3400 && code < 0xa000) return 3.2 // Han
  return code >= 0xac00 && code < 0xd7b0 ? 2.4 : 1 // Hangul
}
