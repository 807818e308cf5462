// Compares a source with an earlier version, to find the blocks that need not be read in its outputs.
import type { Block, FileInfo, Unit } from '../../../contracts/index.js'
import { getOrCreate } from '../../../core/collections.js'
import { digest } from '../../../core/digest.js'
import { unlessUnreadable } from '../../../core/problems.js'
import { type BlockFormat, type Excerpt, excerptOf } from './abridged-format.js'
import { Abridgement } from './abridgement.js'

export interface WholeSource {
  text: string
  parsed: unknown
}

/** Both versions of the source, without the blocks that are cut from an output. */
export interface AbridgedSource {
  isCut(block: Block): boolean
  before: Excerpt
  after: Excerpt
  /** The lock ids of the units in those blocks. */
  cutIds: ReadonlySet<string>
}

interface Version {
  text: string
  blocks: readonly Block[]
  units: readonly Unit[]
  /** By key. */
  signatures: Map<string, string>
}

/** So many blocks stay on each side of a change. They show a new entry's place and spacing, and are the model's context. */
const NEIGHBOURS = 4
/** Where more has changed, an excerpt saves little. */
const MOST_CHANGED_SHARE = 0.1

export class SourceEdit {
  readonly #before: Version
  readonly #after: Version
  /** The names of the blocks that differ, or that one version lacks. */
  readonly #changed: ReadonlySet<string>
  readonly #names: ReadonlySet<string>
  readonly #keptInSource: ReadonlySet<string>
  /** Most outputs have their source's order, and so lose the same blocks. */
  readonly #byCuts = new Map<string, AbridgedSource | undefined>()

  /** `unitsOf` reads a source with no output. */
  constructor(
    private readonly format: BlockFormat,
    private readonly file: FileInfo,
    private readonly unitsOf: (parsed: unknown) => readonly Unit[],
    { before, after }: Record<'before' | 'after', WholeSource>,
  ) {
    this.#before = this.#versionOf(before)
    this.#after = this.#versionOf(after)

    const [was, now] = [contentsOf(this.#before), contentsOf(this.#after)]
    this.#names = new Set(now.keys())
    this.#changed = differingKeys(was, now)
    this.#keptInSource = new Set([...this.#keptAmong(this.#before.blocks), ...this.#keptAmong(this.#after.blocks)])
  }

  /** Of the whole source as it is now. */
  get units(): readonly Unit[] {
    return this.#after.units
  }

  /** Undefined if too much has changed, or if the excerpts would not read as the whole does. */
  abridgedFor(output: readonly Block[]): AbridgedSource | undefined {
    if (this.#changed.size > MOST_CHANGED_SHARE * this.#names.size) return undefined

    const kept = this.#keptAmong(output)
    const cut = output.map(({ name }) => name).filter((name) => !kept.has(name) && !this.#keptInSource.has(name))

    return getOrCreate(this.#byCuts, cut.join('\n'), () => unlessUnreadable(() => this.#without(new Set(cut))))
  }

  #versionOf({ text, parsed }: WholeSource): Version {
    const units = this.unitsOf(parsed)
    return { text, units, blocks: this.format.blocks(parsed, this.file.locale), signatures: signaturesOf(units) }
  }

  /** The names that must stay in every file, because of where they stand in this one. */
  #keptAmong(blocks: readonly Block[]): Set<string> {
    const needed = new Set<number>()
    const kept = new Set<string>()
    const open: Block[] = []

    for (const [place, { name }] of blocks.entries()) {
      // A new entry must not clash with one that only an output has.
      if (!this.#names.has(name)) needed.add(place)
      if (this.#changed.has(name)) for (let step = -NEIGHBOURS; step <= NEIGHBOURS; step++) needed.add(place + step)
    }

    for (const [place, block] of blocks.entries()) {
      while ((open.at(-1)?.end ?? Infinity) <= block.start) open.pop()
      open.push(block)

      if (block.stays) kept.add(block.name)
      if (needed.has(place)) for (const { name } of open) kept.add(name)
    }
    return kept
  }

  #without(names: ReadonlySet<string>): AbridgedSource | undefined {
    const isCut = ({ name }: Block): boolean => names.has(name)
    const [before, after] = [this.#before, this.#after].map(({ text, blocks }) =>
      excerptOf(this.format, Abridgement.of(text, blocks, isCut), this.file),
    ) as [Excerpt, Excerpt]

    // What is missing from an excerpt, or reads otherwise there, must be in neither excerpt and alike in both versions.
    const [was, now] = [signaturesOf(this.unitsOf(before.parsed)), signaturesOf(this.unitsOf(after.parsed))]
    const cutKeys = new Set([
      ...differingKeys(this.#before.signatures, was),
      ...differingKeys(this.#after.signatures, now),
    ])
    const isUntouched = (key: string): boolean =>
      !was.has(key) && !now.has(key) && this.#before.signatures.get(key) === this.#after.signatures.get(key)
    if (cutKeys.size === 0 || ![...cutKeys].every(isUntouched)) return undefined

    return { isCut, before, after, cutIds: new Set(Array.from(cutKeys, digest)) }
  }
}

function contentsOf({ text, blocks }: Version): Map<string, string> {
  const contents = new Map<string, string>()
  for (const { name, start, end, content = text.slice(start, end) } of blocks)
    contents.set(name, (contents.get(name) ?? '') + content)

  return contents
}

/** All that is read of each unit, but its line. */
function signaturesOf(units: readonly Unit[]): Map<string, string> {
  return new Map(units.map((unit) => [unit.key, JSON.stringify(Object.assign({}, unit, { line: 0 }))]))
}

function differingKeys(one: ReadonlyMap<string, string>, other: ReadonlyMap<string, string>): Set<string> {
  const keys = new Set<string>()

  for (const [key, value] of one) if (other.get(key) !== value) keys.add(key)
  for (const key of other.keys()) if (!one.has(key)) keys.add(key)
  return keys
}
