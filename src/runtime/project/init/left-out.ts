// The locale files that no rule takes, so that `init` can say why.
import { posix } from 'node:path'
import * as z from 'zod'
import {
  type FormatEntry,
  isKnownLocale,
  isUsualLocale,
  type Layout,
  LOCALE_PATTERN,
  languageOf,
} from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { localeReader } from '../../core/config/templates.js'

export const leftOutSchema = z.object({
  path: z.string().describe('A file, or a pattern of several'),
  reason: z.string(),
})

export type LeftOut = z.output<typeof leftOutSchema>

/** Compiled catalogs, pictures and other files that hold no text to translate. */
const NOT_TEXT = /\.(g?mo|qm|dll|nib|png|jpe?g|gif|webp|svg|ico|pdf|mp[34]|ogg|wav|woff2?|ttf|map|snap)$/i
const NOT_SHIPPED = /(^|\/)(third[-_]?party|Pods|Carthage|dist|build|target|(__)?(fixtures|tests?)(__)?|testdata)\//

/** Files that stand where a rule has its locales, under a name that was not taken for one. */
export function strayLocaleFiles(rules: readonly Layout[], unseen: readonly string[]): LeftOut[] {
  return rules.flatMap(({ source, output }) => {
    const localeIn = localeReader(output.replace('*', '{basename}'))
    const extension = posix.extname(source ?? output)
    const byName = groupBy(
      unseen.filter((path) => path.endsWith(extension) && !/(^|\/)\{locale\}\/\{relpath\}$/.test(output)),
      localeIn,
    )

    return [...byName].flatMap(([name = '', [path = '']]) =>
      LOCALE_PATTERN.test(name) && !isKnownLocale(name) ? { path, reason: `"${name}" is not a known language` } : [],
    )
  })
}

/** Files whose paths differ only in a locale. */
export function unclaimedFamilies(
  unseen: readonly string[],
  formats: readonly FormatEntry[],
  sourceLanguage: string,
): LeftOut[] {
  const readings = unseen.filter((path) => !NOT_TEXT.test(path) && posix.extname(path) !== '').flatMap(readingsOf)

  const families = [...groupBy(readings, ({ pattern }) => pattern)].flatMap(([pattern, members]) => {
    const hasSource = members.some(({ locale }) => languageOf(locale) === languageOf(sourceLanguage))
    if (members.length < (hasSource || /locale|i18n|l10n|lang|transl/i.test(members[0]?.path ?? '') ? 2 : 4)) return []

    // A folder for each locale is named once, whatever is in it.
    const extension = posix.extname(pattern)
    const path = pattern.replace(/(\{locale\}[^/]*)\/.*/, `$1/**/*${extension}`)
    if (NOT_SHIPPED.test(pattern)) return { path, reason: "these are tests' data, a build's output or a dependency's" }
    if (!formats.some(({ extensions }) => extensions.includes(extension.toLowerCase())))
      return { path, reason: `the format of ${extension} files is not known` }

    return {
      path,
      reason: hasSource ? 'nothing shows that these are translations' : `there is no such file for ${sourceLanguage}`,
    }
  })
  return [...new Map(families.map((family) => [family.path, family])).values()]
}

/** Each place in a path that may be a locale. */
function readingsOf(path: string): { path: string; pattern: string; locale: string }[] {
  return [...path.matchAll(/(?<=^|[/._-])(?=([a-z]{2,3}(?:[-_][A-Za-z]{2,4})?)[/.])/g)].flatMap(
    ({ index, 1: locale = '' }) =>
      isUsualLocale(locale)
        ? { path, locale, pattern: `${path.slice(0, index)}{locale}${path.slice(index + locale.length)}` }
        : [],
  )
}
