// Pairs a target's blocks with the source's: first by locked hashes, then by structure between those.
import { closeLengths, likeness, sharedStems } from './likeness.js'
import { isLocked, orderMemo, PAGE_START } from './memos.js'
import type { Slot } from './page.js'
import {
  cachedProfile,
  type Recogniser,
  type SourceBlock,
  type SourceText,
  type TargetBlock,
  type TargetText,
  textOf,
  unpairedBeside,
} from './recognise.js'
import { bestPairs, pairingCost } from './sequence.js'

const CERTAIN = 100
const LANDMARK = 10
/** A new source block beside a translation whose source text is gone is probably that text, edited. */
const EDITED_SOURCE = 3
const SAME_KIND = 1
/** Two candidates whose likeness differs by less than this cannot be told apart. */
const TOO_CLOSE = 0.1

const MANY_SHARED_STEMS = 0.4
const LONGER_THAN_A_NOTE = 120

/** Comparisons allowed for a page, which keep the time linear in its size. */
const BASE_BUDGET = 1_000_000
const BUDGET_PER_BLOCK = 100

/** The share of the source's slots that the lock finds translated in the target block. */
function lockedShare(source: SourceBlock, target: TargetBlock): number {
  const found = source.slots.filter(({ content }, at) =>
    target.slots.length === source.slots.length
      ? target.slots[at]?.wording.contents.has(content)
      : target.slots.slice(Math.max(0, at - 2), at + 3).some(({ wording }) => wording.contents.has(content)),
  )
  return found.length / source.slots.length
}

function isProven(source: SourceBlock | undefined): boolean {
  return source?.target !== undefined && lockedShare(source, source.target) > 0.5
}

export function isKeyless({ block }: SourceBlock | TargetBlock): boolean {
  return !block.keyed
}

function pair(source: SourceBlock, target: TargetBlock): void {
  if (source.target) source.target.source = undefined
  if (target.source) target.source.target = undefined

  source.target = target
  target.source = source
}

export class Matcher<S extends Slot> {
  doubt: string | undefined
  /** For a new block that took the place of an old one: a lock id that stands for the old one. */
  private readonly replaced = new Map<SourceBlock, string>()
  private readonly known: Recogniser<S>
  private readonly targets: readonly TargetBlock<S>[]
  private budget: number

  constructor(known: Recogniser<S>, targets: readonly TargetBlock<S>[]) {
    this.known = known
    this.targets = targets
    this.budget = BASE_BUDGET + BUDGET_PER_BLOCK * (known.source.length + targets.length)
  }

  match(): void {
    const [sources, targets] = [this.known.source.filter(isKeyless), this.targets.filter(isKeyless)]
    const kinds = (blocks: readonly (SourceBlock | TargetBlock)[]): string => blocks.map((b) => b.block.kind).join()

    if (!this.known.hasHistory && kinds(sources) === kinds(targets)) {
      for (const [at, block] of sources.entries()) pair(block, targets[at] as TargetBlock)
      return
    }

    this.findReplacements()
    this.pairUniqueContents()
    this.pairRuns()
    if (this.pairMovedRepeats()) this.pairRuns()
    this.pairMovedCorrection()
    this.pairFirstOfRepeats()
  }

  /** A person deleted one of two equal blocks in a row. Which one must not depend on what changes around them. */
  private pairFirstOfRepeats(): void {
    let vacancies: SourceBlock[] = []

    for (const block of this.known.source.filter(isKeyless)) {
      const { target, signature, slots } = block
      const [vacancy] = vacancies
      if (vacancy?.signature !== signature || vacancy.block.markup !== block.block.markup) vacancies = []

      if (target && vacancies.length === 0) continue
      if (target) pair(vacancies.shift() as SourceBlock, target)
      if (slots.every(({ content }) => content.inLock >= content.inSource)) vacancies.push(block)
    }
  }

  /** A person corrected a block, and the source moved it. It would otherwise count as deleted, and theirs as a note. */
  private pairMovedCorrection(): void {
    const { source } = this.known
    const hasMoved = (block: SourceBlock): boolean => !this.known.wereNeighbours(source[block.index - 1], block)
    const isNew = ({ slots, knownInsertion }: TargetBlock): boolean =>
      !knownInsertion && slots.every(({ wording }) => wording.ids.size === 0)

    const [block, otherBlock] = source.filter(isKeyless).filter((own) => !own.target && own.locked && hasMoved(own))
    const [target, otherTarget] = this.targets.filter(isKeyless).filter((own) => !own.source && isNew(own))
    if (!block || !target || otherBlock || otherTarget || block.block.kind !== target.block.kind) return

    if (closeLengths(cachedProfile(block), cachedProfile(target)) > 0.5) pair(block, target)
  }

