// The store listings that fastlane uploads, and that F-Droid reads.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { escapeGlob, isUsualLocale } from '../formats/paths.js'
import { layoutsOf } from './shared/layouts.js'
import { withHyphens } from './shared/spelling.js'

/** The other files hold addresses, and the notes of releases that are long past. */
const TEXTS = ['title', 'short_description', 'full_description', 'name', 'subtitle', 'description', 'promotional_text']

export const fastlane: Ecosystem = {
  findLayouts: (project) =>
    layoutsOf(project, /\.txt$/, (path) => {
      const [, parent, locale = '', name = ''] = /^((?:.*\/)?metadata\/(?:\w+\/)?)([^/]+)\/(\w+)\.txt$/.exec(path) ?? []
      if (!parent || !TEXTS.includes(name) || !isUsualLocale(locale)) return undefined

      return { source: `${escapeGlob(parent + locale)}/{${TEXTS}}.txt`, output: `${parent}{locale}/{relpath}`, locale }
    }).map((layout) => ({ ...layout, documents: true })),

  spellLocale: withHyphens,

  howToRegister: ({ spelling, output }) =>
    spelling.includes('-')
      ? undefined
      : `Stores name most languages with a region, as in de-DE. If yours does, set the \`locales\` of the rule for ${output}.`,
}
