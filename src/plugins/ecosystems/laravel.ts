import type { Ecosystem } from '../../runtime/contracts/index.js'
import { withUnderscores } from './shared/spelling.js'

export const laravel: Ecosystem = {
  syntaxes: () => ['laravel'],
  spellLocale: withUnderscores,
}
