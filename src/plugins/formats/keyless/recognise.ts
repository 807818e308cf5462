// What the lockfile says about each block of a source and of its target.
import type { Locked } from '../../../runtime/contracts/index.js'
import { type Profile, profileOf } from './likeness.js'
import { insertionMemo, isLocked, orderMemo, PAGE_START } from './memos.js'
import { type Block, contentKey, fingerprintOf, type Page, type Slot, unitKey, VERBATIM } from './page.js'

/** All the source's slots that have one text. */
export interface SourceText {
  /** Of its first occurrence. */
  id: string
  inSource: number
  /** How many occurrences the lock knows. */
  inLock: number
}

/** All the target's slots that have one text. */
export interface TargetText {
  /** What it was locked as a translation of. Empty if a person has just written it. */
  ids: ReadonlySet<string>
  /** The texts of the present source that it translates, each with one of those ids. */
  contents: Map<SourceText, string>
  /** Those of the ids whose units have left the source, or may have. An id is taken out once it is accounted for. */
  goneIds: string[]
  /** The first few of `ids`. Markup is recorded under the id of a text's first occurrence, which is among them. */
  firstIds: string[]
  /** Whether `goneIds` had any at first. */
  gone: boolean
}

export interface SourceSlot<S extends Slot = Slot> {
  slot: S
  key: string
  id: string
  content: SourceText
}

export interface TargetSlot<S extends Slot = Slot> {
  slot: S
  wording: TargetText
}

interface Placed<S extends Slot> {
  block: Block<S>
  index: number
  profile?: Profile
}

export interface SourceBlock<S extends Slot = Slot> extends Placed<S> {
  slots: SourceSlot<S>[]
  signature: string
  /** The lock knows all its texts. */
  locked: boolean
  /** How many of its two present neighbours were also its neighbours when it was locked. */
  oldNeighbours: number
  /** Its lock id and text from when it was copied whole, before it was known to hold words for readers. */
  copiedAs?: { id: string; text: string }
  target?: TargetBlock<S>
}

export class TargetBlock<S extends Slot = Slot> implements Placed<S> {
  profile?: Profile
  source?: SourceBlock<S>
  private isInsertion?: boolean
  /** Before any further pieces were joined to it. */
  private readonly asRead: Block<S>

  constructor(
    public block: Block<S>,
    public index: number,
    public slots: TargetSlot<S>[],
    private readonly locked: Locked,
  ) {
    this.asRead = block
  }

  /** An earlier run saw a person add it. Few blocks are ever asked. */
  get knownInsertion(): boolean {
    this.isInsertion ??= isLocked(this.locked, insertionMemo(textOf(this.asRead)))
    return this.isInsertion
  }
}

const MOST_FIRST_IDS = 32

/** What depends only on a source's block, and so serves every locale and every reading. */
interface Naming {
  contentKeys: string[]
  signature: string
}

const namings = new WeakMap<Block, Naming>()

function namingOf(block: Block): Naming {
  let naming = namings.get(block)
  if (naming) return naming

  const contentKeys = block.slots.map(contentKey)
  naming = { contentKeys, signature: fingerprintOf(contentKeys.join()) }
  namings.set(block, naming)
  return naming
}

export function cachedProfile(placed: SourceBlock | TargetBlock): Profile {
  placed.profile ??= profileOf(textOf(placed.block))
  return placed.profile
}

/** The run of blocks without a partner that follows the one at `index`, or with a `step` of -1 leads up to it. */
export function unpairedBeside<Own extends SourceBlock | TargetBlock>(
  blocks: readonly Own[],
  index: number,
  step: 1 | -1 = 1,
): Own[] {
  const run: Own[] = []
  for (let next = blocks[index + step]; next && !partnerOf(next); next = blocks[next.index + step]) run.push(next)

  return run
}

function partnerOf(block: SourceBlock | TargetBlock): SourceBlock | TargetBlock | undefined {
  return block instanceof TargetBlock ? block.source : block.target
}

export function textOf({ slots }: Block): string {
  return slots.map(({ text }) => text).join(' ')
}

export class Recogniser<S extends Slot> {
  readonly locked: Locked
  readonly source: SourceBlock<S>[]
  /** The lock knows something of this page. */
  readonly hasHistory: boolean
  private readonly contents = new Map<string, SourceText>()
  private readonly contentsById = new Map<string, SourceText>()
  private readonly currentIds = new Set<string>()
  private readonly wordings = new Map<string, TargetText>()

