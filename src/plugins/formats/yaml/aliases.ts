// An alias is copied, so that what it repeats is translated once. A target that came from another tool may have no
// anchors, or aliases of its own; there, each alias is read as the entries that it stands for.
import { FormatError } from '../../../runtime/contracts/index.js'
import { canStandFor } from '../keyed/matching.js'
import { byKey, descendants, type Outline, replaceValue } from '../keyed/outline.js'
import type { Sides } from '../keyed/syntax.js'
import { applyEdits } from '../splice.js'
import type { YamlEntry, YamlNode } from './tree.js'

const MERGE = '<<'
const MAX_REPEATED = 100_000

export function usedAnchors({ text, root }: Outline<YamlNode>): Set<string> {
  const used = new Set<string>()
  if (!text.includes('*')) return used

  for (const { node } of descendants(root)) if (node.repeats?.node.anchor) used.add(node.repeats.node.anchor)
  return used
}

/** An alias cannot be written while the entry that it repeats has no translation. */
export function lacksAnchor(written: string, source: Outline<YamlNode>): boolean {
  if (!written.includes('*')) return false

  const namesBy = (pattern: RegExp): Set<string> => new Set(written.match(pattern))
  const [aliases, anchors] = [namesBy(/(?<=\*)[^\s,\]}]+/g), namesBy(/(?<=&)[^\s,\]}]+/g)]

  return [...usedAnchors(source)].some((name) => aliases.has(name) && !anchors.has(name))
}

/**
 * A translator may repeat a text by an alias where the source has two texts. This gives the target with such aliases
 * spelled out, if `written` has changed or dropped what they repeat.
 */
export function withLostAliasesSpelled(written: string, { source, target }: Sides<YamlNode>): string | undefined {
  if (!target?.text.includes('*')) return undefined

  const ofSource = usedAnchors(source)
  const edits = [...descendants(target.root)].flatMap((entry) => {
    const { repeats } = entry.node
    if (repeats?.role !== 'text' || ofSource.has(repeats.node.anchor ?? '')) return []

    const isKept = written.includes(target.text.slice(repeats.start, repeats.end + 1))
    return isKept ? [] : replaceValue(entry, JSON.stringify(repeats.text))
  })
  return edits.length > 0 ? applyEdits(target.text, edits) : undefined
}

export function reconcileAliases({ source, target }: Sides<YamlNode>): Sides<YamlNode> {
  const usedInTarget = target ? usedAnchors(target) : new Set<string>()
  if (usedInTarget.size === 0 && usedAnchors(source).size === 0) return { source, target }

  const absent = new Set(overriddenAnchors(source).filter((anchor) => !usedInTarget.has(anchor)))
  if (!target && absent.size === 0) return { source, target }

  const [sourceRoot, targetRoot] = new Reconciler(usedInTarget, absent).reconcile(source.root, target?.root)
  return { source: { ...source, root: sourceRoot }, target: target && { ...target, root: targetRoot ?? target.root } }
}

/** Of two entries with one key only the last is written, so an alias cannot repeat any part of the first. */
function overriddenAnchors({ root }: Outline<YamlNode>): string[] {
  const overridden = [...descendants(root)].flatMap(({ children = [] }) => {
    const counting = byKey(children)
    return children.filter((child) => counting.get(child.key) !== child)
  })

  return overridden.flatMap((entry) => [...descendants(entry)].flatMap(({ node }) => node.anchor ?? []))
}

class Reconciler {
  private repeated = 0

  constructor(
    private readonly usedInTarget: Set<string>,
    /** The source's anchors that the target lacks. Those on entries that it has without them are added on the way. */
    private readonly absent: Set<string | undefined>,
  ) {}

  reconcile(given: YamlEntry, held: YamlEntry | undefined): [YamlEntry, YamlEntry | undefined] {
    const model = this.isLost(given) && !held?.node.repeats ? this.expand(given) : given
    const found = held?.node.repeats && !model.node.repeats ? this.expand(held) : held

    const { anchor } = model.node
    // An entry of another shape is replaced by a copy of the source's, which brings the anchor with it.
    const stays = found && !found.blank && canStandFor(found, model)
    if (anchor && stays && found.node.anchor !== anchor) this.absent.add(anchor)
    if (!model.children) return [model, found]

    const wanted = this.merged(model.children)
    const counterparts = byKey(found?.children)
    const pairs = wanted.map((child) => this.reconcile(child, counterparts.get(child.key)))
    const matched = new Map(pairs.map(([{ key }, counterpart]) => [counterparts.get(key), counterpart]))

    const node = wanted === model.children ? model.node : { ...model.node, expanded: true }
    const children = found?.children?.map((child) => matched.get(child) ?? this.unmatched(child))
    return [{ ...model, node, children: pairs.map(([child]) => child) }, found && { ...found, children }]
  }

  private isLost({ node }: YamlEntry): boolean {
    return node.repeats !== undefined && this.absent.has(node.repeats.node.anchor)
  }

  /** Beside a merge key, an entry of the target's own overrides an inherited one. */
  private unmatched(entry: YamlEntry): YamlEntry {
    const isUsed = [...descendants(entry)].some(({ node }) => node.anchor && this.usedInTarget.has(node.anchor))
    return { ...entry, owner: MERGE, local: entry.local || isUsed || entry.key === MERGE || entry.role === 'ignored' }
  }

  /** The entries, with those that a merge key brings in its place, if the target cannot have that key. */
  private merged(entries: YamlEntry[]): YamlEntry[] {
    const merge = entries.find(({ key }) => key === MERGE)
    const aliases = merge?.children ?? (merge ? [merge] : [])
    if (!aliases.some((alias) => this.isLost(alias))) return entries

    const inherited = aliases.toReversed().flatMap((alias) => this.merged(this.expand(alias).children ?? []))
    return [...byKey([...inherited, ...entries.filter((entry) => entry !== merge)]).values()]
  }

  private expand(alias: YamlEntry): YamlEntry {
    const { role, text, blank, list, whole, children } = this.copy(alias.node.repeats ?? alias, 0)
    return {
      ...alias,
      role,
      text,
      blank,
      list,
      whole,
      children,
      node: { ...alias.node, repeats: undefined, expanded: true },
    }
  }

  /** A copy that is only for reading, since its text belongs to the anchor. */
  private copy(entry: YamlEntry, depth: number): YamlEntry {
    this.repeated += 1 + depth
    if (this.repeated > MAX_REPEATED) throw new FormatError('The aliases in the file repeat too much.', { line: 1 })

    const children = entry.children?.map((child) => this.copy(child, depth + 1))
    return {
      ...entry,
      lead: undefined,
      inner: undefined,
      children,
      node: { ...entry.node, anchor: undefined, expanded: true },
    }
  }
}
