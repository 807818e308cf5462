// Finds the rows of a table that a filter asks for.
import escapeStringRegexp from 'escape-string-regexp'
import { getOrCreate } from '../../core/collections.js'
import { digest } from '../../core/digest.js'
import { UNIT_STATES } from '../../project/planning/tally.js'
import type { UnitFilter, UnitView } from './schemas.js'
import type { TextColumn } from './tables/text-column.js'
import type { Original, UnitTable } from './tables/unit-table.js'
import { writtenKey } from './written-key.js'

const LOCK_ID = /^[\da-f]{16}$/

export class UnitMatcher {
  /** By place in `UNIT_STATES`. */
  readonly wantsState: readonly boolean[]
  readonly #keys: ReadonlySet<string>
  readonly #patterns: readonly RegExp[]
  readonly #hasIds: boolean
  readonly #search: RegExp | undefined
  /** Locales share their keys, sources and notes, which are then gone through once. */
  readonly #keysMatched = new Map<TextColumn, Uint8Array>()
  readonly #searched = new Map<Original, Uint8Array>()

  constructor({ keys, states, search }: Pick<UnitFilter, 'keys' | 'states' | 'search'>) {
    const globs = keys.filter((key) => key.includes('*')).map(writtenKey)

    this.wantsState = UNIT_STATES.map((state) => states.length === 0 || states.includes(state))
    this.#keys = new Set(keys)
    this.#patterns = globs.map((key) => new RegExp(`^${key.split(/\*+/).map(escapeStringRegexp).join('.*')}$`, 's'))
    this.#hasIds = keys.some((key) => LOCK_ID.test(key))
    // A phrase is found across a line break or a no-break space too.
    this.#search = search?.trim()
      ? new RegExp(search.trim().split(/\s+/).map(escapeStringRegexp).join('\\s+'), 'giu')
      : undefined
  }

  /** Whether the filter has the whole key, and not only a pattern that takes it in. */
  names(key: string): boolean {
    return this.#keys.has(key) || this.#keys.has(writtenKey(key)) || (this.#hasIds && this.#keys.has(digest(key)))
  }

  /** Has 1 for each row that matches, whatever its state. */
  maskOf(table: UnitTable): Uint8Array {
    const { original, translations } = table
    const { keys, sources, notes } = original
    const search = this.#search
    const mask = new Uint8Array(keys.length)

    if (search) {
      const searchOriginal = (): Uint8Array => notes.search(search, sources.search(search, keys.search(search)))
      mask.set(getOrCreate(this.#searched, original, searchOriginal))
      translations.search(search, mask)
    } else {
      mask.fill(1)
    }

    if (this.#keys.size > 0) {
      const matchKeys = (): Uint8Array => mask.map((_, row) => Number(this.matchesKey(keys.at(row))))
      const found = getOrCreate(this.#keysMatched, keys, matchKeys)
      for (let row = 0; row < mask.length; row++) if (!found[row]) mask[row] = 0
    }
    return mask
  }

  rowsOf(table: UnitTable): number[] {
    const mask = this.maskOf(table)
    const rows: number[] = []

    for (let row = 0; row < mask.length; row++)
      if (mask[row] && this.wantsState[table.states[row] as number]) rows.push(row)
    return rows
  }

  /** For a recording's subtitles, which stand in no table. It leaves the state out too. */
  matchesSubtitles({ key }: UnitView): boolean {
    return this.matchesKey(key) && (!this.#search || key.search(this.#search) >= 0)
  }

  matchesKey(key: string): boolean {
    return this.#keys.size === 0 || this.names(key) || this.#patterns.some((pattern) => pattern.test(writtenKey(key)))
  }
}

const rowsByKey = new WeakMap<TextColumn, Map<string, number>>()

export function rowOf({ original: { keys } }: UnitTable, key: string): number | undefined {
  const index = (): Map<string, number> => new Map(Array.from({ length: keys.length }, (_, row) => [keys.at(row), row]))
  return getOrCreate(rowsByKey, keys, index).get(key)
}
