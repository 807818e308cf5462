import { type Change, FormatError } from '../../../runtime/contracts/index.js'
import type { Catalog } from './parse.js'

/** gettext-parser needs about a hundred times a catalog's size in memory, so it gets a part at a time. */
const ENTRIES_AT_ONCE = 1000

/** Has an independent parser read the new translations, so that a fault in our own quoting cannot hide itself. */
export async function verifyChanges(catalog: Catalog, changes: ReadonlyMap<string, Change>): Promise<void> {
  const { po } = await import('gettext-parser')
  const written = [...catalog.active.values()].filter((entry) => changes.has(entry.key))

  for (let from = 0; from < written.length; from += ENTRIES_AT_ONCE) {
    // A form that a person wrote may hold escapes that gettext-parser misreads.
    const entries = written
      .slice(from, from + ENTRIES_AT_ONCE)
      .map((entry) => ({ entry, raw: catalog.text.slice(entry.stringsStart, entry.end) }))
      .filter(({ raw }) => !/\\[abfvx0-7]/.test(raw))
    // Numbers stand in for the ids, some of which it confuses with each other.
    const text = entries.map(
      ({ entry, raw }, index) => `msgid "${index}"\n${entry.plural === undefined ? '' : 'msgid_plural "n"\n'}${raw}\n`,
    )
    const read = po.parse(text.join('')).translations['']

    for (const [index, { entry }] of entries.entries()) {
      if (JSON.stringify(read?.[index]?.msgstr) === JSON.stringify(changes.get(entry.key)?.forms)) continue
      throw new FormatError('The translation does not read back as it was written.', {
        line: entry.line,
        hint: 'Please report this as a fault in Dragoman.',
      })
    }
  }
}
