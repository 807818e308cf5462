// Plays a history through real git. People edit the base and the translation branch, and Dragoman runs with `--publish`.
import { spawnSync } from 'node:child_process'
import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Checkout } from './checkout.js'
import { Dice } from './dice.js'
import { type Driver, type DriverFactory, ENV, type RunOptions } from './drivers.js'
import { EDITS, OUTPUT_EDITS, startProject } from './edits.js'
import type { History, Observer, Step } from './history.js'
import { Fault, joined, type Knowledge, learnt, NO_KNOWLEDGE, Rules } from './rules.js'
import { tokensIn } from './texts.js'
import { readFolder, Tree, writeFolder } from './tree.js'

const BASE = 'main'
const BRANCH = 'l10n/translations'

/** Undefined if git fails. */
function git(cwd: string, ...args: string[]) {
  const { status, stdout } = spawnSync('git', args, { cwd, env: ENV, encoding: 'utf8' })
  return status === 0 ? stdout.trim() : undefined
}

/** The repository that everyone pushes to. Its working tree is only a place to read and make commits. */
class Host {
  constructor(readonly root: string) {
    mkdirSync(root, { recursive: true })
    git(root, 'init', '--template=', '--initial-branch=unused')
  }

  tip(branch: string) {
    return git(this.root, 'rev-parse', '--verify', `refs/heads/${branch}`)
  }

  setTip(branch: string, commit: string | undefined) {
    git(this.root, 'update-ref', ...(commit ? [`refs/heads/${branch}`, commit] : ['-d', `refs/heads/${branch}`]))
  }

  read(tree: string) {
    git(this.root, 'read-tree', '-u', '--reset', tree)
    return readFolder(this.root)
  }

  commit(branch: string, { files }: Tree, parents: (string | undefined)[]) {
    writeFolder(this.root, files, readFolder(this.root))
    git(this.root, 'add', '--all')

    const tree = git(this.root, 'write-tree') as string
    const flags = parents.flatMap((parent) => (parent ? ['-p', parent] : []))
    this.setTip(branch, git(this.root, 'commit-tree', '-m', 'Change', ...flags, tree))
  }

  /** What the base would hold if the pull request were merged. Undefined if it has conflicts. */
  merged() {
    const tree = this.tip(BRANCH) ? git(this.root, 'merge-tree', '--write-tree', BASE, BRANCH) : BASE
    return tree ? this.read(tree) : undefined
  }
}

export class PublishingTeam {
  readonly #host: Host
  readonly #clone: string
  readonly #driver: Driver
  readonly #rules: Rules
  readonly #past: Tree[] = []
  /** No lockfile is ever thrown away here, so what any run has seen of a document counts. */
  readonly #knowledge = new Map<string, Knowledge>()
  #base: Tree

