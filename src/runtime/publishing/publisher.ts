// Gets a run's work onto the branch. The run edits a tree of its own, and each push carries what that tree has gained
// since the last one over to the branch as it then is. Until a push succeeds, a ref keeps the commit.
import { randomUUID } from 'node:crypto'
import { DragomanError, type Problem } from '../contracts/index.js'
import { digest } from '../core/digest.js'
import type { Workspace } from '../core/workspace.js'
import type { Upstream } from './branches.js'
import { baseTrailer, type Foundation, fetchTips, follow, type Tips } from './follow.js'
import { deadlineAfter } from './git.js'
import { type HeldBack, isUnvalidated, type Merged, type TreeMerger } from './merge-trees.js'
import { ownPushLimit, type PushLimit } from './push-limit.js'
import type { Difference, Edits, Repository } from './repository.js'
import { UNPUSHED_REFS } from './unpushed.js'

export interface PublisherContext {
  workspace: Workspace
  repository: Repository
  upstream: Upstream
  merger: TreeMerger
  /** Names what a commit changes, given its paths. */
  subjectFor(paths: readonly string[]): string
}

type Carried = Omit<Merged, 'overlapped'>

const MOST_RACES = 40
/** How a host turns down a push that met another at the very same moment. */
const COLLISION = /cannot lock ref|failed to (lock|update ref)|stale info/
const MOST_COLLISIONS = 3

export class Publisher {
  /** Pushed by this run. */
  commits = 0
  readonly reviews: Problem[] = []
  /** The finished files that the last push had to leave out. */
  heldBack: readonly HeldBack[] = []
  readonly #context: PublisherContext
  readonly #guards: (() => Promise<void>)[] = []
  readonly #refs: string
  readonly #ownRef: string
  /** The refs of commits whose content is part of this run's tree. */
  readonly #keptRefs = new Set<string>()
  #pushLimit: PushLimit
  #foundation: Foundation
  #tree: string
  /** The run's tree without the work that the branch lacks. */
  #publishedTree: string

  private constructor(context: PublisherContext, foundation: Foundation) {
    const { upstream, repository } = context
    const project = digest(JSON.stringify([upstream.remote, upstream.branch, upstream.base, repository.facts.prefix]))

    this.#context = context
    this.#refs = `${UNPUSHED_REFS}/${project}`
    this.#ownRef = `${this.#refs}/${randomUUID().slice(0, 8)}`
    this.#pushLimit = ownPushLimit(context.workspace.clock)
    this.#foundation = foundation
    this.#tree = foundation.tree
    this.#publishedTree = foundation.tree
  }

  static async open(context: PublisherContext, tips: Tips): Promise<Publisher> {
    const publisher = new Publisher(context, await follow(context.repository, context.upstream, context.merger, tips))
    await publisher.#adoptUnpushed()
    return publisher
  }

  get tree(): string {
    return this.#tree
  }

  /** The branch as it was last seen or pushed. */
  get foundation(): Foundation {
    return this.#foundation
  }

  /** What the run has made and the branch lacks. */
  unpublished(): Promise<Map<string, Difference>> {
    return this.#context.repository.diff(this.#publishedTree, this.#tree)
  }

  guard(confirm: () => Promise<void>): void {
    this.#guards.push(confirm)
  }

  limitPushes(limit: PushLimit): void {
    this.#pushLimit = limit
  }

  async edit(edits: Edits): Promise<void> {
    this.#tree = await this.#context.repository.writeTree(this.#tree, edits)
  }

  /** Brings what others have pushed or left unpushed into the run's tree. */
  async catchUp(): Promise<void> {
    await this.#look()
    this.#tree = (await this.#carryOver({ mayHoldBack: false })).tree
    this.#publishedTree = this.#foundation.tree
    await this.#adoptUnpushed()
  }

  /** Commits and pushes whatever is new. With `push` false, it only commits. */
  async publish(push = true): Promise<void> {
    const { workspace } = this.#context
    let collisions = 0

    for (let races = 0; ; races++) {
      const foundation = this.#foundation
      const carried = await this.#carryOver({ mayHoldBack: true })
      const { tree, reviews } = carried
      if (tree === foundation.tree && !foundation.isUrgent) return this.#settle(carried)

      await this.#confirm()
      const commits = await this.#commit(foundation, tree)
      const tip = commits.at(-1) as string
      if (tree !== foundation.tree) await this.#keep(tip)
      if (!push) return

      const refusal = await this.#push(tip, foundation.tip)
      // If the remote cannot be read either, the refusal already says why.
      if (refusal !== undefined) await this.#look().catch((error) => rethrowUnlessUnreachable(error))

      if (refusal === undefined || this.#foundation.tip === tip) {
        this.commits += commits.length
        this.#foundation = { ...foundation, tip, tree, parents: [tip], isAhead: true, isUrgent: false, reviews: [] }
        return this.#settle({ ...carried, reviews: [...foundation.reviews, ...reviews] })
      }

      const lostRace =
        this.#foundation.tip !== foundation.tip || (COLLISION.test(refusal) && ++collisions <= MOST_COLLISIONS)
      if (!lostRace && !this.#keepOldHistory(refusal)) throw this.#refused(refusal)
      if (races === MOST_RACES) throw this.#refused('Other pushes kept arriving first.')
      await workspace.clock.sleep(workspace.random() * 50 * Math.min(races, 10))
    }
  }

  /** Returns why the host refused. */
  async #push(commit: string, expected: string | undefined): Promise<string | undefined> {
    const { workspace, upstream } = this.#context
    const countPush = upstream.hasRemote ? await this.#pushLimit(deadlineAfter(workspace.signal)) : undefined

    try {
      await this.#confirm()
      return await upstream.host.push(upstream.branch, commit, expected)
    } finally {
      await countPush?.()
    }
  }

