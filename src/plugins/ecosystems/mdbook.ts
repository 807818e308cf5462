// mdBook, with the gettext preprocessor of mdbook-i18n-helpers.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { withHyphens } from './shared/spelling.js'

export const mdbook: Ecosystem = {
  syntaxes: () => ['markdown'],
  // The file's name becomes the `lang` of the pages.
  spellLocale: withHyphens,
  howToRegister: ({ spelling }) =>
    `Build it with \`MDBOOK_BOOK__LANGUAGE=${spelling} mdbook build -d book/${spelling}\`.`,
}
