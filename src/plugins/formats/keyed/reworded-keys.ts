// Some files use the source text as its key, as Laravel's and Qt's do, or a hash of it, as Angular's do. An edit of the
// text then changes the key, and the translation under the old key is offered for the new one.
import type { Locked } from '../../../runtime/contracts/index.js'
import { findRewordings, type SourceMessage } from '../rewordings.js'
import type { WantedEntry } from './matching.js'
import { byKey, type Entry } from './outline.js'

const HASH = /^[\da-f]{15,}$/

/** `strays` are the group's entries that the source lacks, read as their own source and already sorted. */
export function followRewordedKeys<Node>(
  group: WantedEntry<Node>,
  strays: readonly WantedEntry<Node>[],
  locked: Locked,
): void {
  if (!group.dropped) return

  const wanted = new Map(group.children?.map((slot) => [slot.key, slot]))
  const straysByKey = new Map(strays.map((slot) => [slot.key, slot]))

  const newMessageOf = (slot: WantedEntry<Node>): SourceMessage | undefined => {
    const message = messageOf(slot)
    return message?.text === slot.model.text ? message : undefined
  }
  const oldMessageOf = ({ key }: Entry<Node>): SourceMessage | undefined => {
    const stray = group.dropped?.has(key) ? straysByKey.get(key) : undefined
    return stray?.unit?.translation && locked.has(locked.idOf(stray.unit.key)) ? messageOf(stray) : undefined
  }
  const rewordings = findRewordings(
    { entries: wanted, messageOf: newMessageOf },
    { entries: byKey(group.found?.children), messageOf: oldMessageOf },
  )

  for (const [key, old] of rewordings) {
    const slot = wanted.get(key)
    const former = straysByKey.get(old.key)?.unit
    // Equal texts under two keys are a renaming, which the runtime follows by itself.
    if (!slot?.unit || !former?.translation || sourceTextOf(old) === slot.model.text) continue

    slot.former = old
    slot.unit.formerId = locked.idOf(former.key)
    slot.unit.translation = { forms: former.translation.forms, line: former.translation.line, draft: 'guessed' }
  }
}

function messageOf({ model, unit, formIndex }: WantedEntry<unknown>): SourceMessage | undefined {
  const text = unit && !unit.verbatim && formIndex === undefined ? sourceTextOf(model) : undefined
  return text === undefined ? undefined : { text, context: model.context, isPlural: Boolean(unit?.forms[0]?.plural) }
}

/** The text that an entry's key stands for, if keys are made from texts. */
function sourceTextOf({ key, stated }: Entry): string | undefined {
  if (stated) return HASH.test(key) ? stated.text : undefined

  // A context may follow the text.
  return key.split('\x04')[0]
}
