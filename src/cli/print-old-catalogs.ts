import type { OldCatalog } from '../runtime/project/ecosystems/old-catalogs.js'
import { printable } from './terminal.js'

const CATALOGS_SHOWN = 10

export function formatOldCatalogs(catalogs: readonly OldCatalog[]): string[] {
  if (catalogs.length === 0) return []

  return [
    "Out of date, and so without the program's newer messages. Update them with msgmerge, lupdate or your own tool:",
    ...catalogs.slice(0, CATALOGS_SHOWN).map(({ output, newest }) => printable(`  ${output}, far behind ${newest}`)),
    ...(catalogs.length > CATALOGS_SHOWN
      ? [`  and ${catalogs.length - CATALOGS_SHOWN} more; --json lists them all`]
      : []),
  ]
}
