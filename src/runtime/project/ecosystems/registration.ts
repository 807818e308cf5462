// What the user has to add for a new locale to show in the program.
import { localeKey, mentionsLocale, type NewLocale, type ProjectFiles } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { listFiles } from '../../core/files/listing.js'
import type { Workspace } from '../../core/workspace.js'
import type { Plan } from '../planning/plan.js'
import type { Prepared } from '../prepare.js'
import type { Target } from '../targets/target.js'
import { firstWith } from './ecosystem-finder.js'
import { projectFilesOf } from './project-files.js'

const CODE = /\.([cm]?[jt]sx?|vue|svelte|php|py|rb|go|rs|java|kt|swift|cs|dart|exs?|c|cpp|h)$/
const ABOUT_LOCALES = /i18n|l10n|intl|locale|lang|translat|config|setting|constant/i
const NOT_THE_PROGRAM = /(^|\/)(\.|(vendor|dist|build|(__)?tests?(__)?)\/)|\.(test|spec|min|d)\.\w+$/

/** For the locales that a run has given their first translations. */
export async function adviceOnNewLocales(
  workspace: Workspace,
  { targets, destination }: Pick<Prepared, 'targets' | 'destination'>,
  { counts }: Plan,
  translated: readonly Target[],
): Promise<string[]> {
  const hadTranslations = (target: Target): boolean => {
    const before = counts.get(target)
    return before ? before.missing < before.units : destination.read(target.output) !== undefined
  }
  const started = new Set(translated.filter((target) => !hadTranslations(target)))
  if (started.size === 0) return []

  const newcomers = [...groupBy(targets, programAndLocale).values()]
    .filter((group) => group.some((target) => started.has(target)) && !group.some(hadTranslations))
    .flatMap((group) => group.find((target) => started.has(target)) ?? [])
  if (newcomers.length === 0) return []

  const paths = await listFiles(workspace.root, (await workspace.secrets()).childEnvironment)
  const project = { ...projectFilesOf(workspace.root, paths), sourceLocale: workspace.settings().source_language ?? '' }

  const steps = newcomers.flatMap((target) => {
    const step = howToRegister(target, targets, project, newcomers)
    return step ? [{ step, locale: target.locale }] : []
  })
  return [...groupBy(steps, ({ step }) => step)].map(
    ([step, own]) => `To show ${[...new Set(own.map(({ locale }) => locale))].join(', ')}: ${step}`,
  )
}

/** A locale is registered once with each program, however many files it has. */
function programAndLocale({ ecosystems, format, locale }: Target): string {
  const found = firstWith(ecosystems, 'howToRegister')
  return `${found?.name ?? format.name} ${found?.manifest?.path} ${localeKey(locale)}`
}

function howToRegister(
  target: Target,
  targets: readonly Target[],
  project: ProjectFiles,
  newcomers: readonly Target[],
): string | undefined {
  const { locale, spelling, output, ecosystems } = target
  const found = firstWith(ecosystems, 'howToRegister')
  const added: NewLocale = {
    locale,
    spelling,
    output,
    manifest: found?.manifest,
    listedIn: () => findList(target, targets, project),
  }
  if (found) return found.ecosystem.howToRegister?.(added, project)

  const list = added.listedIn()
  // A site's menus may be translated beside its pages, whose ecosystem says how to add the locale to that file.
  const isExplained = newcomers.some(
    (other) => other.locale === locale && firstWith(other.ecosystems, 'howToRegister')?.manifest?.path === list,
  )
  return !list || isExplained ? undefined : `Add "${spelling}" beside the other locales in ${list}.`
}

/** The file that names the most of the locales that there were before. */
function findList(added: Target, targets: readonly Target[], { paths, textOf }: ProjectFiles): string | undefined {
  const code = paths.filter((path) => CODE.test(path) && ABOUT_LOCALES.test(path) && !NOT_THE_PROGRAM.test(path))
  if (code.length === 0) return undefined

  const translations = new Set(targets.flatMap(({ source, output }) => [source, output]))
  const siblings = targets.filter(({ format, locale }) => format === added.format && locale !== added.locale)
  const others = [...new Set([added.policy.brief.sourceLocale, ...siblings.map(({ locale }) => locale)])]

  const [best] = code
    .filter((path) => !translations.has(path))
    .map((path) => ({ path, named: others.filter((locale) => mentionsLocale(textOf(path), locale)).length }))
    .filter(({ named }) => named >= Math.max(2, others.length / 2))
    .sort((a, b) => b.named - a.named)

  return best && !mentionsLocale(textOf(best.path), added.locale) ? best.path : undefined
}
