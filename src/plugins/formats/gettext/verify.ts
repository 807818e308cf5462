import { isDeepStrictEqual } from 'node:util'
import { type Change, FormatError } from '../../../runtime/contracts/index.js'
import type { Catalog, PoEntry } from './parse.js'

/** gettext-parser needs about a hundred times a catalog's size in memory, so it gets a part at a time. */
const ENTRIES_AT_ONCE = 1000
/** A form that a person wrote may hold these, which gettext-parser misreads. */
const MISREAD_ESCAPE = /\\[abfvx0-7]/

interface Written {
  entry: PoEntry
  /** Its `msgstr` lines. */
  spelled: string
  forms: readonly string[]
}

/** Has an independent parser read what needed quoting, so that a fault in our own quoting cannot hide itself. */
export async function verifyChanges(catalog: Catalog, changes: ReadonlyMap<string, Change>): Promise<void> {
  const quoted: Written[] = []

  for (const [key, { forms }] of changes) {
    const entry = catalog.active.get(key)
    const spelled = catalog.text.slice(entry?.stringsStart ?? 0, entry?.end ?? 0)
    const isPlain = spelled === `msgstr "${forms[0]}"\n` && !/["\\\n]/.test(forms[0] ?? '')

    if (entry && !isPlain && !MISREAD_ESCAPE.test(spelled)) quoted.push({ entry, spelled, forms })
  }

  for (let from = 0; from < quoted.length; from += ENTRIES_AT_ONCE) {
    await verifyPart(quoted.slice(from, from + ENTRIES_AT_ONCE))
  }
}

async function verifyPart(part: readonly Written[]): Promise<void> {
  const { po } = await import('gettext-parser')
  // Numbers stand in for the ids, some of which it confuses with each other.
  const entries = part.map(
    ({ entry, spelled }, index) =>
      `msgid "${index}"\n${entry.plural === undefined ? '' : 'msgid_plural "n"\n'}${spelled}\n`,
  )
  const read = po.parse(entries.join('')).translations['']
  const wrong = part.find(({ forms }, index) => !isDeepStrictEqual(read?.[index]?.msgstr, forms))
  if (!wrong) return

  throw new FormatError('The translation does not read back as it was written.', {
    line: wrong.entry.line,
    hint: 'Please report this as a fault in Dragoman.',
  })
}
