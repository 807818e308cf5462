// Many locale files describe themselves at the top, as in `locale: 'en'` and `direction: 'ltr'`. Programs read these values.
import { isUsualLocale, languageOf, languageTag } from '../../../runtime/contracts/index.js'
import { findLocaleRoot } from './locale-root.js'
import type { Entry, Outline } from './outline.js'

const LOCALE_KEY = /^_*(name|code|(html[-_]?)?(locale|lang|language)([-_]?(code|tag|id))?)_*$/i
const RIGHT_TO_LEFT = new Set(['Adlm', 'Arab', 'Aran', 'Hebr', 'Mand', 'Nkoo', 'Rohg', 'Samr', 'Syrc', 'Thaa'])

/** Deeper in a file, a code may belong to a list of languages, and is not the file's own. */
export function markLocaleSettings(outline: Outline, locale: string): void {
  for (const entry of (findLocaleRoot(outline, locale) ?? outline.root).children ?? []) {
    const localise = entry.role === 'text' && settingOf(entry, locale)
    if (localise) entry.localise ??= localise
  }
}

export function settingOf(
  { key, label = key, text = '' }: Pick<Entry, 'key' | 'label' | 'text'>,
  ownLocale: string,
): Entry['localise'] {
  if (/^(ltr|rtl)$/.test(text) && /dir/i.test(label)) return directionOf
  if (/^utf-?8$/i.test(text)) return () => text
  if (!LOCALE_KEY.test(label) || !isUsualLocale(text) || languageOf(text) !== languageOf(ownLocale)) return undefined

  return (locale) => languageTag(locale).replaceAll('-', text.includes('_') ? '_' : '-')
}

function directionOf(locale: string): string {
  const { script = '' } = new Intl.Locale(languageTag(locale)).maximize()
  return RIGHT_TO_LEFT.has(script) ? 'rtl' : 'ltr'
}
