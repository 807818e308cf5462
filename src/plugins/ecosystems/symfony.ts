import type { Ecosystem } from '../../runtime/contracts/index.js'
import { fileLacking } from './shared/registration.js'
import { withUnderscores } from './shared/spelling.js'

export const symfony: Ecosystem = {
  syntaxes: () => ['symfony'],
  spellLocale: withUnderscores,

  howToRegister(added, project) {
    const file = fileLacking(added, project, { files: /(^|\/)config\/.*\.(ya?ml|php)$/, holds: /enabled_?locales/i })
    return file && `Add ${added.spelling} to enabled_locales in ${file}.`
  },
}
