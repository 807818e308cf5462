// From a project's files to the settings that `init` proposes for it.
import { isKnownLocale } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { projectFilesOf } from '../ecosystems/project-files.js'
import { chooseRules, type TriedRule } from './choose-rules.js'
import { findLayouts, visibleFiles } from './find-layouts.js'
import { type ProposedConfig, type ProposedRule, translationsAmongSources } from './first-config.js'
import { type LeftOut, strayLocaleFiles, unclaimedFamilies } from './left-out.js'
import { asProjectNames, distinctLocales, findOverrides, hasLocaleIn, targetChooser } from './locales.js'
import type { FileTrial, TrialGround } from './trial.js'

export interface ProjectProposal extends Pick<ProposedConfig, 'targets' | 'inherits' | 'rules'> {
  /** The targets of all the rules. */
  locales: string[]
  leftOut: LeftOut[]
  /** Of the files that the rules give. */
  trials: FileTrial[]
}

/** `asked` are the locales that the user has named. With none, the project's own are taken. */
export async function propose(ground: TrialGround, asked: readonly string[]): Promise<ProjectProposal> {
  const { root, sourceLanguage, registry } = ground
  const paths = visibleFiles(ground.files)
  const layouts = await findLayouts(registry, { ...projectFilesOf(root, paths), sourceLocale: sourceLanguage })
  const sighted = layouts.flatMap(({ locales }) => locales).filter(isKnownLocale)
  const wanted = distinctLocales(asked, sourceLanguage).map((locale) => asProjectNames(locale, asked, sighted))
  const { rules: tried, leftOut, seen } = await chooseRules(layouts, wanted, ground)

  // A locale that the user names is one to fill.
  const overrides = Object.entries(findOverrides(tried, sourceLanguage)).filter(([own]) => !hasLocaleIn(wanted, own))
  const inheriting = overrides.map(([locale]) => locale)
  const found = distinctLocales(tried.flatMap(({ own }) => own).sort(), sourceLanguage)
  const existing = found.filter((locale) => !hasLocaleIn(inheriting, locale))

  const targetsOf = targetChooser(existing, wanted)
  const locales = wanted.length > 0 ? wanted : existing
  const used = tried.filter((rule) => locales.length === 0 || targetsOf(rule).length > 0)
  const rules = used.map((rule) => proposedRule(rule, targetsOf(rule)))

  const unseen = paths.filter((path) => !seen.has(path))
  return {
    rules,
    locales,
    targets: longestTargets(rules) ?? locales,
    inherits: Object.fromEntries(overrides),
    trials: used.flatMap((rule) => rule.trials.filter(({ target }) => hasLocaleIn(targetsOf(rule), target.locale))),
    leftOut: [
      ...leftOut,
      ...tried
        .filter((rule) => !used.includes(rule))
        .map(({ source, output }) => ({ path: source ?? output, reason: 'its locales only override another' })),
      ...strayLocaleFiles(rules, unseen),
      ...unclaimedFamilies(unseen, registry.formats, sourceLanguage),
    ],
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
  const users = (list: string[]): number => sum(rules, ({ targets }) => Number(`${targets}` === `${list}`))
  return rules.map(({ targets }) => targets).sort((a, b) => b.length - a.length || users(b) - users(a))[0]
}
