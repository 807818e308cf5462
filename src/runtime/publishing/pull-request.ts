import { type Forge, localeKey, type Problem } from '../contracts/index.js'
import { groupBy } from '../core/collections.js'
import { explain } from '../core/problems.js'
import type { Coverage, Publication, Summary } from '../core/run/run.js'
import { totalUsage } from '../core/run/usage.js'
import { FindingsCache } from '../project/planning/findings-cache.js'
import { Inspector } from '../project/planning/inspect.js'
import { coverageOf, inspectAll } from '../project/planning/plan.js'
import { type Counts, tallyOf } from '../project/planning/tally.js'
import { RECORDS_FOLDER, type Target } from '../project/targets/target.js'
import type { BranchContext } from './branch-destination.js'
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

  const [coverage, changes] = await Promise.all([coverageOnBranch(context, ledger, signal), changesOnBranch(context)])
  const usage = totalUsage([summary, ...unheard].map((own) => own.usage))
  return pullRequestBody({ coverage, changes, commit, usage, reviews: clean(summary.reviews), problems }, previous)
}

/** Of the whole project, since other runs publish other locales to the same branch. */
async function coverageOnBranch(context: Proposal, ledger: Ledger, signal: AbortSignal): Promise<Coverage[]> {
  const { workspace, publisher, targets } = context
  const unchanged = await unchangedCoverage(context, ledger)
  const toCount = targets.filter(({ locale }) => !unchanged.has(localeKey(locale)))

  const snapshot = await (await context.snapshot.at(publisher.foundation.tree)).expect(filesOf(toCount))
  const files = { read: (path: string) => snapshot.read(path), readDeletedLock: () => undefined }
  const inspector = new Inspector(files, (await workspace.registry()).providers)
  const findings = new FindingsCache(workspace, { destination: files, selection: { publish: true } })
  const counts = new Map<Target, Counts>()

  for (const target of toCount) {
    const known = findings.get(target)?.tally
    if (known) counts.set(target, known)
    else for (const own of await inspectAll({ inspector, signal }, [target], [])) counts.set(target, tallyOf(own))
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
