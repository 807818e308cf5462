import { type Forge, localeKey, type Problem } from '../contracts/index.js'
import { getOrCreate, groupBy, sum } from '../core/collections.js'
import { explain } from '../core/problems.js'
import type { Coverage, Publication, Summary } from '../core/run/run.js'
import { totalUsage } from '../core/run/usage.js'
import { EarlierTexts } from '../project/planning/earlier-texts.js'
import { FindingsCache } from '../project/planning/findings-cache.js'
import { type Inspection, Inspector } from '../project/planning/inspect.js'
import { coverageOf, inspectAll } from '../project/planning/plan.js'
import { type Counts, tallyOf } from '../project/planning/tally.js'
import { RECORDS_FOLDER, type Target } from '../project/targets/target.js'
import type { BranchContext } from './branch-destination.js'
import { type FlaggedUnit, flaggedUnitsOf } from './flagged-units.js'
import { deadlineAfter } from './git.js'
import { failuresOf, stillOpen } from './open-failures.js'
import { type FileChange, isListed, type Ledger, ledgerIn, pullRequestBody } from './pull-request-body.js'
import { filesOf, type Snapshot } from './snapshot.js'

export interface Proposal extends BranchContext {
  /** The files that the run has read. */
  snapshot: Snapshot
  /** The parts of the same distributed run that have ended. */
  otherParts?(): Promise<Summary[]>
}

/** About as many as a description has room for. */
const MOST_FLAGGED = 60

/** Keeps the branch's pull request open, or says where to open one. A failure joins the summary's problems. */
export async function proposeBranch(
  context: Proposal,
  forge: Forge,
  summary: Summary,
): Promise<Pick<Publication, 'pullRequest' | 'compareUrl'>> {
  const { workspace, publisher, upstream } = context
  const { branch, base } = upstream
  const { pull_request: isWanted = true, labels = [] } = workspace.settings().publish ?? {}
  if (!isWanted || base === undefined || base === branch) return {}

  const isNews = publisher.commits > 0
  const byHand = isNews ? { compareUrl: forge.compareUrl(branch, base) } : {}
  if (!forge.keepOpen) return byHand

  const signal = deadlineAfter(workspace.signal)
  const commit = publisher.foundation.tip as string
  const body = (previous: string | undefined): Promise<string> => describe(context, summary, previous, signal)

  try {
    const draft = { head: branch, base, commit, isNews, title: 'Update translations', body, labels }
    return { pullRequest: await forge.keepOpen(draft, signal) }
  } catch (error) {
    const problem = explain(error)?.toProblem()
    if (!problem) throw error

    const { redact } = await workspace.secrets()
    if (!signal.aborted) summary.problems.push({ ...problem, message: redact(problem.message) })
    return byHand
  }
}

async function describe(
  context: Proposal,
  summary: Summary,
  previous: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const { workspace, publisher, targets, selected } = context
  const { redact } = await workspace.secrets()
  const clean = <Own extends Problem>(problems: readonly Own[]): Own[] =>
    problems.map((problem) => ({ ...problem, message: redact(problem.message), hint: redact(problem.hint ?? '') }))

  const ledger = ledgerIn(previous)
  const commit = publisher.foundation.tip as string
  // Parts that failed outright before there was a pull request have had nowhere to say so.
  const unheard = previous === undefined ? ((await context.otherParts?.()) ?? []) : []
  const earlier = [...ledger.problems, ...unheard.flatMap((other) => failuresOf(other, targets))]
  const problems = clean([...failuresOf(summary, selected), ...stillOpen(earlier, { summary, targets, selected })])

  // A run that pushed nothing may have spent tokens, or follow one that died between its push and the description.
  const isSame = ledger.commit === commit && summary.usage.requests === 0 && isListed(problems, ledger)
  if (previous && isSame) return previous

  const [tip, changes] = await Promise.all([readerOfTip(context, signal), changesOnBranch(context)])
  const coverage = await coverageOnBranch(context, ledger, tip)
  const flagged = await flaggedOnBranch(context, tip, coverage, changes)
  const usage = totalUsage([summary, ...unheard].map((own) => own.usage))
  const reviews = clean(summary.reviews)
  return pullRequestBody({ coverage, flagged, changes, commit, usage, reviews, problems }, previous)
}

interface TipReader {
  snapshot: Snapshot
  /** Undefined for a file that cannot be read. */
  inspect(target: Target): Promise<Inspection | undefined>
  count(target: Target): Promise<Counts | undefined>
}

