// The locale files that no rule takes, so that `init` can say why.
import { posix } from 'node:path'
import * as z from 'zod'
import {
  type FormatEntry,
  isKnownLocale,
  isUsualLocale,
  type Layout,
  LOCALE_PATTERN,
  languageName,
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
/** Laravel and ASP.NET take the source's text for the key, and need no file for it. */
const KEYED_BY_TEXT = /(^|\/)lang\/\{locale\}\.json$|\.resx$/
const IN_LOCALE_FOLDER = /^((?:.*\/)?(?:locales?|i18n|l10n|lang(?:uage)?s?|translations?)\/)([a-z]+)([/.].*)$/i
const BACKUP = /[-_](old|bak|backup|copy|orig|tmp|new|test|example|sample)$/i
const ABOUT_LOCALES = /locale|i18n|l10n|lang|transl|\.res[xw]$/i

/** Why a name that stands in a locale's place is not taken for one. */
export function doubtAboutLocale(name: string): string | undefined {
  if (!isKnownLocale(name)) return `"${name}" is not a known language`
  return BACKUP.test(name) ? 'it looks like a spare copy' : undefined
}

/** What there is to say of the files that no layout has. */
export function explainUnseen(
  unseen: readonly string[],
  rules: readonly Layout[],
  formats: readonly FormatEntry[],
  sourceLanguage: string,
): { leftOut: LeftOut[]; hasUnknownFormat: boolean } {
  const readers = groupBy(
    rules.map((rule) => ({ rule, localeIn: localeReader(rule.output.replace('*', '{basename}')) })),
    ({ rule }) => posix.extname(rule.output) || posix.extname(rule.source ?? ''),
  )
  const strays = new Map<string, LeftOut>()
  const others: string[] = []

  for (const path of unseen) {
    const { rule, localeIn } = readers.get(posix.extname(path))?.find((reader) => reader.localeIn(path)) ?? {}
    const name = localeIn?.(path) ?? ''
    const reason = LOCALE_PATTERN.test(name) && !rule?.documents && doubtAboutLocale(name)

    if (!rule) others.push(path)
    else if (reason) strays.set(`${rule.output} ${name}`, { path, reason })
  }

  const hasFormat = (pattern: string): boolean =>
    formats.some(({ extensions }) => extensions.includes(posix.extname(pattern).toLowerCase()))
  const reasonFor = ({ pattern, hasSource, oddNames }: LocaleFamily): string => {
    if (NOT_SHIPPED.test(pattern)) return "these are tests' data, a build's output or a dependency's"
    if (!hasFormat(pattern)) return `the format of ${posix.extname(pattern)} files is not known`
    if (oddNames.length > 0) return `"${oddNames[0]}" is no locale code; add a rule whose \`locales\` gives these names`
    if (hasSource) return 'nothing shows that these are translations'

    const remedy = KEYED_BY_TEXT.test(pattern)
      ? '; if the keys are the untranslated texts, add one that maps each key to itself'
      : ''
    return `there is no such file for ${sourceLanguage}${remedy}`
  }
  const families = familiesAmong(others, sourceLanguage)

  return {
    leftOut: [...strays.values(), ...families.map((family) => ({ path: family.pattern, reason: reasonFor(family) }))],
    hasUnknownFormat: families.some(({ pattern }) => !NOT_SHIPPED.test(pattern) && !hasFormat(pattern)),
  }
}

/** Files whose paths differ only in a locale. */
interface LocaleFamily {
  pattern: string
  hasSource: boolean
  /** What stands for a locale without being its code, such as `german` and `deDE`. */
  oddNames: string[]
}

function familiesAmong(paths: readonly string[], sourceLanguage: string): LocaleFamily[] {
  const readings = paths
    .filter((path) => !NOT_TEXT.test(path) && posix.extname(path) !== '')
    .flatMap((path) => [...readingsOf(path), ...oddReadingsOf(path)])
  const families = new Map<string, LocaleFamily>()

  for (const [exact, members] of groupBy(readings, ({ pattern }) => pattern)) {
    const hasSource = members.some(({ locale }) => languageOf(locale) === languageOf(sourceLanguage))
    // Folders such as `cs`, `sh` and `ts` are languages too.
    const fewest = hasSource || ABOUT_LOCALES.test(exact.replace('{locale}', '')) ? 2 : 4
    // A folder for each locale is named once, whatever is in it.
    const pattern = exact.replace(/(\{locale\}[^/]*)\/.*/, `$1/**/*${posix.extname(exact)}`)

    const oddNames = members.flatMap(({ oddName }) => oddName ?? [])

    if (members.length >= fewest) families.set(pattern, { pattern, hasSource, oddNames })
  }
  return [...families.values()]
}

interface PathReading {
  pattern: string
  locale: string
  oddName?: string
}

let languagesByName: Map<string | undefined, string> | undefined

function languageNamed(name: string): string | undefined {
  const letters = [...'abcdefghijklmnopqrstuvwxyz']
  languagesByName ??= new Map(
    letters.flatMap((first) => letters.map((second) => [languageName(first + second)?.toLowerCase(), first + second])),
  )
  return languagesByName.get(name.toLowerCase())
}

/** `language/german/app.php` and `locales/deDE.ts`. */
function oddReadingsOf(path: string): PathReading[] {
  const [, before, oddName = '', after] = IN_LOCALE_FOLDER.exec(path) ?? []
  if (before === undefined || isUsualLocale(oddName)) return []

  const locale = languageNamed(oddName) ?? oddName.replace(/^([a-z]{2})([A-Z]{2})$/, '$1-$2')
  return isUsualLocale(locale) ? [{ locale, oddName, pattern: `${before}{locale}${after}` }] : []
}

/** Each place in a path that may be a locale. */
function readingsOf(path: string): PathReading[] {
  return [...path.matchAll(/(?<=^|[/._-])(?=([a-z]{2,3}(?:[-_][A-Za-z]{2,4})?)[/.])/g)].flatMap(
    ({ index, 1: locale = '' }) =>
      isUsualLocale(locale)
        ? { locale, pattern: `${path.slice(0, index)}{locale}${path.slice(index + locale.length)}` }
        : [],
  )
}
