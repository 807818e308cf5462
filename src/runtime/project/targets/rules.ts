// Finds the targets that one rule of an L10N.md asks for.
import { posix } from 'node:path'
import picomatch from 'picomatch'
import {
  type FormatEntry,
  LOCALE_PATTERN,
  languageOf,
  localeKey,
  RECORDING_NAME,
  UsageError,
} from '../../contracts/index.js'
import { getOrCreate, groupBy } from '../../core/collections.js'
import { type DeclaredRule, layersOf, nearest, type Policy, policyFor } from '../../core/config/policy.js'
import { type Level, levelsOver, type ProjectConfig } from '../../core/config/project-config.js'
import type { CatalogRule, Rule } from '../../core/config/schema.js'
import {
  completeTemplate,
  fillTemplate,
  fixedPrefix,
  hasLocale,
  outputPattern,
  unknownVariable,
  withLocale,
} from '../../core/config/templates.js'
import type { SyntaxFinder } from '../syntax/syntax-finder.js'
import { spellerFor } from './spelling.js'
import { type LoneTarget, lockPath, type Target } from './target.js'

export interface RuleContext {
  config: ProjectConfig
  formats: readonly FormatEntry[]
  syntaxes: SyntaxFinder
  /** From `--model`. */
  model: string | undefined
  /** Undefined for a file that git lists though it has been deleted. */
  sizeOf(path: string): number | undefined
  /** The locales that a source has lockfiles for. */
  lockedLocales(source: string): string[]
}

export interface RuleResult {
  targets: LoneTarget[]
  /** Matches the rule's outputs, whether or not their sources still exist. */
  outputs?: RegExp
  /** For each file of no known format; it counts only if the file turns out to be a source. */
  unknownFormats: UsageError[]
}

type WantedLocale = Pick<Target, 'locale' | 'policy' | 'declaredAt' | 'hasOverlay'>

export function sourceTargets(context: RuleContext, level: Level, glob: string, rule: Rule): RuleResult {
  const { document } = level
  const invalid = (message: string, hint: string): UsageError =>
    new UsageError('CONFIG_INVALID', message, { file: document.path, line: document.lineOf('sources', glob), hint })

  const variable = unknownVariable(rule.output)
  if (variable)
    throw invalid(`${variable} is not a template variable.`, 'Use {locale}, {relpath}, {dir}, {basename} or {ext}.')
  if (posix.isAbsolute(rule.output))
    throw invalid('An output must be a relative path.', 'Write it relative to this document.')

  const isFileExtension = (extension: string): boolean =>
    extension !== '' &&
    (extension === posix.extname(glob) || context.formats.some((format) => format.extensions.includes(extension)))
  const template = posix.join(document.directory, completeTemplate(rule.output, isFileExtension))
  const prefix = posix.join(document.directory, fixedPrefix(posix.normalize(glob)))
  const localesOf = localeFinder(context, { level, glob, rule })
  const languagesOf = localeFinder(context, { level, glob, rule }, languageOf)
  const syntaxOf = context.syntaxes.forRule(rule, { file: document.path, line: document.lineOf('sources', glob) })
  const result: RuleResult = { targets: [], unknownFormats: [] }
  const spelt = new Set<string>()
  let earlierLocales: string[] = []
  const matches = globWithin(level, [glob])
  const paths = matchingFiles(context, level, 'sources', glob)
  const exists = (path: string): boolean => context.sizeOf(path) !== undefined

  const outputAs = (format: FormatEntry, source: string, spelling: string): string =>
    fillTemplate(template, source.slice(prefix === '.' ? 0 : prefix.length + 1), spelling).replace(
      /\.[^./]+$/,
      (extension) => format.outputExtensions?.[extension.toLowerCase()] ?? extension,
    )
  const spell = spellerFor(rule, template, (format, spelling) => {
    const pattern = outputPattern(template, [spelling])
    // The outputs may be ignored by git, or their sources renamed.
    return (
      paths.some((path) => exists(outputAs(format, path, spelling))) ||
      context.config.files.some((path) => pattern.test(path) && exists(path))
    )
  })

  const outputFinders = new Map<FormatEntry, NonNullable<Target['outputFor']>>()
  const outputFinder =
    (format: FormatEntry): NonNullable<Target['outputFor']> =>
    (source, locale) =>
      matches(source) ? outputAs(format, source, spell(format, locale)) : undefined

  /** The languages of regional targets, unless a target or a person's own file stands for them. */
  function baseLanguages(format: FormatEntry, path: string): WantedLocale[] {
    const outputOf = ({ locale }: WantedLocale): string => outputAs(format, path, spell(format, locale))
    const taken = new Set(localesOf(path).map(outputOf))
    const locked = context.lockedLocales(path)
    const byOutput = new Map(languagesOf(path).map((language) => [outputOf(language), language]))

    return [...byOutput]
      .filter(([output, { locale }]) => !taken.has(output) && (!exists(output) || locked.includes(locale)))
      .map(([, language]) => language)
  }

  for (const path of paths) {
    const recording = RECORDING_NAME.test(path) ? path : undefined
    const format = formatOf(context.formats, recording ? template : path, rule.format)
    if (!format) {
      result.unknownFormats.push(unknownFormat(context.formats, path, rule.format))
      continue
    }

    // What was written for a locale that has since left `targets` is still an output.
    if (earlierLocales.length === 0 && !recording) earlierLocales = context.lockedLocales(path)
    for (const locale of earlierLocales) spelt.add(spell(format, locale))

    const outputFor = getOrCreate(outputFinders, format, () => outputFinder(format))

    for (const wanted of [...localesOf(path), ...(format.needsBaseLanguage ? baseLanguages(format, path) : [])]) {
      const source = recording ? (outputFor(path, wanted.policy.brief.sourceLocale) as string) : path
      const output = format.holdsAllLocales ? source : (outputFor(path, wanted.locale) as string)
      if (output === source && !format.holdsAllLocales) {
        throw invalid(
          `${source} would be overwritten by its ${wanted.locale} translation.`,
          'Put {locale} in the output. To fill catalogs in place, use `catalogs`.',
        )
      }

      result.targets.push({
        ...wanted,
        source,
        output,
        lock: lockPath(source, wanted.locale),
        format,
        syntax: syntaxOf(source, format.name),
        recording,
        outputFor,
      })
      spelt.add(spell(format, wanted.locale))
    }
  }

  return { ...result, outputs: hasLocale(template) && spelt.size > 0 ? outputPattern(template, [...spelt]) : undefined }
}

