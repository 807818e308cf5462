// The entries that can be cut out of a catalog's text.
import type { Block } from '../../../runtime/contracts/index.js'
import { idIsFolded, idsAreFolded } from './folding.js'
import type { Catalog, PoEntry } from './parse.js'

const REFERENCES = /^#:.*\n/gm
/** So many long ids outvote any of the other kind that stand near an edit. */
const EXAMPLES_OF_FOLDING = 16

export function blocksOf(catalog: Catalog): Block[] {
  const { text, header, active, obsolete } = catalog
  const entries = [...(header ? [header] : []), ...active.values(), ...obsolete.values()]
  const telling = tellingEntries(catalog)

  return entries
    .sort((a, b) => a.start - b.start)
    .map((entry, place): Block => {
      const { key, start, end, idStart } = entry
      const next = entries[place + 1]
      const stays = !next || entry === header || entry.obsolete || telling.has(entry)
      // Extraction renumbers the references of many entries, and an output keeps its own.
      const content = text.slice(start, idStart).replace(REFERENCES, '') + text.slice(idStart, end)

      return { name: key, start, end: stays ? end : next.start, stays, content }
    })
}

/** They show a write whether the catalog has plurals, and how it folds its lines. */
function tellingEntries(catalog: Catalog): Set<PoEntry | undefined> {
  const entries = [...catalog.active.values()]
  const isFolded = idsAreFolded(catalog)
  const telling = new Set([entries.find(({ plural }) => plural !== undefined)])

  for (const entry of isFolded === undefined ? [] : entries) {
    if (telling.size > EXAMPLES_OF_FOLDING) break
    if (idIsFolded(catalog.text, entry) === isFolded) telling.add(entry)
  }
  return telling
}
