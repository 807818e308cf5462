// Front matter is the one part of a page that has keys. Its fields are matched by those, in whatever order they stand.
import type { Field, Slot } from './page.js'
import type { SourceBlock, SourceText, TargetBlock, TargetText } from './recognise.js'
import { bestPairs } from './sequence.js'

/** A field of the source, of the target, or of both. */
export interface FieldMatch {
  source?: Field
  target?: Field
  /** In the order in which they are written. */
  children: FieldMatch[]
  /** The two have values of different shapes, which cannot be merged. This file's is written. */
  winner?: 'source' | 'target'
}

type FieldPair = [source: Field, target: Field]

/** What an item can be known by: a text that is translated, or the wording or the lock id of a line that is copied. */
type Mark = SourceText | string

/** Pairing the items of longer lists by their likeness would take quadratic time. */
const MOST_ITEMS_COMPARED = 200
const LEAD = /^[\s-]*/

/** The blocks of a field and of all that is inside it. */
export function blocksOf<B>(field: Field | undefined, blocks: readonly B[]): B[] {
  if (field === undefined) return []

  const own = blocks[field.block ?? -1]
  return [...(own ? [own] : []), ...field.children.flatMap((child) => blocksOf(child, blocks))]
}

/** Pairs the blocks of two pages' front matter. */
export class FieldMatcher<S extends Slot> {
  /** The source has put the items of a list in another order. */
  reordered = false
  private readonly sources: readonly SourceBlock<S>[]
  private readonly targets: readonly TargetBlock<S>[]
  private readonly hasMoved: (block: SourceBlock<S>) => boolean

  constructor(
    sources: readonly SourceBlock<S>[],
    targets: readonly TargetBlock<S>[],
    hasMoved: (block: SourceBlock<S>) => boolean,
  ) {
    this.sources = sources
    this.targets = targets
    this.hasMoved = hasMoved
  }

  match(source: Field | undefined, target: Field | undefined): FieldMatch {
    if (!source || !target) return alone(source, target)

    const isAlike = source.shape === target.shape
    if (!isAlike && this.isOutdated(source, target)) return { ...alone(source, undefined), target, winner: 'source' }

    this.pairBlocks(source, target)
    if (!isAlike) return { ...alone(undefined, target), source, winner: 'target' }

    return { source, target, children: this.matchChildren(source, target) }
  }

  /** Whether the target's field was made from something other than the source's present one. */
  private isOutdated(source: Field, target: Field): boolean {
    const own = blocksOf(source, this.sources)
    const contents = own.flatMap(({ slots }) => slots.map(({ content }) => content))
    const translations = blocksOf(target, this.targets).filter(({ knownInsertion }) => !knownInsertion)
    const wordings = translations.flatMap(({ slots }) => slots.map(({ wording }) => wording))
    const isOfAnother = ({ ids, contents: held }: TargetText): boolean =>
      ids.size > 0 && !contents.some((content) => held.has(content))

    return own[0]?.copiedAs === undefined && wordings.some(isOfAnother)
  }

  private pairBlocks(source: Field, target: Field): void {
    const [own, translated] = [this.sources[source.block ?? -1], this.targets[target.block ?? -1]]
    if (!own || !translated) return

    own.target = translated
    translated.source = own
  }

  private matchChildren(source: Field, target: Field): FieldMatch[] {
    const itemsOf = ({ children }: Field): Field[] => children.filter(({ name }) => name === undefined)
    const items = this.pairItems(itemsOf(source), itemsOf(target))
    const pairs = [...pairByName(source.children, target.children), ...items]
    const matches = new Map<Field, FieldMatch>()

    for (const [own, translated] of pairs) {
      const match = this.match(own, translated)
      matches.set(own, match).set(translated, match)
    }

    const inSource = source.children.map((field) => matches.get(field) ?? alone(field, undefined))
    const inTarget = target.children.map((field) => matches.get(field) ?? alone(undefined, field))
    const followsSource = items.length > 1 && this.isReordered(inSource, inTarget)
    this.reordered ||= followsSource

    return followsSource ? interleaved(inSource, inTarget) : interleaved(inTarget, inSource)
  }

  private isReordered(inSource: readonly FieldMatch[], inTarget: readonly FieldMatch[]): boolean {
    const [ours, theirs] = [inSource.filter(isPaired), inTarget.filter(isPaired)]
    if (ours.every((match, at) => match === theirs[at])) return false

    return ours.some(({ source }) => blocksOf(source, this.sources).slice(0, 1).some(this.hasMoved))
  }