export function catalogTargets(context: RuleContext, level: Level, rule: CatalogRule): RuleResult {
  const { document } = level
  const { pattern } = rule
  if (!hasLocale(pattern)) {
    throw new UsageError('CONFIG_INVALID', `The catalogs pattern "${pattern}" has no {locale}.`, {
      file: document.path,
      line: document.lineOf('catalogs'),
      hint: 'Write it like "**/locale/{locale}/LC_MESSAGES/*.po".',
    })
  }

  const localesOf = localeFinder(context, { level, glob: pattern, rule: {} })
  const syntaxOf = context.syntaxes.forRule(rule, { file: document.path, line: document.lineOf('catalogs') })
  const catalogs = matchingFiles(context, level, 'catalogs', withLocale(pattern, '*')).flatMap((path) => {
    const place = locateLocale(pattern, document.directory, path)
    return place ? [{ path, ...place }] : []
  })
  const spellings = new Map(catalogs.map(({ locale }) => [localeKey(locale), locale]))
  const result: RuleResult = { targets: [], unknownFormats: [] }

  for (const family of groupBy(catalogs, ({ before, after }) => `${before}\0${after}`).values()) {
    const [first] = family
    const format = first && formatOf(context.formats, first.path, undefined)
    if (!first || !format) {
      result.unknownFormats.push(unknownFormat(context.formats, first?.path ?? pattern, undefined))
      continue
    }

    const inLocale = (locale: string): string | undefined =>
      family.find((catalog) => localeKey(catalog.locale) === localeKey(locale))?.path
    const filled = (locale: string): string | undefined =>
      [inLocale(locale)].find((path) => path && context.sizeOf(path))
    const locales = localesOf(first.path)

    for (const wanted of locales) {
      const original = filled(wanted.policy.brief.sourceLocale)
      const folder = spellings.get(localeKey(wanted.locale)) ?? format.spellCatalogLocale?.(wanted.locale, pattern)
      const output = inLocale(wanted.locale) ?? first.before + (folder ?? wanted.locale) + first.after
      // A locale with no catalog yet takes its messages from another's, and a target's is the likeliest to be current.
      const source =
        original ?? [wanted, ...locales, ...family].map(({ locale }) => filled(locale)).find(Boolean) ?? first.path

      result.targets.push({
        ...wanted,
        source,
        output,
        lock: lockPath(output, wanted.locale),
        format,
        syntax: syntaxOf(output, format.name),
        catalog: { sourceIsTranslation: !original },
      })
    }
  }
  return result
}

