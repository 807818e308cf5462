import type { Ecosystem } from '../../runtime/contracts/index.js'
import { fileLacking } from './shared/registration.js'

export const lingui: Ecosystem = {
  syntaxes: () => ['lingui'],

  howToRegister(added, project) {
    const config = fileLacking(added, project, { files: /(^|\/)(lingui\.config\.\w+|\.linguirc)$/, holds: /locales/ })
    return config && `Add "${added.spelling}" to \`locales\` in ${config}, and run \`lingui compile\`.`
  },
}
