// Java's resource bundles, which Spring uses too.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { inLocaleFolder, layoutsOf, localeAfter } from './shared/layouts.js'
import { withUnderscores } from './shared/spelling.js'

export const java: Ecosystem = {
  findLayouts: (project) =>
    layoutsOf(project, /\.properties$/, (path) => ({
      ...localeAfter('_', path),
      certain: inLocaleFolder(path) || /messages[^/]*$/i.test(path),
    })),

  spellLocale: withUnderscores,
}
