// The entries of a Rails locale file that are settings or date patterns, not sentences.
import { descendants, entryAt } from '../keyed/outline.js'
import type { YamlEntry } from './tree.js'

const SETTINGS = [['date', 'order'], ['i18n'], ['number', 'format', 'round_mode']]
/** A locale orders and picks the directives of these as it likes. */
const PATTERNS = [['date', 'formats'], ['time', 'formats'], ['number']]

function entriesUnder(root: YamlEntry, paths: string[][]): YamlEntry[] {
  return paths.flatMap((path) => {
    const found = entryAt(root, path)
    return found ? [...descendants(found)] : []
  })
}

export function markRailsSettings(root: YamlEntry, text: string): void {
  for (const entry of entriesUnder(root, PATTERNS)) entry.syntax = 'strftime'

  for (const entry of entriesUnder(root, SETTINGS)) {
    const spelled = text.slice(entry.value?.start, entry.value?.end)
    // Such as `i18n.transliterate`, which English has no use for.
    entry.local = true
    if (entry.role === 'text' && !spelled.includes('\n'))
      Object.assign(entry, { role: 'value', text: spelled, plural: undefined })
  }
}
