// One message can be written in several ways: `open = "…"`, `[open]` with `other = "…"`, or under a dotted key.
// go-i18n's own tool writes a translation in another way than its source.
import { childOf, type Outline } from '../keyed/outline.js'
import type { Sides } from '../keyed/syntax.js'
import type { TomlEntry, TomlNode } from './tree.js'

interface Place {
  table: TomlEntry
  /** Undefined for a table that is one message. */
  pair?: TomlEntry
}

const labelOf = ({ key, label = key }: TomlEntry): string => label
const isMessage = (table: TomlEntry): boolean => {
  const other = childOf(table, 'other')
  return other?.label === '' || other?.plural !== undefined
}

function idOf({ table, pair }: Place): string {
  return [labelOf(table), pair && labelOf(pair)].filter(Boolean).join('.')
}

function placesIn({ root }: Outline<TomlNode>): Place[] {
  return (root.children ?? []).flatMap((table): Place[] =>
    isMessage(table) ? [{ table }] : (table.children ?? []).map((pair) => ({ table, pair })),
  )
}

const addressOf = ({ table, pair }: Place): string => `${table.key}\n${pair?.key ?? 'other'}`

/** The source's message as an entry to stand for the target's pair, or as a table to stand for the target's. */
function modelFor(from: Place, to: Place): TomlEntry {
  const message = from.pair ?? from.table
  const other = childOf(message, 'other')
  const single = other?.label === '' ? other : message.children ? undefined : message

  if (to.pair) return { ...(single ?? message), key: to.pair.key, label: labelOf(to.pair) }

  const children = single ? [{ ...single, key: 'other', label: '' }] : message.children
  return { ...message, role: 'group', key: to.table.key, label: labelOf(to.table), children }
}

/** The usual case, in which no message needs looking for. */
function isLaidOutAlike({ children: tables = [] }: TomlEntry, { children: others = [] }: TomlEntry): boolean {
  const isAlike = (table: TomlEntry, other: TomlEntry | undefined): boolean =>
    table.key === other?.key &&
    isMessage(table) === isMessage(other) &&
    (isMessage(table) || (table.children ?? []).every(({ key }, at) => key === other.children?.[at]?.key))

  return tables.every((table, at) => isAlike(table, others[at]))
}

/** Moves each message in the source's outline to where the target has it, so that it is neither missed nor doubled. */
export function alignPlaces({ source, target }: Sides<TomlNode>): Sides<TomlNode> {
  if (!target || isLaidOutAlike(source.root, target.root)) return { source, target }

  const [wanted, held] = [placesIn(source), placesIn(target)]
  const [wantedAt, heldAt] = [new Set(wanted.map(addressOf)), new Set(held.map(addressOf))]
  const elsewhere = new Map(
    held.filter((place) => !wantedAt.has(addressOf(place))).map((place) => [idOf(place), place]),
  )

  const moves = wanted.flatMap((from) => {
    const to = elsewhere.size > 0 && !heldAt.has(addressOf(from)) ? elsewhere.get(idOf(from)) : undefined
    return to ? [{ from, to }] : []
  })
  if (moves.length === 0) return { source, target }

  const moved = new Set(moves.map(({ from }) => from.pair ?? from.table))
  // What has moved keeps its old place too, or its text would count as the space between its neighbours.
  const vacated = (entry: TomlEntry): TomlEntry =>
    moved.has(entry) ? { ...entry, key: `\0moved ${entry.key}`, role: 'ignored', plural: undefined } : entry
  const tables = new Map<string, TomlEntry>(
    source.root.children
      ?.map(vacated)
      .map((table) => [table.key, { ...table, children: table.children?.map(vacated) }]),
  )

  for (const { from, to } of moves) {
    const { key, label } = to.table
    const model = modelFor(from, to)

    if (!to.pair) tables.set(key, model)
    else if (tables.has(key)) tables.get(key)?.children?.push(model)
    else tables.set(key, { ...from.table, key, label, children: [model] })
  }
  return { source: { ...source, root: { ...source.root, children: [...tables.values()] } }, target }
}