  async #look(): Promise<void> {
    const { repository, upstream, merger } = this.#context
    const tips = await fetchTips(repository, upstream)
    if (tips.tip === this.#foundation.tip && tips.base === this.#foundation.base) return

    this.#foundation = await follow(repository, upstream, merger, tips).catch((error) => {
      if (!isUnvalidated(error) || tips.base === this.#foundation.base) throw error
      // Following the base can wait for the next run, and the finished files need not.
      return follow(repository, upstream, merger, { ...tips, base: this.#foundation.base })
    })
  }

  /** The branch with the run's unpublished work. */
  async #carryOver({ mayHoldBack }: { mayHoldBack: boolean }): Promise<Carried> {
    const { tree } = this.#foundation
    if (this.#tree === this.#publishedTree) return { tree, reviews: [], heldBack: [] }
    if (tree === this.#publishedTree) return { tree: this.#tree, reviews: [], heldBack: [] }

    const { merger, upstream } = this.#context
    return merger.merge({
      ancestor: this.#publishedTree,
      ours: tree,
      theirs: this.#tree,
      oursName: upstream.branch,
      mayHoldBack,
    })
  }

  /** The new commits, oldest first: one that follows the base, where that is needed, and one with the work. */
  async #commit(foundation: Foundation, tree: string): Promise<string[]> {
    const { repository, upstream, subjectFor } = this.#context
    const { parents, base } = foundation
    const trailer = baseTrailer(upstream, base)
    const commits: string[] = []

    if (parents.length > 1 || (await repository.treeOf(parents[0] as string)) !== foundation.tree) {
      const subject =
        parents.length > 1 ? 'Merge the base into the translations' : 'Move the translations to the rewritten base'
      commits.push(await repository.commit(foundation.tree, parents, `${subject}\n${trailer}`))
    }
    if (tree !== foundation.tree) {
      const subject = subjectFor([...(await repository.diff(foundation.tree, tree)).keys()])
      commits.push(await repository.commit(tree, commits.length > 0 ? commits : parents, `${subject}\n${trailer}`))
    }
    return commits
  }

  /** Where a host forbids forced pushes, the old tip becomes a parent. False if the refusal has another cause. */
  #keepOldHistory(refusal: string): boolean {
    const { tip, parents, base } = this.#foundation
    if (!tip || parents.includes(tip) || !/non-fast-forward|force[- ]push/i.test(refusal)) return false

    this.#foundation = { ...this.#foundation, parents: [tip, base] }
    return true
  }

  async #adoptUnpushed(): Promise<void> {
    const { repository, merger, upstream } = this.#context

    for (const [ref, commit] of repository.refs(this.#refs)) {
      if (this.#keptRefs.has(ref)) continue

      const merged = await merger.merge({
        ancestor: `${commit}^`,
        ours: this.#tree,
        theirs: commit,
        oursName: upstream.branch,
        mayHoldBack: true,
      })
      // A rejected file is planned again, from the branch's version and the checkpoints, and can then be repaired.
      for (const { cause } of merged.heldBack) if (cause.code !== 'MERGE_REJECTED') throw cause

      this.#tree = merged.tree
      this.#keptRefs.add(ref)
      this.reviews.push(...merged.reviews)
    }
  }

  /** Makes one ref stand for all unpushed work, or none when `commit` is undefined. */
  async #keep(commit: string | undefined): Promise<void> {
    const refs = new Map<string, string | undefined>([...this.#keptRefs].map((ref) => [ref, undefined]))
    if (commit) refs.set(this.#ownRef, commit)
    if (refs.size > 0) await this.#context.repository.updateRefs(refs)

    this.#keptRefs.clear()
    if (commit) this.#keptRefs.add(this.#ownRef)
  }

  async #settle({ reviews, heldBack }: Carried): Promise<void> {
    this.#publishedTree = await this.#treeWithout(heldBack)
    this.heldBack = heldBack
    for (const review of reviews) this.reviews.push(review)
    await this.#keep(heldBack.length > 0 ? await this.#commitUnpublished() : undefined)
  }

  /** The run's tree, with these files as they were last published. */
  async #treeWithout(heldBack: readonly HeldBack[]): Promise<string> {
    if (heldBack.length === 0) return this.#tree

    const { repository } = this.#context
    const held = new Set(heldBack.flatMap(({ paths }) => paths))
    const changes = [...(await this.unpublished())].filter(([path]) => held.has(path))
    return repository.writeTree(this.#tree, new Map(changes.map(([path, { before }]) => [path, before])))
  }

  /** A commit whose change is what the branch still lacks. */
  async #commitUnpublished(): Promise<string> {
    const { repository, upstream } = this.#context
    const published = await repository.commit(this.#publishedTree, [], 'Published\n')
    return repository.commit(this.#tree, [published], `Held back\n${baseTrailer(upstream, this.#foundation.base)}`)
  }

  async #confirm(): Promise<void> {
    for (const confirm of this.#guards) await confirm()
  }

  #refused(reason: string): DragomanError {
    const { remote, branch } = this.#context.upstream
    const kept = this.#keptRefs.has(this.#ownRef) ? `The work is committed as ${this.#ownRef}. ` : ''

    return new DragomanError('PUSH_REFUSED', `The push to ${branch} on ${remote} failed:\n${reason}`, {
      hint: `${kept}Fix the cause and run again: nothing is translated twice.`,
    })
  }
}

function rethrowUnlessUnreachable(error: unknown): void {
  if (!(error instanceof DragomanError) || error.code !== 'REMOTE_UNREACHABLE') throw error
}