  constructor(source: Page<S>, locked: Locked) {
    this.locked = locked
    this.source = source.blocks.map((block, index) => this.sourceBlock(block, index))

    for (const block of this.source) {
      block.copiedAs = this.asCopy(block.block, source.text)

      const previous = this.source[block.index - 1]
      if (!this.wereNeighbours(previous, block)) continue

      block.oldNeighbours++
      if (previous) previous.oldNeighbours++
    }
    this.hasHistory = this.source.some(({ locked }) => locked) || this.successorIds(undefined).length > 0
  }

  wereNeighbours(previous: SourceBlock | undefined, next: SourceBlock): boolean {
    return isLocked(this.locked, orderMemo(previous?.signature ?? PAGE_START, next.signature))
  }

  /** Whether the block has another predecessor than it had when the page was locked. */
  hasMoved(block: SourceBlock): boolean {
    const previous = this.source[block.index - 1]
    const isReadAnew = block.copiedAs !== undefined || previous?.copiedAs !== undefined

    return this.hasHistory && !isReadAnew && !this.wereNeighbours(previous, block)
  }

  /** The ids of the memos that say what came after this block. */
  successorIds(block: SourceBlock | undefined): readonly string[] {
    return this.locked.idsTranslatedAs([orderMemo(block?.signature ?? PAGE_START, '').text])
  }

  targetBlock(block: Block<S>, index: number): TargetBlock<S> {
    const slots = block.slots.map((slot) => ({ slot, wording: this.wordingOf(slot.text) }))
    return new TargetBlock(block, index, slots, this.locked)
  }

  wordingOf(text: string): TargetText {
    let wording = this.wordings.get(text)
    if (wording) return wording

    const ids = this.locked.idsTranslatedAs([text])
    const goneIds = ids.filter((id) => !this.currentIds.has(id))
    // When a repeated text is removed, the highest number goes, whichever occurrence it was.
    if (goneIds.length === 0) goneIds.push(...ids.filter((id) => this.hasLostRepeat(id)).slice(0, 1))
    wording = { ids: new Set(ids), contents: new Map(), goneIds, firstIds: [], gone: goneIds.length > 0 }

    for (const id of ids) {
      const content = this.contentsById.get(id)
      if (content) wording.contents.set(content, id)
    }
    for (const { id } of wording.contents.keys()) wording.firstIds.push(id)
    wording.firstIds = wording.firstIds.concat(goneIds).slice(0, MOST_FIRST_IDS)
    this.wordings.set(text, wording)
    return wording
  }

  private hasLostRepeat(id: string): boolean {
    const content = this.contentsById.get(id)
    return content !== undefined && content.inLock > content.inSource
  }

  /** Front matter was once copied line by line, so the first line stands for the block. */
  private asCopy({ start, end, slots, keyed }: Block<S>, page: string): SourceBlock['copiedAs'] {
    const [first] = slots
    if (!keyed && (slots.length > 1 || first?.role !== 'markup')) return undefined

    const [text = ''] = keyed ? page.slice(start, end).split('\n', 1) : [first?.text]
    const id = this.retiredId({ role: VERBATIM, text })
    return id === undefined ? undefined : { id, text }
  }

  /** The id of a text in a role, if the lock has that and the source no longer does. */
  retiredId(slot: Pick<Slot, 'role' | 'text'>): string | undefined {
    const id = this.locked.idOf(contentKey(slot))
    return this.locked.has(id) && !this.currentIds.has(id) ? id : undefined
  }

  private sourceBlock(block: Block<S>, index: number): SourceBlock<S> {
    const { contentKeys, signature } = namingOf(block)
    const slots = contentKeys.map((name, at): SourceSlot<S> => {
      const content = this.contentOf(name)
      const key = unitKey(name, ++content.inSource)
      const id = key === name ? content.id : this.locked.idOf(key)

      this.contentsById.set(id, content)
      this.currentIds.add(id)
      return { slot: block.slots[at] as S, key, id, content }
    })

    const locked = slots.every(({ content }) => content.inLock > 0)
    return { block, index, slots, signature, locked, oldNeighbours: 0 }
  }

  private contentOf(name: string): SourceText {
    let content = this.contents.get(name)
    if (content) return content

    content = { id: this.locked.idOf(name), inSource: 0, inLock: 0 }
    for (let id = content.id; this.locked.has(id); id = this.locked.idOf(unitKey(name, content.inLock + 1))) {
      this.contentsById.set(id, content)
      content.inLock++
    }
    this.contents.set(name, content)
    return content
  }
}
