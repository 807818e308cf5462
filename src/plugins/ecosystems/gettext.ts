// GNU gettext, as Autotools, Meson and CMake build it, and the other programs that load its catalogs.
import { posix } from 'node:path'
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { findCatalogLayouts } from './shared/gettext-layouts.js'
import { withChineseRegion, withUnderscores } from './shared/spelling.js'

const EXTRACTED_AT = /POT-Creation-Date: *(\d{4}-\d\d-\d\d)[ T]?(\d\d:\d\d)?/

/** Catalogs that may be for any library, some of which keep the hyphen of `pt-BR`. */
export const catalogs: Ecosystem = {
  findLayouts: findCatalogLayouts,

  extractedAt(catalog) {
    const [, day, time = '00:00'] = EXTRACTED_AT.exec(catalog) ?? []
    return Date.parse(`${day}T${time}Z`) || undefined
  },

  // Beside `po/de.po`, and above `help/de/de.po`.
  localeList({ output, spelling }) {
    const folder = posix.dirname(output)
    const home = posix.basename(folder) === spelling ? posix.dirname(folder) : folder

    return { path: posix.join(home, 'LINGUAS'), add: (text) => addToLinguas(text, spelling) }
  },
}

/** Python's gettext, Babel, Elixir's Gettext and others with a folder for each locale. */
export const messageFolders: Ecosystem = { spellLocale: withUnderscores }

/** The C library names a script by a modifier, or not at all. */
export const gnu: Ecosystem = {
  spellLocale: (locale) => withChineseRegion(locale).replace(/^(sr|be)_Latn(.*)/, '$1$2@latin'),

  howToRegister({ spelling, output }, { paths, textOf }) {
    if (paths.includes(posix.join(posix.dirname(output), 'LINGUAS'))) return undefined

    const configure = posix.join(posix.dirname(output), '../configure.ac')
    const listed = /ALL_LINGUAS=["']([^"']*)/.exec(textOf(configure))?.[1]?.split(/\s+/)
    return listed && !listed.includes(spelling) ? `Add ${spelling} to ALL_LINGUAS in ${configure}.` : undefined
  },
}

/** Before the first locale that sorts after it, and on a line of its own unless the file has several on one. */
function addToLinguas(text: string, locale: string): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n'
  const names = [...text.matchAll(/#.*|[^\s#]+/g)].filter(([name]) => !name.startsWith('#'))
  if (names.some(([name]) => name === locale)) return text

  const separator = /^[^#\n]*[^\s#][ \t]+[^\s#]/m.test(text) ? ' ' : lineEnd
  const next = names.find(([name]) => name > locale)
  if (next) return text.slice(0, next.index) + locale + separator + text.slice(next.index)

  const last = names.at(-1)
  if (last && separator === ' ') {
    const end = last.index + last[0].length
    return `${text.slice(0, end)} ${locale}${text.slice(end)}`
  }
  return text + (/(^|\n)$/.test(text) ? '' : lineEnd) + locale + lineEnd
}
