// A catalog with no template lists its own messages. One that nobody has updated looks whole, and is not.
import * as z from 'zod'
import { groupBy } from '../../core/collections.js'
import type { Destination } from '../delivery/destination.js'
import type { Target } from '../targets/target.js'
import { firstWith } from './ecosystem-finder.js'

export const oldCatalogSchema = z.object({
  output: z.string(),
  locale: z.string(),
  newest: z.string().describe('The catalog that it is far behind'),
})

export type OldCatalog = z.output<typeof oldCatalogSchema>

const YEAR_MS = 365 * 24 * 3_600_000
const SMALLEST_SHARE = 0.75
/** Room for the translators' names before the header. */
const HEAD_BYTES = 65_536

/**
 * The catalogs that were extracted over a year before the newest of their kind, or lack a quarter of its messages.
 * `sizes` has the number of messages in those to report on.
 */
export function findOldCatalogs(
  targets: readonly Target[],
  sizes: ReadonlyMap<Target, { units: number }>,
  files: Pick<Destination, 'read'>,
): OldCatalog[] {
  const catalogs = targets.flatMap((target) => {
    const head = target.family && files.read(target.output)?.toString('latin1', 0, HEAD_BYTES)
    if (!head) return []

    const date = firstWith(target.ecosystems, 'extractedAt')?.ecosystem.extractedAt?.(head)
    return { target, date, size: sizes.get(target)?.units }
  })

  return [...groupBy(catalogs, ({ target }) => target.family).values()].flatMap((family) => {
    const [newest] = family.toSorted((a, b) => (b.date ?? 0) - (a.date ?? 0) || (b.size ?? 0) - (a.size ?? 0))
    if (!newest) return []

    return family.flatMap(({ target, date, size }) => {
      if (size === undefined) return []

      const isOld = date !== undefined && date < (newest.date ?? 0) - YEAR_MS
      const isShort = size < (newest.size ?? 0) * SMALLEST_SHARE
      return isOld || isShort ? { output: target.output, locale: target.locale, newest: newest.target.output } : []
    })
  })
}
