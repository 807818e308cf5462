// What every rule of an L10N.md goes by: the files that it matches, their formats and the locales that it wants.
import { posix } from 'node:path'
import picomatch from 'picomatch'
import {
  type FormatEntry,
  localeKey,
  RECORDING_NAME,
  type SyntaxEntry,
  type TextOf,
  UsageError,
} from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { type DeclaredRule, layersOf, nearest, type Policy, policyFor } from '../../core/config/policy.js'
import { type Level, levelsOver, type ProjectConfig } from '../../core/config/project-config.js'
import { fixedPrefix } from '../../core/config/templates.js'
import type { EcosystemFinder } from '../ecosystems/ecosystem-finder.js'
import type { LoneTarget, Target } from './target.js'

export interface RuleContext {
  config: ProjectConfig
  formats: readonly FormatEntry[]
  syntaxes: readonly SyntaxEntry[]
  ecosystems: EcosystemFinder
  textOf: TextOf
  /** From `--model`. */
  model: string | undefined
  /** Undefined for a file that git lists though it has been deleted. */
  sizeOf(path: string): number | undefined
  /** The locales that a source has lockfiles for. */
  lockedLocales(source: string): string[]
  wasExported: Target['wasExported']
}

export interface RuleResult {
  targets: LoneTarget[]
  /** Matches the rule's outputs, whether or not their sources still exist. */
  outputs?: RegExp
  /** For each file of no known format; it counts only if the file turns out to be a source. */
  unknownFormats: UsageError[]
}

export type WantedLocale = Pick<Target, 'locale' | 'policy' | 'declaredAt' | 'hasOverlay'>

/** The files that a glob matches, unless they are excluded, or a nearer document replaces the key that holds it. */
export function matchingFiles(
  { config, sizeOf }: RuleContext,
  level: Level,
  key: 'sources' | 'catalogs',
  glob: string,
): string[] {
  const matches = globWithin(level, [glob])
  const fixed = glob.startsWith('!') ? '' : fixedPrefix(posix.normalize(glob))
  const folder = posix.join(level.document.directory, fixed).replace(/^\.$/, '')
  const filters = new Map<string, (path: string) => boolean>()

  return config.files
    .filter((path) => path.startsWith(folder) && matches(path) && sizeOf(path) !== undefined)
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

export function globWithin({ document }: Level, globs: readonly string[]): (path: string) => boolean {
  const prefix = document.directory === '.' ? '' : `${document.directory}/`
  const matches = picomatch(globs.map((glob) => posix.normalize(glob)))

  return (path) => globs.length > 0 && path.startsWith(prefix) && matches(path.slice(prefix.length))
}

/** Files under the same documents share their policies. `widen` puts another locale in each target's place. */
export function localeFinder(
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

      const inheriting = new Set(inheritingLocales(config, declared, path).map(localeKey))
      const targets = (layer.settings.targets ?? []).flatMap((listed, index): WantedLocale | [] => {
        const locale = widen(listed)
        if (inheriting.has(localeKey(listed))) return []

        const policy: Policy = policyFor(levels, declared, locale, model)
        const hasOverlay = levels.some(({ overlays }) => overlays.has(localeKey(locale)))
        return { locale, policy, hasOverlay, declaredAt: { file: layer.file, line: layer.lineOf('targets', index) } }
      })
      return targets.filter(({ locale, policy }) => localeKey(locale) !== localeKey(policy.brief.sourceLocale))
    })
  }
}

/** The locales that only override another. Their files are left as people wrote them. */
export function inheritingLocales(config: ProjectConfig, declared: DeclaredRule, path: string): string[] {
  const layers = layersOf(levelsOver(config, posix.dirname(path)), declared)
  return Object.keys(nearest(layers, 'inherits')?.settings.inherits ?? {})
}

export function formatOf(
  { formats, textOf }: Pick<RuleContext, 'formats' | 'textOf'>,
  path: string,
  name: string | undefined,
): FormatEntry | undefined {
  const lowerCase = path.toLowerCase()
  const fits = ({ extensions, recognises }: FormatEntry): boolean =>
    extensions.some((extension) => lowerCase.endsWith(extension)) && (recognises?.(textOf(path)) ?? true)

  return formats.find((format) => (name ? format.name === name : fits(format)))
}

export function unknownFormat(formats: readonly FormatEntry[], path: string, name: string | undefined): UsageError {
  const known = formats.map((format) => `${format.name} (${format.extensions.join(', ')})`).join(', ')
  const message = RECORDING_NAME.test(path)
    ? "A recording's output must be a subtitle file."
    : `The format ${name ? `"${name}"` : 'of this file'} is not known.`

  return new UsageError('FORMAT_UNKNOWN', message, {
    file: path,
    hint: `Exclude the file, or set the rule's \`format\` to one of: ${known}.`,
  })
}
