// Where a key is made from its text, editing the text looks like one message gone and another one new. Where the two
// stand in the same place and share most of their words, the old translation is worth showing to the model. Where they
// have just the same words, they are one message wherever they stand.

/** A rewording keeps at least this share of a message's words. */
export const LEAST_SHARE = 0.5

export interface SourceMessage {
  text: string
  context: string | undefined
  isPlural: boolean
}

/** One file's entries by key, in their order. */
export interface Messages<Entry> {
  entries: ReadonlyMap<string, Entry>
  /** Undefined for an entry that takes no part in a rewording. */
  messageOf(entry: Entry): SourceMessage | undefined
}

interface Unmatched<Entry> extends SourceMessage {
  key: string
  entry: Entry
}

/** The target's old entries, by the keys of the messages that they have become. */
export function findRewordings<New, Old>(source: Messages<New>, target: Messages<Old>): Map<string, Old> {
  const goneByPlace = placesOfUnmatched(target, source.entries)
  const goneByWords = new Map([...goneByPlace.values()].map((gone) => [gistOf(gone), gone]))
  const rewordings = new Map<string, Old>()

  for (const [place, added] of placesOfUnmatched(source, target.entries)) {
    const inPlace = goneByPlace.get(place)
    const isAlike = inPlace?.isPlural === added.isPlural && sharesMostWords(inPlace.text, added.text)
    const gone = goneByWords.get(gistOf(added)) ?? (isAlike ? inPlace : undefined)

    if (gone) rewordings.set(added.key, gone.entry)
  }
  return rewordings
}

/** Equal for messages that differ only in spacing, letter case, punctuation or addresses. */
export function gistOf({ text, context, isPlural }: SourceMessage): string {
  const words = wordsIn(text.replace(/https?:\/\/\S+/g, ''))
  return JSON.stringify([context, isPlural, words.length > 0 ? words : text])
}

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

/** The entries that the other file lacks, by their distance from the last one that it has. */
function placesOfUnmatched<Entry>(
  { entries, messageOf }: Messages<Entry>,
  other: ReadonlyMap<string, unknown>,
): Map<string, Unmatched<Entry>> {
  const places = new Map<string, Unmatched<Entry>>()
  let anchor = ''
  let distance = 0

  for (const [key, entry] of entries) {
    if (other.has(key)) {
      anchor = key
      distance = 0
      continue
    }

    const message = messageOf(entry)
    if (message) places.set(`${distance} ${anchor}`, { key, entry, ...message })
    distance++
  }
  return places
}

function sharesMostWords(one: string, other: string): boolean {
  return shareOfWords(new Set(wordsIn(one)), new Set(wordsIn(other))) >= LEAST_SHARE
}

export function shareOfWords(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  return [...first].filter((word) => second.has(word)).length / Math.max(1, first.size, second.size)
}
