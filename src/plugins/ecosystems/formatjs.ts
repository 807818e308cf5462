// React Intl, next-intl and the other libraries on FormatJS's ICU messages.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { fileLacking, SET_UP_SCRIPTS } from './shared/registration.js'

export const formatjs: Ecosystem = {
  syntaxes: () => ['icu'],

  howToRegister(added, project) {
    const file =
      added.listedIn() ?? fileLacking(added, project, { files: SET_UP_SCRIPTS, holds: /\blocales *[:=] *\[/ })
    return file && `Add "${added.spelling}" to the locales in ${file}.`
  },
}
