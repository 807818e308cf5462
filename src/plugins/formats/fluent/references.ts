// A translation may use a term or a message that its source does not. Without that entry it would show its name.
import type { Pair } from '../../../runtime/contracts/index.js'
import { byKey, type Entry, withChildren } from '../keyed/outline.js'
import type { Sides } from '../keyed/syntax.js'

/** Functions match too, which no entry is named after. */
const REFERENCE = /(?<=[{(]\s{0,100})-?[A-Za-z][\w-]*/g

export function referencesIn(text: string): string[] {
  return text.includes('{') ? (text.match(REFERENCE) ?? []) : []
}

/** Marks the entries that the source lacks, and that some entry which stays refers to. */
export function withReferences<Node>({ source, target }: Sides<Node>, { locked }: Pair<unknown>): Sides<Node> {
  const entries = target?.root.children ?? []
  if (!target || !entries.some(({ bearsOnOthers }) => bearsOnOthers)) return { source, target }

  const [wanted, held] = [byKey(source.root.children), byKey(entries)]
  const cameFromSource = ({ key, children = [] }: Entry): boolean =>
    children.some((child) => locked.had(locked.idOf(child.key ? `${key}.${child.key}` : key)))
  const staying = new Set(entries.filter((entry) => wanted.has(entry.key) || !cameFromSource(entry)))
  const referenced = new Set<Entry<Node>>()

  for (const { start, end, bearsOnOthers } of staying) {
    for (const name of bearsOnOthers ? referencesIn(target.text.slice(start, end)) : []) {
      const entry = wanted.has(name) ? undefined : held.get(name)
      if (!entry) continue

      referenced.add(entry)
      staying.add(entry)
    }
  }

  const marked = (entry: Entry<Node>): Entry<Node> => (referenced.has(entry) ? { ...entry, isReferenced: true } : entry)
  return { source, target: withChildren(target, marked) }
}
