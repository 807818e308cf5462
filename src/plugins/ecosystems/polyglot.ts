import type { Ecosystem } from '../../runtime/contracts/index.js'

export const polyglot: Ecosystem = { syntaxes: () => ['polyglot'] }
