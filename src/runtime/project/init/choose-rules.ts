// Decides which of the layouts that were found become rules.
import { DragomanError, type Layout, localeKey } from '../../contracts/index.js'
import { groupBy, sum } from '../../core/collections.js'
import { withLocale } from '../../core/config/templates.js'
import type { Target } from '../targets/target.js'
import { kindOf, LAYOUT_KINDS } from './layout-kinds.js'
import { doubtAboutLocale, type LeftOut } from './left-out.js'
import { distinctLocales } from './locales.js'
import { type FileTrial, type TrialContext, targetsOf, tryTargets } from './trial.js'

/** A layout that has been tried on the project's files. */
export interface TriedRule extends Layout {
  /** Those of `locales` that are translations of its sources. */
  own: string[]
  /** Sources that cannot be read. */
  unreadable: string[]
  trials: FileTrial[]
}

export interface RuleChoice {
  rules: TriedRule[]
  leftOut: LeftOut[]
  /** The files of every layout that was looked at, whatever became of it. */
  seen: Set<string>
}

/** Stands in for the targets of a project that has none yet. */
const ANY_LOCALE = 'de'

/** `wanted` are the locales that the user has asked for. */
export async function chooseRules(
  layouts: readonly Layout[],
  wanted: readonly string[],
  context: TrialContext,
): Promise<RuleChoice> {
  const { sourceLanguage } = context
  const choice: RuleChoice = { rules: [], leftOut: [], seen: new Set() }
  const localesOf = ({ locales }: Layout): string[] =>
    distinctLocales(locales, sourceLanguage).filter((locale) => !doubtAboutLocale(locale))
  const byKind = groupBy(layouts, (layout) => kindOf(layout, localesOf(layout).length > 0))

  for (const kind of LAYOUT_KINDS) {
    const isNeeded = kind.isNeeded(choice.rules)

    for (const layout of byKind.get(kind) ?? []) {
      const locales = localesOf(layout)
      const targets = await claim(layout, distinctLocales([...locales, ...wanted], sourceLanguage), choice, context)
      if (!targets) continue

      if (isNeeded) adopt(layout, locales, await tryTargets(targets, context), choice)
      else if (kind.reason) choice.leftOut.push({ path: layout.source ?? layout.output, reason: kind.reason })
    }
  }
  return choice
}

/** The layout's targets, unless it cannot work or an earlier layout has one of its files. */
async function claim(
  layout: Layout,
  locales: string[],
  { seen, leftOut }: RuleChoice,
  context: TrialContext,
): Promise<Target[] | undefined> {
  try {
    const targets = await targetsOf(layout, locales.length > 0 ? locales : [ANY_LOCALE], context)
    const files = targets.flatMap(({ source, output, recording }) => [recording ?? source, output])
    if ((targets.length === 0 && !layout.firstStep) || files.some((file) => seen.has(file))) return undefined

    for (const file of files) seen.add(file)
    return targets
  } catch (error) {
    if (!(error instanceof DragomanError)) throw error

    // Files of an unknown format are named once, by their family.
    if (error.code !== 'FORMAT_UNKNOWN') leftOut.push({ path: layout.source ?? layout.output, reason: asClause(error) })
    return undefined
  }
}

/** Adds the rule, less the sources that cannot be read and the locales whose files are about something else. */
function adopt(layout: Layout, locales: string[], tried: FileTrial[], { rules, leftOut }: RuleChoice): void {
  const failures = new Map(
    tried.flatMap(({ target, failure }) =>
      failure?.file === target.source && !target.catalog ? [[target.source, failure] as const] : [],
    ),
  )
  for (const [path, failure] of failures) leftOut.push({ path, reason: `it cannot be read: ${asClause(failure)}` })

  for (const name of layout.locales) {
    const reason = doubtAboutLocale(name)
    if (reason) leftOut.push({ path: withLocale(layout.output, name), reason })
  }

  const trials = tried.filter(({ target }) => !failures.has(target.source))
  const byLocale = groupBy(trials, ({ target }) => localeKey(target.locale))

  const own = locales.filter((locale) => {
    const files = byLocale.get(localeKey(locale)) ?? []
    const unrelated = sum(files, ({ held }) => held) === 0 && files.find(({ extras }) => extras > 0)
    if (!unrelated) return true

    leftOut.push({ path: unrelated.target.output, reason: `it has no key of ${unrelated.target.source}` })
    return false
  })

  const isEmptied = (trials.length === 0 && failures.size > 0) || (own.length === 0 && locales.length > 0)
  if (!isEmptied) rules.push({ ...layout, own, unreadable: [...failures.keys()], trials })
}

function asClause({ message }: DragomanError): string {
  return message.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase()).replace(/\.$/, '')
}
