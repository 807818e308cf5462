import type { Forge, Problem } from '../contracts/index.js'
import { explain } from '../problems.js'
import type { Coverage, Publication, Summary } from '../runs/run.js'
import { type Counts, Inspector, tallyOf } from '../translation/inspect.js'
import { type Job, LOCKS_FOLDER } from '../translation/job.js'
import { coverageOf, inspectAll } from '../translation/plan.js'
import type { BranchContext } from './branch-destination.js'
import { deadlineAfter } from './git.js'
import { describesCommit, type FileChange, pullRequestBody } from './pull-request-body.js'
import { filesOf, Snapshot } from './snapshot.js'

/** Keeps the branch's pull request open, or says where to open one. A failure joins the summary's problems. */
export async function proposeBranch(
  context: BranchContext,
  forge: Forge,
  summary: Summary,
): Promise<Pick<Publication, 'pullRequest' | 'compareUrl'>> {
  const { workspace, publisher, target } = context
  const { branch, base } = target
  const { pull_request: isWanted = true, labels = [] } = workspace.settings().publish ?? {}
  if (!isWanted || base === undefined || base === branch) return {}

  const isNews = publisher.commits > 0
  const byHand = isNews ? { compareUrl: forge.compareUrl(branch, base) } : {}
  if (!forge.keepOpen) return byHand

  const signal = deadlineAfter(workspace.signal)
  const { redact } = await workspace.secrets()
  const commit = publisher.foundation.tip as string
  const body = async (previous: string | undefined): Promise<string> => {
    // A run that pushed nothing may have spent tokens, or follow one that died between its push and the description.
    if (previous && summary.usage.requests === 0 && describesCommit(previous, commit)) return previous

    const [coverage, changes] = await Promise.all([coverageOnBranch(context, signal), changesOnBranch(context)])
    const clean = (problems: readonly Problem[]): Problem[] =>
      problems.map((problem) => ({ ...problem, message: redact(problem.message), hint: redact(problem.hint ?? '') }))

    const { reviews, problems, usage } = summary
    return pullRequestBody(
      { coverage, changes, commit, usage, reviews: clean(reviews), problems: clean(problems) },
      previous,
    )
  }

  try {
    const draft = { head: branch, base, commit, isNews, title: 'Update translations', body, labels }
    return { pullRequest: await forge.keepOpen(draft, signal) }
  } catch (error) {
    const problem = explain(error)?.toProblem()
    if (!problem) throw error

    if (!signal.aborted) summary.problems.push({ ...problem, message: redact(problem.message) })
    return byHand
  }
}

/** Of the whole project, since other runs publish other locales to the same branch. */
async function coverageOnBranch(context: BranchContext, signal: AbortSignal): Promise<Coverage[]> {
  const { workspace, repository, locate, publisher, jobs } = context
  const snapshot = await Snapshot.of(repository, locate, publisher.foundation.tree, filesOf(jobs))
  const files = { read: (path: string) => snapshot.read(path), readDeletedLock: () => undefined }
  const inspector = new Inspector(files, (await workspace.registry()).providers)
  const counts = new Map<Job, Counts>()

  for (const job of jobs) {
    for (const { units } of await inspectAll({ inspector, signal }, [job], [])) counts.set(job, tallyOf(units))
  }
  return coverageOf(counts)
}

async function changesOnBranch({ repository, publisher }: BranchContext): Promise<FileChange[]> {
  const { base, tree } = publisher.foundation

  return [...(await repository.diff(base, tree))]
    .filter(([path]) => !path.includes(`${LOCKS_FOLDER}/`))
    .map(([path, { before, after }]) => ({ path, kind: !before ? 'added' : after ? 'updated' : 'deleted' }))
}
