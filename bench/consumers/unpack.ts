// Lays out a real project in a folder, with the settings that find its translations.
import { cpSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import escapeStringRegexp from 'escape-string-regexp'
import { extract } from 'tar'
import { stringify } from 'yaml'
import { type Catalogs, CORPUS } from './catalogs.js'

/** Files that stand among the translations and are none. */
const NOT_A_LOCALE = /^(en|en[-_]US|percentages|_missing.*|C|v\d+|land|night|components|guides)$/

/** A locale as a tag, from the name of its file or folder. */
export const tagOf = (name: string) =>
  name
    .replace(/^b\+/, '')
    .replace(/[_+]/g, '-')
    .replace(/-r([A-Z]{2})$/, '-$1')

function localesIn(root: string, { sources, locales }: Catalogs) {
  if (locales) return locales

  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' })
  const names = Object.values(sources).flatMap((output) => {
    const shape = escapeStringRegexp(output).replaceAll('\\{locale\\}', '([^/]+)')
    return paths.flatMap((path) => new RegExp(`^${shape}$`).exec(path)?.[1] ?? [])
  })
  return [...new Set(names)].filter((name) => !NOT_A_LOCALE.test(name))
}

/** The syntax is not named, so that its detection is judged too. */
function configure(root: string, catalogs: Catalogs) {
  const rules = Object.entries(catalogs.sources)
  const isOwnSource = ([source]: string[]) => source!.includes('{locale}')
  const settings = {
    source_language: 'en',
    model: 'pseudo',
    targets: localesIn(root, catalogs).map((name) => (catalogs.judge === 'aapt2' ? tagOf(name) : name)),
    sources: Object.fromEntries(rules.filter((rule) => !isOwnSource(rule))),
    catalogs: rules.filter(isOwnSource).map(([source]) => source),
  }

  writeFileSync(join(root, 'L10N.md'), `---\n${stringify(settings)}---\n`)
  for (const [name, text] of Object.entries(catalogs.manifests ?? {})) writeFileSync(join(root, name), text)
}

export async function unpack(catalogs: Catalogs, folders: { projects: string; corpus: string }, root: string) {
  if (CORPUS.includes(catalogs)) cpSync(folders.corpus, root, { recursive: true })
  else await extract({ file: join(folders.projects, `${catalogs.name}.tar.gz`), cwd: root })

  configure(root, catalogs)
}
