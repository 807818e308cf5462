// Vue I18n, and Nuxt's module for it.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { fileLacking, SET_UP_SCRIPTS } from './shared/registration.js'

const FOR_VUE_2 = /"vue-i18n"\s*:\s*"[\^~]?[5-8]\b|"@nuxtjs\/i18n"\s*:\s*"[\^~]?7\b/

export const vueI18n: Ecosystem = {
  syntaxes: (manifest) => [FOR_VUE_2.test(manifest?.text ?? '') ? 'vue-i18n-8' : 'vue-i18n'],

  howToRegister(added, project) {
    const nuxt = fileLacking(added, project, { files: /(^|\/)nuxt\.config\.\w+$/, holds: /\blocales *: *\[/ })
    if (nuxt) return `Add "${added.spelling}" and its file to i18n.locales in ${nuxt}.`

    const file = added.listedIn() ?? fileLacking(added, project, { files: SET_UP_SCRIPTS, holds: /\bmessages *: *\{/ })
    return file && `Add "${added.spelling}" to the languages in ${file}, so that createI18n gets its messages.`
  },
}
