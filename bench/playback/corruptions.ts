// Ways to spoil a good reply. Each keeps the number of strings, and gives undefined where it does not apply.

export type Corruption = (replies: string[], sources: string[], pick: (count: number) => number) => string[] | undefined

const SENTENCE_END = /(?<=\p{L}{3}[.!?]) (?=\p{Lu})|(?<=[。！？।])(?=.{3})/u

/** Changes one of the strings that `applies` to. */
function ofOneString(
  applies: (reply: string, source: string) => boolean,
  change: (reply: string, source: string, pick: (count: number) => number) => string,
): Corruption {
  return (replies, sources, pick) => {
    const places = [...replies.keys()].filter((at) => applies(replies[at]!, sources[at]!))
    const at = places[pick(places.length)]

    return at === undefined ? undefined : replies.with(at, change(replies[at]!, sources[at]!, pick))
  }
}

/** The last string is repeated to make up the count. */
function padded(replies: string[]) {
  return [...replies, replies.at(-1)!]
}

export const CORRUPTIONS: Record<string, Corruption> = {
  'all shifted by one': (replies) => (replies.length < 4 ? undefined : [...replies.slice(1), replies[0]!]),

  'one skipped': (replies, _, pick) =>
    replies.length < 4 ? undefined : padded(replies.toSpliced(pick(replies.length - 2), 1)),

  'two merged': (replies, _, pick) => {
    const at = pick(replies.length - 1)
    return replies.length < 4 ? undefined : padded(replies.toSpliced(at, 2, `${replies[at]} ${replies[at + 1]}`))
  },

  'one split': (replies) => {
    const at = replies.slice(0, -1).findIndex((reply) => reply.split(' ').length > 5)
    const words = replies[at]?.split(' ') ?? []
    const halves = [words.slice(0, words.length >> 1), words.slice(words.length >> 1)].map((half) => half.join(' '))

    return at < 0 ? undefined : replies.toSpliced(at, 1, ...halves).slice(0, -1)
  },

  'a sentence dropped': ofOneString(
    (reply, source) => SENTENCE_END.test(reply) && SENTENCE_END.test(source),
    (reply, _, pick) => {
      const sentences = reply.split(SENTENCE_END)
      return sentences.toSpliced(pick(sentences.length), 1).join(' ')
    },
  ),

  'a number changed': ofOneString(
    (reply, source) => [reply, source].every((text) => /(?<!\S)\d/.test(text)),
    (reply) => reply.replace(/(?<!\S)\d+/, (number) => String(Number(number) + 7)),
  ),

  'a sentence untranslated': ofOneString(
    (reply, source) => reply !== source && source.split(' ').filter((word) => /^\p{L}+\W?$/u.test(word)).length > 2,
    (_, source) => source,
  ),

  'a label untranslated': ofOneString(
    (reply, source) => reply.toLowerCase() !== source.toLowerCase() && /^\p{L}+( \p{L}+)?$/u.test(source),
    (_, source) => source,
  ),
}
