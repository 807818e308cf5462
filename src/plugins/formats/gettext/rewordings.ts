// Editing a `msgid` looks like one message gone and another one new. Where the two stand in the same place and share
// most of their words, the old translation is worth showing to the model.
import { type Catalog, hasText, type PoEntry } from './parse.js'

/** The target's old entries, by the keys of the messages that they have become. */
export function findRewordings(template: Catalog, target: Catalog): Map<string, PoEntry> {
  const goneByPlace = placesOfUnmatched(target, template)
  const rewordings = new Map<string, PoEntry>()

  for (const [place, added] of placesOfUnmatched(template, target)) {
    const gone = goneByPlace.get(place)
    if (hasText(gone) && sharesMostWords(gone.id, added.id)) rewordings.set(added.key, gone)
  }
  return rewordings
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
  const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))
  const [first, second] = [wordsOf(one), wordsOf(other)]

  return [...first].filter((word) => second.has(word)).length * 2 >= Math.max(1, first.size, second.size)
}
