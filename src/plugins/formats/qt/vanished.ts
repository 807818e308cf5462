import type { Pair, Unit } from '../../../runtime/contracts/index.js'
import { byKey } from '../keyed/outline.js'
import { followRetired } from '../retired-messages.js'
import type { SourceMessage } from '../rewordings.js'
import type { QtCatalog, QtEntry } from './tree.js'

/** Offers the translations of messages that have just vanished to their rewordings in the same context. */
export function followVanished({ source, target, catalog, locked }: Pair<QtCatalog>, units: readonly Unit[]): void {
  const contexts = byKey((catalog ? target : source)?.root.children)
  let unitsByKey: Map<string, Unit> | undefined

  for (const { key: name, children = [] } of target?.root.children ?? []) {
    const unitKey = (label: string): string => (name ? `${name}.${label}` : label)

    const retired = children.flatMap((entry) => {
      const { retiredKey, texts = [] } = entry.node?.message ?? {}
      if (retiredKey === undefined) return []

      return { ...messageOf(entry), key: unitKey(entry.label ?? retiredKey), translation: texts }
    })
    if (retired.length === 0) continue

    unitsByKey ??= new Map(units.map((unit) => [unit.key, unit]))
    const active = (contexts.get(name)?.children ?? []).flatMap((entry) => {
      const unit = entry.role === 'text' ? unitsByKey?.get(unitKey(entry.label ?? entry.key)) : undefined
      return unit ? { ...messageOf(entry), unit } : []
    })
    followRetired(retired, active, locked)
  }
}

function messageOf({ text = '', context, node }: QtEntry): SourceMessage {
  return { text, context, isPlural: Boolean(node?.message?.isPlural) }
}
