// Finds the targets that a rule under `sources` asks for.
import { posix } from 'node:path'
import { type Ecosystem, type FormatEntry, languageOf, RECORDING_NAME, UsageError } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import type { Level } from '../../core/config/project-config.js'
import type { Rule } from '../../core/config/schema.js'
import {
  completeTemplate,
  fillTemplate,
  fixedPrefix,
  hasLocale,
  localeReader,
  outputPattern,
  unknownVariable,
} from '../../core/config/templates.js'
import { firstWith } from '../ecosystems/ecosystem-finder.js'
import { syntaxFinder } from '../syntax/syntax-finder.js'
import {
  formatOf,
  globWithin,
  inheritingLocales,
  localeFinder,
  matchingFiles,
  type RuleContext,
  type RuleResult,
  unknownFormat,
  type WantedLocale,
} from './rules.js'
import { type Spell, spellerFor } from './spelling.js'
import { lockPath, type Target } from './target.js'

export async function sourceTargets(context: RuleContext, level: Level, glob: string, rule: Rule): Promise<RuleResult> {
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
  const declared = { level, glob, rule }
  const localesOf = localeFinder(context, declared)
  const languagesOf = localeFinder(context, declared, languageOf)
  const syntaxOf = syntaxFinder(context.syntaxes, rule, { file: document.path, line: document.lineOf('sources', glob) })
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
  const spellingOf = spellerFor(rule, template, {
    // The outputs may be ignored by git.
    hasOutputs: (format, spelling) => paths.some((path) => exists(outputAs(format, path, spelling))),
    spellingsInUse() {
      const localeIn = localeReader(template)
      return context.config.files.flatMap((path) => {
        const spelling = localeIn(path)
        return spelling && exists(path) ? spelling : []
      })
    },
  })

  const outputFinders = new Map<Spell, NonNullable<Target['outputFor']>>()
  const outputFinder =
    (format: FormatEntry, spell: Spell): NonNullable<Target['outputFor']> =>
    (source, locale) =>
      matches(source) ? outputAs(format, source, spell(locale)) : undefined

  /** The languages of regional targets, unless a target or a person's own file stands for them. */
  function baseLanguages(format: FormatEntry, spell: Spell, path: string, ecosystem: Ecosystem): WantedLocale[] {
    const outputOf = ({ locale }: WantedLocale): string => outputAs(format, path, spell(locale))
    const taken = new Set(localesOf(path).map(outputOf))
    const locked = context.lockedLocales(path)
    const byOutput = new Map(languagesOf(path).map((language) => [outputOf(language), language]))

    const isDeclared = (language: string): boolean =>
      [...taken].some((output) => ecosystem.declaredLocale?.(context.textOf(output)) === language)

    return [...byOutput]
      .filter(
        ([output, { locale }]) =>
          !taken.has(output) && (exists(output) ? locked.includes(locale) : !isDeclared(locale)),
      )
      .map(([, language]) => language)
  }

  for (const path of paths) {
    const recording = RECORDING_NAME.test(path) ? path : undefined
    const format = formatOf(context, recording ? template : path, rule.format)
    if (!format) {
      result.unknownFormats.push(unknownFormat(context.formats, path, rule.format))
      continue
    }

    const ecosystems = await context.ecosystems.of(path, template, format.name)
    const spell = spellingOf(format, firstWith(ecosystems, 'spellLocale')?.ecosystem)

    // What was written for a locale that has since left `targets` is still an output, and so is an override.
    if (earlierLocales.length === 0 && !recording) earlierLocales = context.lockedLocales(path)
    for (const locale of [...earlierLocales, ...inheritingLocales(context.config, declared, path)])
      spelt.add(spell(locale))

    const outputFor = getOrCreate(outputFinders, spell, () => outputFinder(format, spell))
    const withBase = ecosystems.find(({ ecosystem }) => ecosystem.needsBaseLanguage)
    const bases = withBase ? baseLanguages(format, spell, path, withBase.ecosystem) : []
    const newSyntax = syntaxOf(path, format.name, ecosystems)

    for (const wanted of [...localesOf(path), ...bases]) {
      const source = recording ? (outputFor(path, wanted.policy.brief.sourceLocale) as string) : path
      const output = format.holdsAllLocales ? source : (outputFor(path, wanted.locale) as string)
      if (output === source && !format.holdsAllLocales) {
        throw invalid(
          `${source} would be overwritten by its ${wanted.locale} translation.`,
          'Put {locale} in the output. To fill catalogs in place, use `catalogs`.',
        )
      }

      result.targets.push({
        source,
        output,
        spelling: spell(wanted.locale),
        lock: lockPath(source, wanted.locale),
        format,
        ecosystems,
        syntax: newSyntax(),
        recording,
        wasExported: context.wasExported,
        outputFor,
        ...wanted,
      })
      spelt.add(spell(wanted.locale))
    }
  }

  return { ...result, outputs: hasLocale(template) && spelt.size > 0 ? outputPattern(template, [...spelt]) : undefined }
}
