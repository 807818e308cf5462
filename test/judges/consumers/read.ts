// Catalogs are read here with other people's parsers, so that a fault in Dragoman's cannot hide itself.
import { readFileSync } from 'node:fs'
import { po } from 'gettext-parser'

export const readText = (file: string) => readFileSync(file, 'utf8').replace(/^\uFEFF/, '')

export const readJson = (file: string) => JSON.parse(readText(file))

/** Every string of a tree, by its dotted path. */
export function flatten(tree: unknown, path: string[] = []): [string, string][] {
  if (typeof tree === 'string') return [[path.join('.'), tree]]

  return Object.entries(tree ?? {}).flatMap(([key, child]) => flatten(child, [...path, key]))
}

/** The entries of a gettext catalog, without its header. */
export function gettextEntries(catalog: Buffer | string) {
  return Object.values(po.parse(catalog).translations)
    .flatMap((byId) => Object.values(byId))
    .filter(({ msgid }) => msgid !== '')
    .map((entry) => ({ ...entry, key: entry.msgctxt ? `${entry.msgctxt}\x04${entry.msgid}` : entry.msgid }))
}
