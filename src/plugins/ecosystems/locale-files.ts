// The convention that most libraries share: a file or a folder for each locale.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { findLocaleLayouts } from './shared/layouts.js'

const DATA = /\.(jsonc?|ya?ml|toml|ftl|php|[cm]?[jt]s)$/

export const localeFiles: Ecosystem = {
  findLayouts: (project) => [
    ...findLocaleLayouts(project, DATA),
    ...findLocaleLayouts(project, /\.(xlf|xliff)$/, { anywhere: true }),
  ],
}
