// Editing a `msgid` looks like one message gone and another one new. Where the two stand in the same place and share
// most of their words, the old translation is worth showing to the model. Where they have just the same words, they
// are one message wherever they stand.
import { type Catalog, hasText, type PoEntry } from './parse.js'

/** The target's old entries, by the keys of the messages that they have become. */
export function findRewordings(template: Catalog, target: Catalog): Map<string, PoEntry> {
  const goneByPlace = placesOfUnmatched(target, template)
  const goneByWords = new Map([...goneByPlace.values()].filter(hasText).map((gone) => [gistOf(gone), gone]))
  const rewordings = new Map<string, PoEntry>()

  for (const [place, added] of placesOfUnmatched(template, target)) {
    const inPlace = goneByPlace.get(place)
    const isAlike = hasText(inPlace) && isPlural(inPlace) === isPlural(added) && sharesMostWords(inPlace.id, added.id)
    const gone = goneByWords.get(gistOf(added)) ?? (isAlike ? inPlace : undefined)

    if (gone) rewordings.set(added.key, gone)
  }
  return rewordings
}

function isPlural({ plural }: PoEntry): boolean {
  return plural !== undefined
}

/** Equal for messages that differ only in spacing, letter case, punctuation or addresses. */
function gistOf(entry: PoEntry): string {
  const words = wordsIn(entry.id.replace(/https?:\/\/\S+/g, ''))
  return JSON.stringify([entry.context, isPlural(entry), words.length > 0 ? words : entry.id])
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

/** The entries that the other catalog lacks, by their distance from the last one that it has. */
function placesOfUnmatched(catalog: Catalog, other: Catalog): Map<string, PoEntry> {
  const places = new Map<string, PoEntry>()
  let anchor = ''
  let distance = 0

  for (const entry of catalog.active.values()) {
    if (other.active.has(entry.key)) [anchor, distance] = [entry.key, 0]
    else places.set(`${distance++} ${anchor}`, entry)
  }
  return places
}

function sharesMostWords(one: string, other: string): boolean {
  const [first, second] = [new Set(wordsIn(one)), new Set(wordsIn(other))]

  return [...first].filter((word) => second.has(word)).length * 2 >= Math.max(1, first.size, second.size)
}
