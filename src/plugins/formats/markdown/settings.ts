// The settings in front matter that depend on the page's language.
import { languageOf, type Pair } from '../../../runtime/contracts/index.js'
import type { Edit } from '../splice.js'
import type { MarkdownSlot } from './slot.js'

export type Localising = Pick<Pair<unknown>, 'sourceLocale' | 'locale' | 'outputOf' | 'site'>

const LANGUAGE_KEYS = new Set(['lang', 'language', 'locale'])
const LINK_KEY = /(?:^|\.)(?:link|href)$/

export function settingEdit(
  { text, setting }: MarkdownSlot,
  { sourceLocale, locale, site }: Localising,
  localLink: (link: string) => string,
): Edit | undefined {
  if (setting === undefined) return undefined

  const { path, start, end } = setting
  const value = text.slice(start, end)
  const isQuoted = /["']/.test(text.charAt(start - 1))
  let local =
    site?.localSetting?.(path, value) ?? (LINK_KEY.test(path) && value.startsWith('/') ? localLink(value) : value)

  if (LANGUAGE_KEYS.has(path) && /^[\w-]+$/.test(value) && languageOf(value) === languageOf(sourceLocale)) {
    local = locale.replace(/[-_]/g, value.includes('_') ? '_' : '-')
    // YAML 1.1 reads Norwegian's code as false.
    if (local === 'no' && !isQuoted) local = '"no"'
  }
  return local === value ? undefined : { start, end, text: local }
}
