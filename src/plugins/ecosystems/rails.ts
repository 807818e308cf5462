import type { Ecosystem } from '../../runtime/contracts/index.js'
import { fileLacking } from './shared/registration.js'

export const rails: Ecosystem = {
  // With that gem's plural rules, a language needs only its own categories.
  syntaxes: (gemfile) => [/["']rails-i18n["']/.test(gemfile?.text ?? '') ? 'rails-i18n' : 'rails'],

  // Rails goes by a file's root key, which is spelt as `targets` has it.
  spellLocale: (locale) => locale,

  howToRegister(added, project) {
    const file = fileLacking(added, project, { files: /(^|\/)config\/.*\.rb$/, holds: /^[^#\n]*available_locales *=/m })
    return file && `Add :"${added.spelling}" to available_locales in ${file}.`
  },
}
