import type { Ecosystem } from '../../runtime/contracts/index.js'
import { fileLacking, SET_UP_SCRIPTS } from './shared/registration.js'

export const i18next: Ecosystem = {
  syntaxes: () => ['i18next'],

  howToRegister(added, project) {
    const setUp = fileLacking(added, project, { files: SET_UP_SCRIPTS, holds: /\b(supportedLngs|resources) *:/ })
    const file = added.listedIn() ?? setUp

    return (
      file && `Add "${added.spelling}" to the languages in ${file}: \`supportedLngs\`, \`resources\` or your own list.`
    )
  },
}
