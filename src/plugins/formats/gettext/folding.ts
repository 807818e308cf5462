// Some catalogs fold long lines as gettext's tools do, and some do not. New entries follow the majority.
import type { Catalog, PoEntry } from './parse.js'
import { isUnfolded, WIDTH } from './strings.js'

/** Undefined when no id is long enough to tell. */
export function idsAreFolded({ text, active }: Catalog): boolean | undefined {
  let folded = 0
  let unfolded = 0

  for (const entry of active.values()) {
    const isFolded = idIsFolded(text, entry)
    if (isFolded) folded++
    else if (isFolded === false) unfolded++
  }
  return folded + unfolded === 0 ? undefined : folded >= unfolded
}

export function idIsFolded(text: string, { idStart, stringsStart }: PoEntry): boolean | undefined {
  if (stringsStart - idStart <= WIDTH) return undefined

  const lines = text.slice(idStart, stringsStart).split('\n')
  if (lines.some(isUnfolded)) return false
  return lines.some((line) => line.startsWith('"') && line.endsWith(' "')) || undefined
}