  private pairRuns(): void {
    const { source } = this.known
    const anchors = source.filter(({ target }) => target)
    for (const anchor of [undefined, ...anchors]) this.pairRun(anchor?.index ?? -1, anchor?.target?.index ?? -1, 1)
    // Also search backwards from each paired block, which finds the blocks whose predecessor has moved away.
    for (const anchor of anchors) this.pairRun(anchor.index, anchor.target?.index ?? 0, -1)
    if (anchors.length > 0) this.pairRun(source.length, this.targets.length, -1)
  }

  /** Sets `doubt` if a person's text could just as well be the translation of an unpaired block beside its own. */
  checkGuesses(targets: readonly TargetBlock<S>[]): void {
    const { source, hasHistory } = this.known
    const missing = source.filter(isKeyless).filter(({ target, locked }) => !target && !locked)
    if (missing.length === 0) return

    const strays = targets.filter(isKeyless).filter((target) => !target.source)
    if (!hasHistory && strays.length * 2 >= targets.length) {
      this.doubt ??= "Its structure is too different from the source's."
    }

    for (const block of missing) {
      for (const rival of [source[block.index - 1], source[block.index + 1]]) {
        const target = rival?.target
        if (!target || rival.locked || target.slots.some(({ wording }) => wording.ids.size > 0)) continue
        if (this.score(block, target) < Math.max(SAME_KIND, this.score(rival, target) - TOO_CLOSE)) continue
        if (textOf(block.block) === textOf(rival.block) || block.slots.every(({ slot }) => slot.verbatim)) continue

        const lines = [block, rival].map(({ block }) => block.line).sort((a, b) => a - b)
        this.doubt ??= `Line ${target.block.line} could be the translation of line ${lines.join(' or ')} of the source.`
      }
    }
  }

  /** For a new block that a guess paired with a person's text: a former id, which has the runtime ask for review. */
  reviewId(block: SourceBlock): string | undefined {
    const { target, index, locked } = block
    if (this.replaced.has(block) || locked || !target?.block.splittable) return this.replaced.get(block)

    const isGuess =
      this.known.hasHistory && sharedStems(cachedProfile(block), cachedProfile(target)) < MANY_SHARED_STEMS
    return isGuess ? this.known.successorIds(this.known.source[index - 1])[0] : undefined
  }

  private findReplacements(): void {
    const { source, locked } = this.known
    if (source.every((block) => block.locked)) return

    const memoOf = (previous: SourceBlock | undefined, next: SourceBlock) =>
      orderMemo(previous?.signature ?? PAGE_START, next.signature)
    const current = new Set(source.map((block) => locked.idOf(memoOf(source[block.index - 1], block).key)))
    const formerSuccessors = new Map<string | undefined, string | undefined>()

    let before: SourceBlock | undefined
    let run: SourceBlock[] = []
    for (const after of [...source, undefined]) {
      if (after && !after.locked) {
        run.push(after)
        continue
      }

      if (run.length > 0 && !(after && isLocked(locked, memoOf(before, after)))) {
        if (!formerSuccessors.has(before?.signature)) {
          const former = this.known.successorIds(before).find((id) => !current.has(id))
          formerSuccessors.set(before?.signature, former)
        }
        const id = formerSuccessors.get(before?.signature)
        if (id !== undefined) for (const block of run) this.replaced.set(block, id)
      }
      before = after
      run = []
    }
  }

  private pairUniqueContents(): void {
    const firstHolders = new Map<TargetText, TargetBlock>()
    const repeated = new Set<TargetText>()
    for (const target of this.targets.filter(isKeyless)) {
      for (const { wording } of target.slots) {
        if (firstHolders.has(wording)) repeated.add(wording)
        else firstHolders.set(wording, target)
      }
    }

    // A text has a holder only if no other block could be its translation.
    const holders = new Map<SourceText, TargetBlock | undefined>()
    for (const [wording, target] of firstHolders) {
      const isUnique = !repeated.has(wording) && wording.ids.size === 1
      for (const content of wording.contents.keys())
        holders.set(content, isUnique && !holders.has(content) ? target : undefined)
    }

    for (const source of this.known.source.filter(isKeyless)) {
      const unique = source.slots.find(({ content }) => content.inSource === 1 && holders.get(content))
      const target = unique && holders.get(unique.content)
      if (target && !target.source) pair(source, target)
    }
  }

