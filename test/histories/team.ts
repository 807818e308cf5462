// Plays a history in the working tree. Branches are trees in memory, and one folder holds whichever Dragoman is to see.
import type { Checkout } from './checkout.js'
import { Dice } from './dice.js'
import { EDITS, startProject } from './edits.js'
import type { History, Observer, Step } from './history.js'
import { mergeTrees, withConflictMarkers } from './merge.js'
import { translated } from './model.mjs'
import { Fault, joined, type Knowledge, learnt, NO_KNOWLEDGE, Rules } from './rules.js'
import { tokensIn } from './texts.js'
import { differences, isStaged, readFolder, Tree } from './tree.js'

export class Team {
  readonly #rules: Rules
  /** By the lockfile's text, so that it goes wherever a merge, a revert or a rename takes that file. */
  readonly #knowledge = new Map<string | undefined, Knowledge>()
  readonly #past: Tree[] = []
  #tree: Tree
  #otherBranch: { tree: Tree; ancestor: Tree } | undefined

  constructor(
    readonly history: History,
    readonly checkout: Checkout,
    readonly scratchFolder: string,
    readonly observe: Observer,
  ) {
    this.#tree = new Tree(history.format, new Map([['L10N.md', checkout.configFor(history.format)]]))
    this.#rules = new Rules(checkout, (tree, name) => this.#knowledgeOf(tree, name))
  }