async function readerOfTip(context: Proposal, signal: AbortSignal): Promise<TipReader> {
  const { workspace, publisher } = context
  const snapshot = await context.snapshot.at(publisher.foundation.tree)
  const files = { read: (path: string) => snapshot.read(path), readDeletedLock: () => undefined }
  const inspector = new Inspector(files, (await workspace.registry()).providers)
  const findings = new FindingsCache(workspace, { destination: files, selection: { publish: true } })
  const counts = new Map<Target, Promise<Counts | undefined>>()

  const inspect: TipReader['inspect'] = async (target) => (await inspectAll({ inspector, signal }, [target], []))[0]
  const count: TipReader['count'] = async (target) =>
    findings.get(target)?.tally ?? inspect(target).then((inspection) => inspection && tallyOf(inspection))

  return { snapshot, inspect, count: (target) => getOrCreate(counts, target, () => count(target)) }
}

/** Those in the files that the branch changes come first. */
async function flaggedOnBranch(
  { targets, locate }: Proposal,
  tip: TipReader,
  coverage: readonly Coverage[],
  changes: readonly FileChange[],
): Promise<FlaggedUnit[]> {
  const locales = new Set(coverage.filter(({ flagged }) => flagged > 0).map(({ locale }) => localeKey(locale)))
  const changed = new Set(changes.map(({ path }) => path))
  const rankOf = ({ output }: Target): number => (changed.has(locate(output)) ? 0 : 1)
  const candidates = targets
    .filter(({ locale }) => locales.has(localeKey(locale)))
    .sort((a, b) => rankOf(a) - rankOf(b))

  const wanted = Math.min(
    MOST_FLAGGED,
    sum(coverage, ({ flagged }) => flagged),
  )
  const earlierTexts = new EarlierTexts(await tip.snapshot.expect(filesOf(candidates)))
  const units: FlaggedUnit[] = []

  for (const target of candidates) {
    if (units.length >= wanted) break

    const inspection = (await tip.count(target))?.flagged ? await tip.inspect(target) : undefined
    if (inspection) units.push(...(await flaggedUnitsOf(inspection, earlierTexts, wanted - units.length)))
  }
  return units
}

/** Of the whole project, since other runs publish other locales to the same branch. */
async function coverageOnBranch(context: Proposal, ledger: Ledger, tip: TipReader): Promise<Coverage[]> {
  const { targets } = context
  const unchanged = await unchangedCoverage(context, ledger)
  const toCount = targets.filter(({ locale }) => !unchanged.has(localeKey(locale)))

  await tip.snapshot.expect(filesOf(toCount))
  const counts = new Map<Target, Counts>()

  for (const target of toCount) {
    const own = await tip.count(target)
    if (own) counts.set(target, own)
  }

  const all = new Map([...unchanged, ...coverageOf(counts).map((own) => [localeKey(own.locale), own] as const)])
  return [...groupBy(targets, ({ locale }) => localeKey(locale)).keys()].flatMap((locale) => all.get(locale) ?? [])
}

/** What the description says of the locales that no commit has touched since, by `localeKey`. */
async function unchangedCoverage(
  { repository, publisher, locate, targets }: Proposal,
  { commit, coverage }: Ledger,
): Promise<Map<string, Coverage>> {
  if (!commit || !(await repository.has(commit))) return new Map()

  const changed = new Set((await repository.diff(commit, publisher.foundation.tree)).keys())
  const touched = targets.filter(({ output, lock }) => changed.has(locate(output)) || changed.has(locate(lock)))
  const sources = new Set(targets.map(({ source }) => locate(source)))
  for (const path of touched.flatMap(({ output, lock }) => [locate(output), locate(lock)])) {
    if (!sources.has(path)) changed.delete(path)
  }
  // A source or a setting may concern every locale.
  if (changed.size > 0) return new Map()

  const unchanged = new Map(coverage.map((own) => [localeKey(own.locale), own]))
  for (const { locale } of touched) unchanged.delete(localeKey(locale))
  return unchanged
}

async function changesOnBranch({ repository, publisher }: BranchContext): Promise<FileChange[]> {
  const { base, tree } = publisher.foundation

  return [...(await repository.diff(base, tree))]
    .filter(([path]) => !path.includes(`${RECORDS_FOLDER}/`))
    .map(([path, { before, after }]) => ({ path, kind: !before ? 'added' : after ? 'updated' : 'deleted' }))
}
