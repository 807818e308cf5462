import type { SentencePart } from '../messages/sentence.js'

/** Stands for whatever is not prose. */
export const GAP = '\uFFFC'

const MAY_HOLD_CODE = /[<`&@]|:\/\/|\]\(/
/** Inline code, tags, addresses, entities and the targets of links. */
export const CODE =
  /`[^`]{1,500}`|<(code|kbd|samp|pre)\b[^<>]{0,200}>[^<]{0,500}<\/\1>|<\/?\w[^<>]{0,2000}>|\b\w{1,20}:\/\/[\w\-.~:/?#@!$&*+,;=%]{0,2000}[\w/]|[\w.+-]{1,64}@[\w-]{1,64}\.[\w.-]{0,64}\w|&#?\w{1,10};|(?<=\])\([^()\s]{1,2000}\)/g
const WORD = /[\p{L}\p{M}]+/gu

/** A source or a reply, read once for all the checks. */
export interface Wording {
  /** As the model saw or wrote it. */
  text: string
  /** The same with a `GAP` for each placeholder and each piece of code. */
  prose: string
  /** Of the prose, in lower case. In a script without spaces, each is a run of letters. */
  words: readonly string[]
}

export function wordingOf(text: string, parts: readonly SentencePart[] = [text]): Wording {
  let prose = ''
  for (const part of parts) prose += typeof part === 'string' ? part : GAP
  prose = (MAY_HOLD_CODE.test(prose) ? prose.replace(CODE, GAP) : prose).trim()

  return { text: text.trim(), prose, words: prose.toLowerCase().match(WORD) ?? [] }
}