  async play() {
    const { seed, steps } = this.history
    await this.checkout.driver.reset()
    this.checkout.driver.env.MODEL_TAKE = '0'
    startProject(this.#tree, new Dice(seed, -2))
    this.observe('start', this.#tree)

    for (const step of steps) {
      this.#past.push(this.#tree)
      try {
        await this.#take(step, new Dice(seed, step.id))
      } finally {
        this.observe(`${step.id} ${step.kind}`, this.#tree)
      }
      const isNew = differences(this.#tree.files, this.#past[this.#past.length - 1].files).length > 0
      if (isNew) await this.#rules.assertNothingStalePasses(this.#tree)
    }
  }

  async #take({ id, kind }: Step, dice: Dice) {
    if (kind === 'run') return this.#run()
    if (kind === 'stop' || kind === 'kill') return this.#interrupt(kind, dice)
    if (kind === 'approve' || kind === 'restore') return this.#review(kind, dice)
    if (kind === 'edit' || kind === 'redo') return this.#rewrite(kind, id, dice)
    if (kind === 'switchBranch') return this.#switchBranch()

    const before = this.#tree
    if (kind === 'merge') this.#merge(dice)
    else if (kind === 'revert') this.#tree = dice.pick(this.#past) as Tree
    else {
      this.#tree = before.with()
      EDITS[kind]({ tree: this.#tree, name: dice.pick(before.names), dice, id, past: this.#past })
    }

    this.#rules.noteEdit(before, this.#tree)
    // Asked again, a model gives another answer.
    if (kind === 'reject' || kind === 'deleteOutput') this.checkout.driver.env.MODEL_TAKE = String(id)
  }

  #switchBranch() {
    const { tree = this.#tree, ancestor = this.#tree } = this.#otherBranch ?? {}
    this.#otherBranch = { tree: this.#tree, ancestor }
    this.#tree = tree
  }

  /** With no branch open, the other side is one that left some steps ago and has changed one thing since. */
  #merge(dice: Dice) {
    const ours = this.#tree
    const { ancestor, tree: theirs } = this.#otherBranch ?? this.#quickBranch(dice)
    this.#tree = mergeTrees(ancestor, ours, theirs, dice, this.scratchFolder)
    this.#otherBranch = undefined

    for (const [path, our] of ours.files) {
      const their = theirs.files.get(path)
      const both = [our, their].map((lock) => this.#knowledge.get(lock) ?? NO_KNOWLEDGE)
      if (their && path.endsWith('.lock')) this.#knowledge.set(withConflictMarkers(our, their), joined(...both))
    }
  }

  #quickBranch(dice: Dice) {
    const ancestor = dice.pick(this.#past) as Tree
    const tree = ancestor.with()
    const edit = EDITS[dice.weighted({ correct: 2, translate: 2, reword: 1, insert: 1 })]

    edit({ tree, name: dice.pick(tree.names) as string, dice, id: 200 + dice.below(800), past: this.#past })
    return { ancestor, tree }
  }

  async #run() {
    const before = this.#tree
    this.#rules.noteDeletedOutputs(before)
    const known = joined(...before.names.map((name) => this.#knowledgeOf(before, name)))
    const [after, { problems, reviews }] = await this.checkout.apply(before, (driver) => driver.translate())
    this.#tree = after

    if (problems.length > 0) throw new Fault('run failed', JSON.stringify(problems))
    this.#rules.assertKept(tokensIn(before.keptText), after)

    // A page that cannot be matched with its source is left alone, and fails `check`.
    const isWhole = !reviews.some(({ code }) => code === 'ALIGNMENT_IN_DOUBT')
    if (isWhole) this.#rules.assertReturned(before, after, known)
    this.#rules.assertStayed(before, after)
    this.#learn(before, after, isWhole)
    if (differences(before.files, after.files).length === 0) return

    const [again] = await this.checkout.apply(after, (driver) => driver.translate())
    this.#rules.assertSame('second run', after, again)
  }

  /** A kill leaves the files as they were at that moment. Half of the time, the team goes on from there without a run. */
  async #interrupt(kind: 'stop' | 'kill', dice: Dice) {
    const before = this.#tree
    let stepsLeft = dice.below(4)
    let killed: Tree | undefined

    const onProgress = (stop: () => void) => {
      if (stepsLeft-- !== 0) return
      if (kind === 'kill') killed = before.with(readFolder(this.checkout.root))
      stop()
    }
    const [stopped] = await this.checkout.apply(before, (driver) => driver.translate({ onProgress }))
    const onDisk = killed ?? stopped
    // The team may well not commit a hidden file, and must lose no words by that.
    const left = onDisk.with(new Map([...onDisk.files].filter(([path]) => !isStaged(path))))
    if (stepsLeft >= 0) return this.#run()

    this.observe('interrupted', left)
    this.#rules.assertKept(tokensIn(before.keptText), left)
    const [resumed] = await this.checkout.apply(onDisk, (driver) => driver.translate())

    await this.#run()
    this.#rules.assertSame('resumed run', this.#tree, resumed)
    if (dice.oneIn(2)) return

    this.#learn(before, left, false)
    this.#tree = left
  }

  async #review(action: 'approve' | 'restore', dice: Dice) {
    const before = this.#tree
    const named = dice.oneIn(2) ? dice.pick(await this.checkout.ask(before, (driver) => driver.list())) : undefined
    const [after, units] = await this.checkout.apply(before, (driver) =>
      driver.review(action, { keys: named ? [named.key] : [] }),
    )
    this.#tree = after

    this.#rules.assertKept(tokensIn(before.keptText), after)
    this.#rules.accept(units)
    this.#learn(before, after, false)
  }

  /** A reviewer replaces one text, with their own or with the model's next. */
  async #rewrite(action: 'edit' | 'redo', id: number, dice: Dice) {
    const before = this.#tree
    const listed = await this.checkout.ask(before, (driver) => driver.list())
    const unit = dice.pick(listed)
    if (!unit) return

    const sources = unit.plurals?.map(({ source }) => source) ?? [unit.source].flat()
    const text = action === 'edit' ? sources.map((source) => translated(source, `p${id}`)) : undefined
    if (action === 'redo') this.checkout.driver.env.MODEL_TAKE = String(id)

    const [after, units] = await this.checkout.apply(before, (driver) =>
      driver.review(action, { paths: [unit.file], keys: [unit.key], text }),
    )
    this.#tree = after

    this.#rules.assertKept(tokensIn(before.keptText + (units.length > 0 ? (text ?? '') : '')), after)
    if (units.length > 0) this.#rules.discard(tokensIn([unit.translation].join()))
    // The rules cannot tell a page's equal blocks apart, so they do not say which of them the new text is owed to.
    const isRepeated = listed.some((other) => other !== unit && other.source === unit.source)
    if (isRepeated && !before.format.isKeyed) this.#rules.discard(tokensIn(text?.join()))
    this.#learn(before, after, false)
  }

  #knowledgeOf(tree: Tree, name: string) {
    return this.#knowledge.get(tree.files.get(tree.lockPath(name))) ?? NO_KNOWLEDGE
  }

  /** Short of a whole run, some units may be recorded and others not, so both views of the source stand. */
  #learn(before: Tree, after: Tree, isWholeRun: boolean) {
    for (const name of after.names) {
      const lock = after.files.get(after.lockPath(name))
      const known = this.#knowledgeOf(before, name)
      const now = learnt(known, name, before, after, isWholeRun)

      if (lock && isWholeRun) this.#knowledge.set(lock, now)
      else if (lock && !this.#knowledge.has(lock)) this.#knowledge.set(lock, joined(known, now))
    }
  }
}
