import { DragomanError, type Problem } from '../contracts/index.js'
import type { Publication, Summary } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import type { Delivery, Destination, DistributedRun, ListedDelivery } from '../project/delivery/destination.js'
import { findDeletedLocks } from '../project/locks/deleted-locks.js'
import {
  type CommittedSource,
  type CommittedSourceReader,
  committedSourceReader,
  readEarlierVersions,
} from '../project/locks/earlier-versions.js'
import { parseLock } from '../project/locks/lockfile.js'
import { distinct } from '../project/planning/plan.js'
import type { Target } from '../project/targets/target.js'
import type { Upstream } from './branches.js'
import { JointPush } from './joint-push.js'
import type { Locator } from './locator.js'
import type { HeldBack } from './merge-trees.js'
import { isPseudoLocale } from './pseudo.js'
import type { Publisher } from './publisher.js'
import { sharedPushLimit } from './push-limit.js'
import type { Edits, Repository } from './repository.js'
import type { Snapshot } from './snapshot.js'
import type { PrivateWorktree } from './worktree/private-worktree.js'

export interface BranchContext {
  workspace: Workspace
  repository: Repository
  upstream: Upstream
  publisher: Publisher
  worktree: PrivateWorktree
  locate: Locator
  targets: readonly Target[]
  selected: readonly Target[]
  /** Says whether the run may be validating candidates of its own. */
  setDelivering(isDelivering: boolean): void
}

const COMMIT_EVERY_MS = 3000
/** Four pushes a minute leave room under the limit for a retry, and for the last push to go at once. */
const PUSH_EVERY_MS = 15_000
/** After a failed push, work is only committed for this long, or until the run ends. */
const PUSH_PAUSE_MS = 30_000

/** Reads the branch, merged with its base, as it was when the run began. Publishes what is saved as the run goes. */
export class BranchDestination implements Destination {
  readonly #context: BranchContext
  readonly #saved = new Map<string, Buffer | undefined>()
  #snapshot: Snapshot
  #deletedLocks: Map<string, Buffer> | undefined
  #waiting: Edits = new Map()
  #timer: NodeJS.Timeout | undefined
  #turn: Promise<unknown> = Promise.resolve()
  #pushAfter = 0
  #hasUnpushed = false
  #isFinishing = false
  /** Set in a part of a distributed run. */
  #otherParts: (() => Promise<Summary[]>) | undefined
  #jointPush: JointPush | undefined
  #committedSources: CommittedSourceReader | undefined
  #withWholeHistory: Promise<CommittedSourceReader> | undefined

  constructor(context: BranchContext, snapshot: Snapshot) {
    this.#context = context
    this.#snapshot = snapshot
  }

  read(path: string): Buffer | undefined {
    return this.#saved.has(path) ? this.#saved.get(path) : this.#snapshot.read(path)
  }