  /** Items have no keys. One is known by a locked text or a copied line that no other has, or else by its place. */
  private pairItems(sources: readonly Field[], targets: readonly Field[]): FieldPair[] {
    const sourceMarks = new Map(sources.map((item) => [item, this.marksInSource(item)]))
    const targetMarks = new Map(targets.map((item) => [item, this.marksInTarget(item)]))
    const [inSource, inTarget] = [soleHolders(sourceMarks), soleHolders(targetMarks)]
    const pairs: FieldPair[] = []
    const paired = new Set<Field>()

    // A text says more than a line such as an icon's, which may have passed to another item.
    for (const [mark, item] of [...inSource].sort(([a], [b]) => Number(isCopied(a)) - Number(isCopied(b)))) {
      const other = inTarget.get(mark)
      if (!item || !other || paired.has(item) || paired.has(other)) continue

      pairs.push([item, other])
      paired.add(item).add(other)
    }

    const isInserted = (item: Field): boolean => blocksOf(item, this.targets).every((block) => block.knownInsertion)
    const left = sources.filter((item) => !paired.has(item))
    const right = targets.filter((item) => !paired.has(item) && !isInserted(item))
    if (left.length === right.length || Math.max(left.length, right.length) > MOST_ITEMS_COMPARED) {
      return [...pairs, ...right.flatMap((item, at): FieldPair[] => (left[at] ? [[left[at], item]] : []))]
    }

    const score = (a: Field, b: Field): number =>
      1 + [...(sourceMarks.get(a) ?? [])].filter((mark) => targetMarks.get(b)?.has(mark)).length
    return [...pairs, ...bestPairs(left, right, score)]
  }

  private marksInSource(item: Field): Set<Mark> {
    const slots = blocksOf(item, this.sources).flatMap((block) => block.slots)

    return new Set(
      slots.flatMap(({ slot, content }): Mark[] =>
        slot.verbatim ? [content.id, withoutLead(slot.localText ?? slot.text)] : [content],
      ),
    )
  }

  private marksInTarget(item: Field): Set<Mark> {
    const slots = blocksOf(item, this.targets).flatMap((block) => block.slots)
    const contents = slots.flatMap(({ wording }) => [...wording.contents.keys()])

    return new Set([...contents, ...contents.map(({ id }) => id), ...slots.map(({ slot }) => withoutLead(slot.text))])
  }
}

function withoutLead(line: string): string {
  return line.replace(LEAD, '')
}

function isCopied(mark: Mark): boolean {
  return typeof mark === 'string'
}

/** For each mark, the item that has it, or null if several do. */
function soleHolders(marksByItem: ReadonlyMap<Field, ReadonlySet<Mark>>): Map<Mark, Field | null> {
  const holders = new Map<Mark, Field | null>()
  for (const [item, marks] of marksByItem) {
    for (const mark of marks) holders.set(mark, holders.has(mark) ? null : item)
  }
  return holders
}

function alone(source: Field | undefined, target: Field | undefined): FieldMatch {
  const children = source
    ? source.children.map((child) => alone(child, undefined))
    : (target?.children ?? []).map((child) => alone(undefined, child))

  return { source, target, children }
}

function isPaired({ source, target }: FieldMatch): boolean {
  return source !== undefined && target !== undefined
}

/** Fields of one name, such as TOML's repeated tables, are paired in turn. */
function pairByName(sources: readonly Field[], targets: readonly Field[]): FieldPair[] {
  const waiting = new Map<string | undefined, Field[]>()
  for (const field of targets.toReversed()) {
    const namesakes = waiting.get(field.name) ?? []
    waiting.set(field.name, namesakes)
    namesakes.push(field)
  }

  return sources.flatMap((field): FieldPair[] => {
    const namesake = field.name === undefined ? undefined : waiting.get(field.name)?.pop()
    return namesake ? [[field, namesake]] : []
  })
}

/** `leading` in its order. A field that only `other` has goes after the paired one that precedes it there. */
function interleaved(leading: readonly FieldMatch[], other: readonly FieldMatch[]): FieldMatch[] {
  const followers = new Map<FieldMatch | undefined, FieldMatch[]>()
  let run: FieldMatch[] = []
  followers.set(undefined, run)

  for (const match of other) {
    if (!isPaired(match)) {
      run.push(match)
      continue
    }
    run = []
    followers.set(match, run)
  }

  const [first = [], ...rest] = leading.map((match) => [match, ...(followers.get(match) ?? [])])
  const opening = followers.get(undefined) ?? []

  // An item's first line bears its dash, and stays first unless both files agree on what comes next.
  const isAgreed = leading[0] === other.find(isPaired) || !leading[0]?.target?.bearsDash
  return (isAgreed ? [opening, first, ...rest] : [first, opening, ...rest]).flat()
}
