import { existsSync, readdirSync, statSync } from 'node:fs'
import { join, posix } from 'node:path'
import { localeKey, UsageError } from '../../contracts/index.js'
import { isConfigFile, type ProjectConfig } from '../../core/config/project-config.js'
import { locatorInside, projectPath } from '../../core/files/inside.js'
import type { Selection } from '../../core/run/run.js'
import { wasExported } from '../../core/store/exported-subtitles.js'
import type { Workspace } from '../../core/workspace.js'
import { EcosystemFinder } from '../ecosystems/ecosystem-finder.js'
import { projectFilesOf } from '../ecosystems/project-files.js'
import { catalogTargets } from './catalog-rule.js'
import { filesBelow, withNeighbours } from './neighbours.js'
import type { RuleResult } from './rules.js'
import { sourceTargets } from './source-rule.js'
import { LOCKS_FOLDER, type LoneTarget, type Target } from './target.js'

const FIRST_CATALOG = ' Create one catalog with your extraction tool, and the other locales start from it.'

/** Every target of the project, in the order of its rules and paths. `elsewhere` are files that only a branch has. */
export async function findTargets(
  workspace: Pick<Workspace, 'root' | 'reporter' | 'registry'> & { stateDirectory?: string },
  config: ProjectConfig & { onRead?(path: string): void },
  model?: string,
  elsewhere: ReadonlySet<string> = new Set(),
): Promise<Target[]> {
  const { root, reporter } = workspace
  const { formats, syntaxes, ecosystems } = await workspace.registry()
  const files = projectFilesOf(root, config.files, config.onRead)
  const context = {
    config: elsewhere.size > 0 ? { ...config, files: [...new Set([...config.files, ...elsewhere])].sort() } : config,
    formats,
    syntaxes,
    ecosystems: new EcosystemFinder(ecosystems, files),
    textOf: files.textOf,
    model,
    sizeOf: (path: string) => (elsewhere.has(path) ? 1 : statSync(join(root, path), { throwIfNoEntry: false })?.size),
    wasExported: (text: string) => wasExported(workspace, text),
    lockedLocales(source: string) {
      const folder = join(root, LOCKS_FOLDER, source)
      return existsSync(folder) ? readdirSync(folder).flatMap((name) => /^([^.]+)\.lock$/.exec(name)?.[1] ?? []) : []
    },
  }
  const results: RuleResult[] = []

  for (const level of config.levels.values()) {
    const { settings, path, lineOf } = level.document
    const add = (result: RuleResult, pattern: string, line: number, advice = ''): void => {
      if (result.targets.length + result.unknownFormats.length === 0)
        reporter.warn(`${path}:${line}: "${pattern}" matches no file to translate.${advice}`)
      results.push(result)
    }

    for (const [glob, rule] of Object.entries(settings.sources ?? {}))
      add(await sourceTargets(context, level, glob, rule), glob, lineOf('sources', glob))
    for (const rule of settings.catalogs ?? [])
      add(await catalogTargets(context, level, rule), rule.pattern, lineOf('catalogs'), FIRST_CATALOG)
  }

  const targets = withoutOutputsAsSources(results)
  assertSafePaths(root, targets)

  const locales = new Set(targets.map(({ locale }) => localeKey(locale)))
  for (const [locale, { path }] of [...config.levels.values()].flatMap(({ overlays }) => [...overlays])) {
    if (!locales.has(locale)) reporter.warn(`${path} is not used: no target is named "${locale}".`)
  }
  return withNeighbours(targets, () => filesBelow(root, LOCKS_FOLDER))
}

function withoutOutputsAsSources(results: readonly RuleResult[]): LoneTarget[] {
  const all = results.flatMap((result) => result.targets)
  const patterns = results.flatMap((result) => result.outputs ?? [])
  const outputs = new Set(
    all.flatMap((target) =>
      target.recording ? [target.source, target.output] : target.format.holdsAllLocales ? [] : [target.output],
    ),
  )
  const isOutput = (path: string): boolean => outputs.has(path) || patterns.some((pattern) => pattern.test(path))

  const unknownFormat = results.flatMap((result) => result.unknownFormats).find(({ file = '' }) => !isOutput(file))
  if (unknownFormat) throw unknownFormat

  // Where several rules match a file, the first one for each locale counts.
  const byLock = new Map<string, LoneTarget>()
  for (const target of all) {
    const key = `${target.catalog ? target.output : (target.recording ?? target.source)}\0${localeKey(target.locale)}`
    if (!byLock.has(key) && (target.catalog || !isOutput(target.recording ?? target.source))) byLock.set(key, target)
  }
  return [...byLock.values()]
}

