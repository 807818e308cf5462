// From a project's files to the settings that `init` proposes for it.
import { isKnownLocale } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { projectFilesOf } from '../ecosystems/project-files.js'
import { chooseRules, type TriedRule } from './choose-rules.js'
import { findLayouts, visibleFiles } from './find-layouts.js'
import { type ProposedConfig, type ProposedRule, translationsAmongSources } from './first-config.js'
import { NOT_TRANSLATED } from './layout-kinds.js'
import { explainUnseen, type LeftOut } from './left-out.js'
import { asProjectNames, distinctLocales, findOverrides, hasLocaleIn, targetChooser } from './locales.js'
import type { FileTrial, TrialContext } from './trial.js'

export interface ProjectProposal extends Pick<ProposedConfig, 'targets' | 'inherits' | 'rules'> {
  /** The targets of all the rules. */
  locales: string[]
  leftOut: LeftOut[]
  /** Of the files that the rules give. */
  trials: FileTrial[]
}

/** `asked` are the locales that the user has named. With none, the project's own are taken. */
export async function propose(context: TrialContext, asked: readonly string[]): Promise<ProjectProposal> {
  const { root, sourceLanguage, registry } = context
  const paths = visibleFiles(context.files)
  const layouts = await findLayouts(registry, { ...projectFilesOf(root, paths), sourceLocale: sourceLanguage })
  const known = layouts.flatMap(({ locales }) => locales).filter(isKnownLocale)
  const wanted = distinctLocales(asked, sourceLanguage).map((locale) => asProjectNames(locale, asked, known))
  const { rules: tried, leftOut, seen } = await chooseRules(layouts, wanted, context)

  // A locale that the user names is one to fill.
  const overrides = Object.entries(findOverrides(tried, sourceLanguage)).filter(([own]) => !hasLocaleIn(wanted, own))
  const inheriting = overrides.map(([locale]) => locale)
  const found = distinctLocales(tried.flatMap(({ own }) => own).sort(), sourceLanguage)
  const existing = found.filter((locale) => !hasLocaleIn(inheriting, locale))

  const unseen = paths.filter((path) => !seen.has(path))
  const explained = explainUnseen(unseen, tried, registry.formats, sourceLanguage)
  const targetsOf = targetChooser(existing, wanted)

  const isUsed = (rule: TriedRule): boolean => {
    // The real translations are in an unknown format, so untranslated docs are not proposed in their place.
    if (rule.documents && rule.own.length === 0 && explained.hasUnknownFormat) return false
    return targetsOf(rule).length > 0 || existing.length + wanted.length === 0
  }
  const used = tried.filter(isUsed)
  const rules = used.map((rule) => proposedRule(rule, targetsOf(rule)))
  const unused = tried
    .filter((rule) => !isUsed(rule))
    .map(({ source, output }) => ({ path: source ?? output, reason: NOT_TRANSLATED }))

  const targets = longestTargets(rules) ?? wanted
  const ofRules = distinctLocales([...targets, ...rules.flatMap((rule) => rule.targets)], sourceLanguage)

  return {
    rules,
    targets,
    locales: wanted.length > 0 ? ofRules : existing,
    inherits: Object.fromEntries(overrides),
    trials: used.flatMap((rule) => {
      const own = targetsOf(rule)
      return rule.trials.filter(({ target }) => hasLocaleIn(own, target.locale))
    }),
    leftOut: [...new Map([...leftOut, ...unused, ...explained.leftOut].map((own) => [own.path, own])).values()],
  }
}

function proposedRule({ own: _, trials, unreadable, ...layout }: TriedRule, targets: string[]): ProposedRule {
  // Where the files differ, each one's syntax is detected by itself.
  const syntaxes = new Set(trials.flatMap(({ syntax }) => syntax ?? []))

  return {
    ...layout,
    targets,
    syntax: syntaxes.size === 1 ? [...syntaxes][0] : undefined,
    exclude: [
      ...translationsAmongSources(layout, targets),
      ...unreadable.map((path) => path.replace(/[*?[\]{}()!]/g, '\\$&')),
    ],
  }
}

/** The list at the top is the one that users add to, so it is that of the rule with the most locales. */
function longestTargets(rules: readonly ProposedRule[]): string[] | undefined {
  const lists = groupBy(
    rules.map(({ targets }) => targets),
    String,
  )
  const alike = [...lists.values()].map((same) => ({ targets: same[0] ?? [], rules: same.length }))

  return alike.sort((a, b) => b.targets.length - a.targets.length || b.rules - a.rules)[0]?.targets
}