  list(folder: string): string[] {
    const saved = [...this.#saved.keys()].filter((path) => path.startsWith(`${folder}/`))
    return [...new Set([...this.#snapshot.list(folder), ...saved])]
  }

  readEarlier(path: string): Buffer[] {
    const { workspace, repository } = this.#context
    return readEarlierVersions(workspace.root, repository.git.env, path)
  }

  async readCommittedSource(source: string, output: string): Promise<CommittedSource> {
    const { workspace, repository, upstream } = this.#context
    const newReader = (): CommittedSourceReader => committedSourceReader(workspace.root, repository.git.env)
    const fetchHistory = async (): Promise<CommittedSourceReader> => {
      while (await upstream.host.deepen());
      return newReader()
    }

    this.#committedSources ??= newReader()
    const found = this.#committedSources(source, output)
    if (found !== 'out-of-reach') return found

    this.#withWholeHistory ??= fetchHistory()
    return (await this.#withWholeHistory)(source, output)
  }

  readDeletedLock(path: string): Buffer | undefined {
    const { workspace, repository, publisher } = this.#context
    this.#deletedLocks ??= findDeletedLocks(workspace.root, repository.git.env, {
      commits: publisher.foundation.parents,
      exists: (lock) => this.#snapshot.has(lock),
    })
    return this.#deletedLocks.get(path)
  }

  save(delivery: ListedDelivery): void {
    const { output, localeList, otherLocales = [] } = delivery
    const records = [delivery, ...otherLocales]
    for (const { locale, lock } of records) if (output && !isPseudoLocale(locale)) assertNoPseudoText(output.path, lock)

    const files = [
      output ?? [],
      records.flatMap(({ archive }) => archive ?? []),
      localeList ?? [],
      records.map(({ lock }) => ({ path: lock.path, bytes: Buffer.from(lock.text) })),
    ].flat()
    const withModes = files.map((file) => ({ ...file, mode: this.#snapshot.modeFor(file.path) }))
    for (const { path, bytes, mode } of withModes) {
      this.#saved.set(path, bytes)
      this.#context.worktree.save(path, bytes)
      this.#waiting.set(this.#context.locate(path), { mode, bytes })
    }

    this.#context.setDelivering(true)
    this.#schedule()
  }

  remove(path: string): void {
    this.#saved.set(path, undefined)
    this.#waiting.set(this.#context.locate(path), undefined)
  }

  guard(confirm: () => Promise<void>): void {
    this.#context.publisher.guard(confirm)
  }

  publishAsPart(run: DistributedRun): void {
    const { workspace, publisher } = this.#context
    this.#otherParts = run.endedParts
    this.#jointPush = new JointPush(this.#context, run)
    publisher.limitPushes(sharedPushLimit(run.stores.leases, run.id, workspace.clock))
  }

  offerToOtherParts(): Promise<void> {
    return this.#inTurn(async () => this.#jointPush?.offerOwnFiles())
  }

  refresh(): Promise<void> {
    const { publisher } = this.#context

    return this.#inTurn(async () => {
      this.#context.setDelivering(false)
      await publisher.catchUp()
      this.#snapshot = await this.#snapshot.at(publisher.tree)
      this.#saved.clear()
      this.#context.worktree.follow(publisher.tree)
    })
  }

  async finish(summary: Summary): Promise<Publication> {
    const { publisher, upstream } = this.#context
    clearTimeout(this.#timer)
    this.#isFinishing = true
    this.#context.setDelivering(false)

    try {
      // If that fails, or the part is being stopped, it still pushes its own files.
      await this.#inTurn(async () => this.#jointPush?.takeOthersAlong()).catch(() => {})
      await this.#inTurn(() => publisher.publish())
    } finally {
      await this.#jointPush?.withdrawOwnFiles().catch(() => {})
      summary.reviews.push(...distinct(publisher.reviews))
    }

    summary.problems.push(...publisher.heldBack.map(describeHeldBack))

    const { commits } = publisher
    const publication = { branch: upstream.branch, commits, pushed: upstream.hasRemote && commits > 0 }
    if (!upstream.forge || !publisher.foundation.isAhead) return publication

    const { proposeBranch } = await import('./pull-request.js')
    const proposal = { ...this.#context, snapshot: this.#snapshot, otherParts: this.#otherParts }
    return { ...publication, ...(await proposeBranch(proposal, upstream.forge, summary)) }
  }

  #schedule(): void {
    if (this.#isFinishing || this.#otherParts) return
    this.#timer ??= setTimeout(() => this.#publishMeanwhile(), COMMIT_EVERY_MS).unref()
  }

  /** A failure is not the run's yet: `finish` tries again, and reports it if it lasts. */
  #publishMeanwhile(): void {
    const hasNews = this.#waiting.size > 0

    this.#inTurn(async () => {
      const mayPush = performance.now() >= this.#pushAfter
      if (this.#isFinishing || this.#otherParts || !(hasNews || mayPush)) return

      this.#hasUnpushed = !mayPush
      await this.#context.publisher.publish(mayPush)
      if (mayPush) this.#pushAfter = performance.now() + PUSH_EVERY_MS
    })
      .catch(() => {
        this.#pushAfter = performance.now() + PUSH_PAUSE_MS
      })
      .finally(() => {
        this.#timer = undefined
        if (this.#waiting.size > 0 || this.#hasUnpushed) this.#schedule()
      })
  }

  /** Runs one step at a time, each with everything that has been saved until its turn. */
  #inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(async () => {
      const edits = new Map(this.#waiting)
      await this.#context.publisher.edit(edits)
      for (const [path, edit] of edits) if (this.#waiting.get(path) === edit) this.#waiting.delete(path)

      await step()
    })
    this.#turn = done.catch(() => {})
    return done
  }
}

function describeHeldBack({ output, cause }: HeldBack): Problem {
  const isRejected = cause.code === 'MERGE_REJECTED'
  const why = isRejected ? cause.message : 'The run stopped before the merge could be validated.'

  return {
    code: isRejected ? cause.code : 'MERGE_POSTPONED',
    message: `Not published, because the file changed on the branch meanwhile. ${why}`,
    file: output,
    hint: 'Run again. The translations are saved.',
  }
}

function assertNoPseudoText(file: string, lock: Delivery['lock']): void {
  if (!parseLock(lock.text, lock.path).some(({ author }) => author.kind === 'pseudo')) return

  throw new DragomanError('PSEUDO_TEXT_REMAINS', 'Not published, because it still holds pseudo-localised text.', {
    file,
    hint: 'Run again, translate the remaining units by hand, or delete their pseudo-localised text.',
  })
}