function assertSafePaths(root: string, targets: readonly LoneTarget[]): void {
  const writers = new Map<string, LoneTarget>()
  const locate = locatorInside(root)
  // A catalog that is filled in place is a source only to other locales, and is checked as an output.
  const originals = targets.flatMap(({ recording, source, catalog }) =>
    catalog?.sourceIsTranslation ? [] : (recording ?? source),
  )
  const sources = new Map([...new Set(originals)].map((source) => [locate(source).real.toLowerCase(), source]))

  for (const target of targets) {
    const located = locate(target.output).real
    const real = projectPath(root, located)
    // Paths that differ only in case are one file on macOS and Windows.
    const other = writers.get(real.toLowerCase())
    writers.set(real.toLowerCase(), target)

    const source = sources.get(located.toLowerCase())
    if (source !== undefined && source !== target.output) {
      throw new UsageError(
        'OUTPUT_IS_SOURCE',
        `The ${target.locale} translation would be written over the source ${source}.`,
        {
          file: target.output,
          hint: 'Remove the link between the two, or change the output template.',
        },
      )
    }
    if (isConfigFile(real) || /^\.dragoman\//i.test(real)) {
      throw new UsageError(
        'OUTPUT_RESERVED',
        `${target.source} would be written over Dragoman's own ${target.output}.`,
        {
          ...target.declaredAt,
          hint: 'Change the output template.',
        },
      )
    }
    if (other && !(target.format.holdsAllLocales && other.source === target.source)) {
      const message = `${other.source} (${other.locale}) and ${target.source} (${target.locale}) would both be written to ${target.output}.`
      throw new UsageError('OUTPUT_COLLISION', message, {
        ...target.declaredAt,
        hint: 'Put {locale} and {relpath} in the output template.',
      })
    }
  }
}

/** The targets that a selection names. A path or a locale that names none is a mistake. */
export function selectTargets(
  targets: readonly Target[],
  { paths, locales }: Pick<Selection, 'paths' | 'locales'>,
): Target[] {
  const wanted = new Set(paths)
  const namesOf = (target: Target): string[] => {
    const files = [target.catalog ? undefined : target.source, target.output, target.recording].filter(
      (own) => own !== undefined,
    )
    const folders = files.flatMap((file) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index)))
    return ['', target.source, ...files, ...folders].filter((name) => wanted.has(name))
  }
  const named = new Map(paths.length > 0 ? targets.map((target) => [target, namesOf(target)]) : [])
  const covered = new Set([...named.values()].flat())
  const isFor = (target: Target, locale: string): boolean => localeKey(target.locale) === localeKey(locale)

  const strayPath = paths.find((path) => !covered.has(path))
  if (strayPath !== undefined) {
    throw new UsageError('PATH_NOT_A_SOURCE', `No rule in L10N.md covers ${strayPath || 'this project'}.`, {
      hint: targets.some((target) => isFor(target, posix.basename(strayPath)))
        ? `Did you mean \`--locale ${posix.basename(strayPath)}\`?`
        : 'Name a source, an output or a folder that holds one. `dragoman status --files` lists them.',
    })
  }

  const strayLocale = locales.find((locale) => !targets.some((target) => isFor(target, locale)))
  if (strayLocale !== undefined) {
    const known = [...new Set(targets.map((target) => target.locale))].join(', ')
    throw new UsageError('LOCALE_NOT_A_TARGET', `"${strayLocale}" is not one of this project's targets.`, {
      file: 'L10N.md',
      hint: `Add it to \`targets\` and not to \`inherits\`, or choose from: ${known}.`,
    })
  }

  return targets.filter(
    (target) =>
      (paths.length === 0 || named.get(target)?.length) &&
      (locales.length === 0 || locales.some((locale) => isFor(target, locale))),
  )
}