  private pairRun(sourceIndex: number, targetIndex: number, step: 1 | -1): void {
    const sources = unpairedBeside(this.known.source, sourceIndex, step)
    const targets = unpairedBeside(this.targets, targetIndex, step)
    if (sources.length === 0 || targets.length === 0) return

    this.budget -= pairingCost(sources.length, targets.length)
    if (this.budget < 0) {
      this.doubt ??= 'Too much of it differs from the source.'
      return
    }
    for (const [a, b] of bestPairs(sources, targets, (a, b) => this.score(a, b))) pair(a, b)
  }

  private score(source: SourceBlock, target: TargetBlock): number {
    if (source.block.keyed || target.block.keyed) return 0

    // Of two equal blocks, the one between its old neighbours has the better claim.
    const share = lockedShare(source, target)
    if (share > 0.5) return CERTAIN * share + source.oldNeighbours

    const mayBeEdit =
      !source.locked || source.oldNeighbours === 0 ? target.slots.some(({ wording }) => wording.gone) : false
    const alike = (): number => likeness(cachedProfile(source), cachedProfile(target))
    if (source.block.kind !== target.block.kind) {
      const isProse = ({ slots }: SourceBlock | TargetBlock): boolean => slots.length === 1 && !slots[0]?.slot.verbatim
      return mayBeEdit && isProse(source) && isProse(target) ? SAME_KIND : 0
    }

    const { landmark } = source.block
    const bonus = LANDMARK * share + (landmark !== undefined && landmark === target.block.landmark ? LANDMARK : 0)
    if (mayBeEdit) return SAME_KIND + EDITED_SOURCE + bonus + alike()
    if (target.knownInsertion) return 0
    if (textOf(source.block) === textOf(target.block)) return SAME_KIND + LANDMARK + bonus
    if (bonus === 0 && !this.mayBeRewritten(source, target)) return 0

    return SAME_KIND + bonus + alike() + (source.locked ? source.oldNeighbours / 4 : 0)
  }

  /** Whether a person may have written this target block as the translation of this source block. */
  private mayBeRewritten(source: SourceBlock, target: TargetBlock): boolean {
    if (source.block.landmark !== undefined) return source.locked
    if (target.slots.every(({ wording }) => wording.ids.size > 0)) {
      // It is locked as another block's translation, so only an unchanged block in its old place may claim it.
      return target.slots.every(({ wording }) => !wording.gone) && source.locked && source.oldNeighbours > 0
    }
    if (!this.known.hasHistory) return likeness(cachedProfile(source), cachedProfile(target)) > 0.2
    if (source.locked && source.oldNeighbours > 0) return true

    const [a, b] = [cachedProfile(source), cachedProfile(target)]
    if (this.replaced.has(source)) return !source.block.splittable || likeness(a, b) > 0.3

    // Both files gained a block here. One may be a translator's note, so they must look alike.
    if (source.locked || !source.block.splittable) return likeness(a, b) > 0.6
    if (sharedStems(a, b) >= MANY_SHARED_STEMS) return closeLengths(a, b) > 0.5

    return a.length > LONGER_THAN_A_NOTE && closeLengths(a, b) > 0.75
  }

  /** A repeated text cannot be paired by its hash alone. If it has moved, any unclaimed translation of it will do. */
  private pairMovedRepeats(): boolean {
    const strays = new Map<SourceText, TargetBlock[]>()
    const seen = new Map<object, TargetBlock[]>()

    for (const target of this.targets.filter(isKeyless).reverse()) {
      const wording = target.slots[0]?.wording
      if (isProven(target.source) || target.knownInsertion || wording === undefined) continue

      const group = seen.get(wording) ?? []
      if (group.length === 0) for (const content of wording.contents.keys()) strays.set(content, group)
      group.push(target)
      seen.set(wording, group)
    }

    let found = false
    for (const source of strays.size > 0 ? this.known.source.filter(isKeyless) : []) {
      const [first] = source.slots
      if (isProven(source) || first === undefined) continue

      const group = strays.get(first.content)
      const target = group?.at(-1)
      if (target === undefined || lockedShare(source, target) < 1) continue

      group?.pop()
      pair(source, target)
      found = true
    }
    return found
  }
}
