// Qt Linguist's catalogs. `lupdate` keeps the messages of each one current, so they are filled in place.
import { posix } from 'node:path'
import type { Ecosystem, Layout, ProjectFiles } from '../../runtime/contracts/index.js'
import { isKnownLocale, isProjectsOwn } from '../formats/paths.js'
import { localeInFolder, localeInName } from './shared/layouts.js'
import { withUnderscores } from './shared/spelling.js'

const BUILD_FILE = /(^|\/)CMakeLists\.txt$|\.(cmake|pr[oi]|qrc)$/

export const qt: Ecosystem = {
  findLayouts,
  spellLocale: withUnderscores,

  // The catalog of the source language may hold its plurals and nothing else.
  countMessages: (catalog) => catalog.split(/<message\b/).length - catalog.split(/type="(?:vanished|obsolete)"/).length,

  howToRegister({ output, spelling }, { paths, textOf }) {
    const name = posix.basename(output, '.ts')
    if (!name.endsWith(spelling)) return undefined

    const sibling = new RegExp(`\\b${name.slice(0, -spelling.length).replace(/\W/g, '.')}[a-z]{2}\\w*\\.(ts|qm)\\b`)
    const lists = paths.filter((path) => BUILD_FILE.test(path) && sibling.test(textOf(path)))
    const lacking = lists.filter((path) => !textOf(path).includes(`${name}.`))

    return lacking.length > 0 ? `Add ${name} beside the other translations in ${lacking.join(' and ')}.` : undefined
  },
}

function findLayouts({ paths, textOf }: ProjectFiles): Layout[] {
  // TypeScript has the same extension, so only the files that may name a locale are opened.
  const candidates = paths.filter((path) => path.endsWith('.ts') && isProjectsOwn(path))
  const outputs = candidates.flatMap((path) => {
    const output = (localeInName(path) ?? localeInFolder(path))?.output.replace('{relpath}', '*.ts')
    return output && /<TS[\s>]/.test(textOf(path).slice(0, 1000)) ? output : []
  })

  return [...new Set(outputs)].map((output) => {
    const prefix = output.slice(0, output.indexOf('{locale}'))
    const rests = candidates.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length, -3))
    const names = output.includes('{locale}/') ? rests.map(posix.dirname) : rests

    return { output, locales: [...new Set(names)].filter(isKnownLocale) }
  })
}
