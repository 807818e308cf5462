import type { Ecosystem } from '../../runtime/contracts/index.js'
import { layoutsOf, localeAfter } from './shared/layouts.js'

/** What `goi18n extract` writes. The `translate.de.toml` beside it is a work file. */
const ACTIVE_FILE = /(^|\/)active\.[^/.]+\.(toml|json|ya?ml)$/

export const goI18n: Ecosystem = {
  findLayouts: (project) => layoutsOf(project, ACTIVE_FILE, (path) => ({ ...localeAfter('.', path), certain: true })),
  syntaxes: () => ['go-template'],

  howToRegister({ output }, { paths, textOf }) {
    const name = output.slice(output.lastIndexOf('/') + 1)
    // A program that loads its files in a loop finds the new one by itself.
    const loader = paths.find(
      (path) => path.endsWith('.go') && /LoadMessageFile\w*\([^)]*\w\.\w+"\)/.test(textOf(path)),
    )

    return loader && !textOf(loader).includes(name) ? `Load ${name} beside the other files in ${loader}.` : undefined
  },
}
