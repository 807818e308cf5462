// Finds the targets that a rule under `catalogs` asks for.
import { posix } from 'node:path'
import picomatch from 'picomatch'
import { LOCALE_PATTERN, localeKey, UsageError } from '../../contracts/index.js'
import { getOrCreate, groupBy } from '../../core/collections.js'
import type { Level } from '../../core/config/project-config.js'
import type { CatalogRule } from '../../core/config/schema.js'
import { hasLocale, withLocale } from '../../core/config/templates.js'
import { type FoundEcosystem, firstWith } from '../ecosystems/ecosystem-finder.js'
import { syntaxFinder } from '../syntax/syntax-finder.js'
import { formatOf, localeFinder, matchingFiles, type RuleContext, type RuleResult, unknownFormat } from './rules.js'
import { spellerFor } from './spelling.js'
import { lockPath } from './target.js'

interface CatalogFile {
  path: string
  locale: string
  /** The path with `{locale}` in it. */
  family: string
}

const MARKER = 'LOCALEMARKER'
const NEARLY_ALL = 0.9

export async function catalogTargets(context: RuleContext, level: Level, rule: CatalogRule): Promise<RuleResult> {
  const { document } = level
  const { pattern } = rule
  const place = { file: document.path, line: document.lineOf('catalogs') }
  if (!hasLocale(pattern)) {
    throw new UsageError('CONFIG_INVALID', `The catalogs pattern "${pattern}" has no {locale}.`, {
      ...place,
      hint: 'Write it like "**/locale/{locale}/LC_MESSAGES/*.po".',
    })
  }

  const localesOf = localeFinder(context, { level, glob: pattern, rule })
  const syntaxOf = syntaxFinder(context.syntaxes, rule, place)
  const locate = catalogLocator(pattern, document.directory)
  const catalogs = matchingFiles(context, level, 'catalogs', withLocale(pattern, '*')).flatMap(
    (path) => locate(path) ?? [],
  )
  const spellingOf = spellerFor({}, pattern, {
    hasOutputs: () => false,
    spellingsInUse: () => catalogs.map(({ locale }) => locale),
  })
  const result: RuleResult = { targets: [], unknownFormats: [] }

  for (const [family, members] of groupBy(catalogs, (catalog) => catalog.family)) {
    const filled = members.filter(({ path }) => context.sizeOf(path))
    const first = (filled[0] ?? members[0]) as CatalogFile
    const format = formatOf(context, first.path, undefined)
    if (!format) {
      result.unknownFormats.push(unknownFormat(context.formats, first.path, undefined))
      continue
    }

    const ecosystems = await context.ecosystems.of(first.path, family, format.name)
    const spell = spellingOf(format, firstWith(ecosystems, 'spellLocale')?.ecosystem)
    const newSyntax = syntaxOf(first.path, format.name, ecosystems)
    const locales = localesOf(first.path)
    // Of catalogs that are equally new, a target's is the likeliest to be current.
    const candidates = [...locales.flatMap(({ locale }) => inLocale(filled, locale) ?? []), ...filled]
    const originalFor = originalFinder(filled, ecosystems, context)

    for (const wanted of locales) {
      const original = originalFor(wanted.policy.brief.sourceLocale)
      const spelling = inLocale(members, wanted.locale)?.locale ?? spell(wanted.locale)
      const output = withLocale(family, spelling)
      const source = original ?? inLocale(filled, wanted.locale) ?? newest(candidates, ecosystems, context) ?? first

      result.targets.push({
        ...wanted,
        source: source.path,
        output,
        spelling,
        lock: lockPath(output, wanted.locale),
        format,
        ecosystems,
        syntax: newSyntax(),
        catalog: { sourceIsTranslation: !original },
        family,
      })
    }
  }
  return result
}

function inLocale(catalogs: readonly CatalogFile[], locale: string): CatalogFile | undefined {
  return catalogs.find((catalog) => localeKey(catalog.locale) === localeKey(locale))
}

/** Returns a function that gives the catalog of the source language, unless that has only some of the messages. */
function originalFinder(
  catalogs: readonly CatalogFile[],
  ecosystems: readonly FoundEcosystem[],
  { textOf, sizeOf }: RuleContext,
): (sourceLocale: string) => CatalogFile | undefined {
  const countMessages = firstWith(ecosystems, 'countMessages')?.ecosystem.countMessages
  const found = new Map<string, CatalogFile | undefined>()

  function find(sourceLocale: string): CatalogFile | undefined {
    const original = inLocale(catalogs, sourceLocale)
    if (!original || !countMessages) return original

    const largest = catalogs.reduce((a, b) => ((sizeOf(b.path) ?? 0) > (sizeOf(a.path) ?? 0) ? b : a))
    const isWhole = countMessages(textOf(original.path)) >= countMessages(textOf(largest.path)) * NEARLY_ALL
    return isWhole ? original : undefined
  }

  return (sourceLocale) => getOrCreate(found, sourceLocale, () => find(sourceLocale))
}

/** The catalog that was last extracted from the code or, where they have no dates, the fullest. */
function newest(
  catalogs: readonly CatalogFile[],
  ecosystems: readonly FoundEcosystem[],
  { textOf }: RuleContext,
): CatalogFile | undefined {
  const rank =
    firstWith(ecosystems, 'extractedAt')?.ecosystem.extractedAt ??
    firstWith(ecosystems, 'countMessages')?.ecosystem.countMessages
  const ranked = catalogs.map((catalog) => ({ catalog, rank: rank?.(textOf(catalog.path)) ?? 0 }))

  return ranked.sort((a, b) => b.rank - a.rank)[0]?.catalog
}

/** Returns a function that finds the parts of a path that the pattern's `{locale}` matches, once or several times. */
function catalogLocator(pattern: string, directory: string): (path: string) => CatalogFile | undefined {
  let places = 0
  const source = picomatch
    .makeRe(withLocale(posix.normalize(pattern), MARKER))
    .source.replaceAll(MARKER, () => (places++ === 0 ? '(?<locale>[^/]+)' : `(?<again${places}>\\k<locale>)`))
  const expression = new RegExp(source, 'd')
  const offset = directory === '.' ? 0 : directory.length + 1

  return (path) => {
    const match = expression.exec(path.slice(offset))
    const locale = match?.groups?.locale
    if (locale === undefined || !LOCALE_PATTERN.test(locale)) return undefined

    const family = Object.values(match?.indices?.groups ?? {}).reduceRight(
      (text, [start, end]) => `${text.slice(0, offset + start)}{locale}${text.slice(offset + end)}`,
      path,
    )
    return { path, locale, family }
  }
}