/** Splits a path around the part that the pattern's `{locale}` matches. */
function locateLocale(
  pattern: string,
  directory: string,
  path: string,
): { before: string; locale: string; after: string } | undefined {
  const marker = 'LOCALEMARKER'
  const source = picomatch.makeRe(withLocale(posix.normalize(pattern), marker)).source
  const offset = directory === '.' ? 0 : directory.length + 1
  const match = new RegExp(source.replace(marker, '(?<locale>[^/]+)').replaceAll(marker, '\\k<locale>'), 'd').exec(
    path.slice(offset),
  )
  const [start = 0, end = 0] = match?.indices?.groups?.locale ?? []
  const locale = path.slice(offset + start, offset + end)

  return LOCALE_PATTERN.test(locale)
    ? { before: path.slice(0, offset + start), locale, after: path.slice(offset + end) }
    : undefined
}

/** The files that a glob matches, unless they are excluded, or a nearer document replaces the key that holds it. */
function matchingFiles(
  { config, sizeOf }: RuleContext,
  level: Level,
  key: 'sources' | 'catalogs',
  glob: string,
): string[] {
  const matches = globWithin(level, [glob])
  const filters = new Map<string, (path: string) => boolean>()

  return config.files
    .filter((path) => matches(path) && sizeOf(path) !== undefined)
    .filter((path) =>
      getOrCreate(filters, posix.dirname(path), () => {
        const levels = levelsOver(config, posix.dirname(path))
        const governs = levels.findLast(({ document }) => document.settings[key] !== undefined) === level
        const exclusions = levels.map((above) => {
          const globs = above.document.settings.exclude ?? []
          // Naming a folder excludes what is in it.
          return globWithin(
            above,
            globs.flatMap((excluded) => [excluded, posix.join(excluded, '**')]),
          )
        })
        return (candidate) => governs && !exclusions.some((isExcluded) => isExcluded(candidate))
      })(path),
    )
}

function globWithin({ document }: Level, globs: readonly string[]): (path: string) => boolean {
  const prefix = document.directory === '.' ? '' : `${document.directory}/`
  const matches = picomatch(globs.map((glob) => posix.normalize(glob)))

  return (path) => globs.length > 0 && path.startsWith(prefix) && matches(path.slice(prefix.length))
}

/** Files under the same documents share their policies. `widen` puts another locale in each target's place. */
function localeFinder(
  { config, model }: RuleContext,
  declared: DeclaredRule,
  widen = (locale: string): string => locale,
): (path: string) => WantedLocale[] {
  const byNearestLevel = new Map<Level | undefined, WantedLocale[]>()

  return (path) => {
    const levels = levelsOver(config, posix.dirname(path))

    return getOrCreate(byNearestLevel, levels.at(-1), () => {
      const layer = nearest(layersOf(levels, declared), 'targets')
      // An empty list further down is how a subtree is left out.
      if (!layer || (layer.settings.targets?.length === 0 && layer.document.directory === '.')) {
        const file = declared.level.document.path
        throw new UsageError('CONFIG_INVALID', `No targets are set for ${path}.`, {
          file,
          line: 1,
          hint: 'Add a line such as: targets: [de, fr]',
        })
      }

      const targets = (layer.settings.targets ?? []).map(widen).map((locale, index): WantedLocale => {
        const policy: Policy = policyFor(levels, declared, locale, model)
        const hasOverlay = levels.some(({ overlays }) => overlays.has(localeKey(locale)))
        return { locale, policy, hasOverlay, declaredAt: { file: layer.file, line: layer.lineOf('targets', index) } }
      })
      return targets.filter(({ locale, policy }) => localeKey(locale) !== localeKey(policy.brief.sourceLocale))
    })
  }
}

export function formatOf(
  formats: readonly FormatEntry[],
  path: string,
  name: string | undefined,
): FormatEntry | undefined {
  const lowerCase = path.toLowerCase()
  return formats.find((format) =>
    name ? format.name === name : format.extensions.some((extension) => lowerCase.endsWith(extension)),
  )
}

function unknownFormat(formats: readonly FormatEntry[], path: string, name: string | undefined): UsageError {
  const known = formats.map((format) => `${format.name} (${format.extensions.join(', ')})`).join(', ')
  const message = RECORDING_NAME.test(path)
    ? "A recording's output must be a subtitle file."
    : `The format ${name ? `"${name}"` : 'of this file'} is not known.`

  return new UsageError('FORMAT_UNKNOWN', message, {
    file: path,
    hint: `Exclude the file, or set the rule's \`format\` to one of: ${known}.`,
  })
}
