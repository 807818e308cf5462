import type { Ecosystem } from '../../runtime/contracts/index.js'
import { withChineseRegion } from './shared/spelling.js'

export const browserExtension: Ecosystem = {
  syntaxes: () => ['extension'],
  spellLocale: withChineseRegion,
  // Browsers load whichever folders there are.
  howToRegister: () => undefined,
}
