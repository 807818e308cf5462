import { type Ecosystem, languageTag } from '../../runtime/contracts/index.js'
import { layoutsOf, localeAfter } from './shared/layouts.js'
import { fileLacking } from './shared/registration.js'

export const angular: Ecosystem = {
  // It extracts `messages.xlf`, and keeps `messages.de.xlf` beside it.
  findLayouts: (project) =>
    layoutsOf(project, /\.(xlf|xliff)$/, (path) => ({
      ...localeAfter('.', path),
      certain: /(^|\/)messages\.\w+$/.test(path) && !/(^|\/)[a-z]{2}([-_]\w+)?\/messages/.test(path),
    })),

  syntaxes: () => ['angular'],

  howToRegister(added, project) {
    const files = /(^|\/)(angular|project)\.json$/
    const holds = project.paths.some((path) => files.test(path) && /"i18n"/.test(project.textOf(path))) ? /"i18n"/ : /./
    const config = fileLacking(added, project, { files, holds })

    return config && `Add "${languageTag(added.locale)}": "${added.output}" to i18n.locales in ${config}.`
  },
}
