import type { Ecosystem } from '../../runtime/contracts/index.js'

export const typesafeI18n: Ecosystem = { syntaxes: () => ['typesafe-i18n'] }