  constructor(
    readonly history: History,
    checkout: Checkout,
    readonly folder: string,
    driverFor: DriverFactory,
    readonly observe: Observer,
  ) {
    this.#host = new Host(join(folder, 'host'))
    this.#base = new Tree(history.format, new Map([['L10N.md', checkout.configFor(history.format)]]))
    this.#rules = new Rules(checkout, (_, name) => this.#knowledge.get(name) ?? NO_KNOWLEDGE)
    this.#clone = join(folder, 'clone')

    startProject(this.#base, new Dice(history.seed, -2))
    this.#host.commit(BASE, this.#base, [])
    git(folder, 'clone', '--template=', `--branch=${BASE}`, this.#host.root, this.#clone)
    this.#driver = driverFor(this.#clone)
  }

  async play() {
    this.observe('start', this.#base)

    try {
      for (const step of this.history.steps) {
        this.#past.push(this.#base)
        await this.#take(step, new Dice(this.history.seed, step.id))
      }
    } finally {
      await this.#driver.close()
      rmSync(this.folder, { recursive: true, force: true })
    }
  }

  async #take({ id, kind }: Step, dice: Dice) {
    if (kind === 'run') return this.#run(`${id} run`)
    if (kind === 'stop' || kind === 'kill') return this.#interrupt(`${id} ${kind}`, kind, dice)
    if (kind === 'approve' || kind === 'restore') return this.#review(`${id} ${kind}`, kind)
    if (kind === 'mergePullRequest') return this.#mergePullRequest(`${id} ${kind}`, dice)

    const tip = kind in OUTPUT_EDITS && !dice.oneIn(3) ? this.#host.tip(BRANCH) : undefined
    const before = tip ? this.#base.with(this.#host.read(tip)) : this.#base
    const tree = before.with()
    EDITS[kind]({ tree, name: dice.pick(tree.names), dice, id, past: this.#past })

    this.#host.commit(tip ? BRANCH : BASE, tree, [tip ?? BASE])
    this.#rules.noteEdit(before, tree)
    this.observe(`${id} ${kind} on ${tip ? BRANCH : BASE}`, tree)

    if (!tip) this.#base = tree
    if (kind === 'reject' || kind === 'deleteOutput') this.#driver.env.MODEL_TAKE = String(id)
  }

  /** With a merge commit or squashed. The branch may be left standing. */
  async #mergePullRequest(title: string, dice: Dice) {
    const [tip, files] = [this.#host.tip(BRANCH), this.#host.merged()]
    if (!tip || !files) return

    const isSquashed = dice.oneIn(2)
    this.#base = this.#base.with(files)
    this.#host.commit(BASE, this.#base, isSquashed ? [BASE] : [BASE, tip])
    if (dice.oneIn(2)) this.#host.setTip(BRANCH, undefined)

    this.observe(`${title}${isSquashed ? ', squashed' : ''}`, this.#base)
    await this.#rules.assertNothingStalePasses(this.#base)
  }

  /** Has Dragoman work in an up-to-date clone. Returns the result, and what the pull request then proposes. */
  async #publish<Result>(
    title: string,
    action: () => Promise<Result>,
    isWholeRun = false,
  ): Promise<[Tree | undefined, Result]> {
    const tip = this.#host.tip(BRANCH)
    const branch = tip ? this.#base.with(this.#host.read(tip)) : this.#base
    const tokens = tokensIn(this.#base.keptText + branch.keptText).filter((own) => !this.#rules.isDiscarded(own))

    git(this.#clone, 'pull', '--ff-only', 'origin', BASE)
    const result = await action()
    // A branch that was squashed and left standing may conflict with the base, but it is not proposed again.
    const files = this.#host.merged() ?? (this.#host.tip(BRANCH) === tip && isWholeRun ? this.#base.files : undefined)
    const proposed = files && this.#base.with(files)
    this.#rules.assertSame('working tree changed', this.#base, this.#base.with(readFolder(this.#clone)))
    if (!proposed) return [undefined, result]

    this.observe(title, proposed)
    this.#rules.assertKept(tokens, proposed)
    return [proposed, result]
  }

  #translate(title: string, options?: RunOptions) {
    return this.#publish(title, () => this.#driver.translate({ publish: true, ...options }), !options)
  }

  async #run(title: string) {
    const [proposed, { problems }] = await this.#translate(title)
    if (problems.length > 0) throw new Fault('run failed', JSON.stringify(problems))
    if (!proposed) throw new Fault('conflict', 'the pull request cannot be merged after a run')

    await this.#rules.assertNothingStalePasses(proposed)
    this.#learn(proposed)

    const tip = this.#host.tip(BRANCH)
    await this.#driver.translate({ publish: true })
    if (this.#host.tip(BRANCH) === tip) return proposed

    this.#rules.assertSame('second run', proposed, proposed.with(this.#host.merged()))
    throw new Fault('second run', 'the branch has a new commit')
  }

  /** A kill is a stop whose last push never arrived, and whose checkpoints are lost with its machine. */
  async #interrupt(title: string, kind: 'stop' | 'kill', dice: Dice) {
    const tip = this.#host.tip(BRANCH)
    let stepsLeft = dice.below(2)

    await this.#translate('interrupted', { onProgress: (stop) => stepsLeft-- === 0 && stop() })
    if (kind === 'kill') this.#host.setTip(BRANCH, tip)
    const [resumed] = await this.#translate('resumed')

    this.#host.setTip(BRANCH, tip)
    const unbroken = await this.#run(title)
    this.#rules.assertSame('resumed run', unbroken, resumed ?? this.#base)
  }

  async #review(title: string, action: 'approve' | 'restore') {
    const [proposed, units] = await this.#publish(title, () => this.#driver.review(action, { publish: true }))

    this.#rules.accept(units)
    if (proposed) await this.#rules.assertNothingStalePasses(proposed)
  }

  #learn(proposed: Tree) {
    this.#past.push(proposed)

    for (const name of proposed.names) {
      const known = this.#knowledge.get(name) ?? NO_KNOWLEDGE
      this.#knowledge.set(name, joined(known, learnt(known, name, proposed, proposed)))
    }
  }
}
