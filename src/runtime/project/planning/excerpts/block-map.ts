// Where the blocks of a large, settled output stand. With that, the next edit of its source need not read them all.
import type { Block } from '../../../contracts/index.js'
import { lacksSources } from '../../locks/lockfile.js'
import type { Inspection } from '../inspect.js'

/** In columns, which are read and written several times as fast as objects are. */
export interface BlockMap {
  names: string[]
  starts: number[]
  ends: number[]
  /** The places of those that stay. */
  staying: number[]
}

/** A smaller file is quickly read whole. */
const LEAST_UNITS = 200
const SHORTEST_LOCK_LINE = 58

/** Undefined for an output that is always read whole. It must be settled. */
export function blockMapOf(inspection: Inspection): BlockMap | undefined {
  const { target, format, output, units, rest } = inspection
  // Such a file changes whenever its messages do.
  const isFilledInPlace = target.catalog || target.source === target.output
  if (!output || isFilledInPlace || (!rest && units.length < LEAST_UNITS) || awaitsCatchingUp(inspection))
    return undefined

  const blocks = format.blocks?.(output.parsed, target.locale) ?? []
  if (blocks.length === 0) return undefined

  const map: BlockMap = { names: [], starts: [], ends: [], staying: [] }
  for (const { name, start, end, stays } of blocks) {
    if (stays) map.staying.push(map.names.length)
    map.names.push(name)
    map.starts.push(start)
    map.ends.push(end)
  }
  return map
}

/** Saves looking for the maps of a project's many small files. */
export function mayHaveBlockMap(lockText: string): boolean {
  return lockText.length >= LEAST_UNITS * SHORTEST_LOCK_LINE
}

export function blocksIn({ names, starts, ends, staying }: BlockMap): Block[] {
  const stays = new Set(staying)
  return names.map((name, at) => ({ name, start: starts[at] ?? 0, end: ends[at] ?? 0, stays: stays.has(at) }))
}

/** The next write would change something far from the edit too, such as a lock line of version 1. */
function awaitsCatchingUp({ units, lockText = '', rest }: Inspection): boolean {
  return units.some(({ decision }) => decision.provisional || decision.spared) || (!rest && lacksSources(lockText))
}
