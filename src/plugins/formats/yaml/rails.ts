// The entries of a Rails locale file that are settings or date patterns, not sentences.
import { descendants, entryAt } from '../keyed/outline.js'
import { dateFormatIn, isOnlyPattern, numberSettingIn } from './rails-formats.js'
import type { YamlEntry } from './tree.js'

const SETTINGS = [['date', 'order'], ['i18n'], ['number', 'format', 'round_mode']]
const DATE_FORMATS = [
  ['date', 'formats'],
  ['time', 'formats'],
]
/** A locale orders and picks the directives of these as it likes. */
const PATTERNS = [...DATE_FORMATS, ['number']]

function entriesUnder(root: YamlEntry, paths: string[][]): YamlEntry[] {
  return paths.flatMap((path) => {
    const found = entryAt(root, path)
    return found ? [...descendants(found)] : []
  })
}

export function markRailsSettings(root: YamlEntry, text: string): void {
  for (const entry of entriesUnder(root, PATTERNS)) entry.syntax = 'strftime'

  markFormats(root)

  for (const entry of entriesUnder(root, SETTINGS)) {
    const spelled = text.slice(entry.value?.start, entry.value?.end)
    // Such as `i18n.transliterate`, which English has no use for.
    entry.local = true
    if (entry.role === 'text' && !spelled.includes('\n'))
      Object.assign(entry, { role: 'value', text: spelled, plural: undefined })
  }
}

function markFormats(root: YamlEntry): void {
  for (const entry of entriesUnder(root, DATE_FORMATS)) {
    const { role, text = '' } = entry
    if (role === 'text' && isOnlyPattern(text)) entry.localise = (locale) => dateFormatIn(locale, text)
  }

  const currency = entryAt(root, ['number', 'currency', 'format'])
  for (const group of entriesUnder(root, [['number']])) {
    for (const entry of group.children ?? []) {
      const { key, role, text = '' } = entry
      const isSetting = group.key === 'format' || (key === 'format' && isOnlyPattern(text))
      if (role === 'text' && isSetting && key !== 'round_mode')
        entry.localise = (locale) => numberSettingIn(locale, text, key, group === currency)
    }
  }
}
