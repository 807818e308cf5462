// The convention that most libraries share: a file or a folder for each locale.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { escapeGlob } from '../formats/paths.js'
import {
  findLocaleLayouts,
  inLocaleFolder,
  type LocaleFile,
  layoutsOf,
  localeAfter,
  localeInName,
} from './shared/layouts.js'

const DATA = /\.(jsonc?|ya?ml|toml|ftl|properties|php|[cm]?[jt]s)$/
const NAMED_FOR_TEXT = /(nls|l10n|i18n|messages|strings|translations?)[^/]*$/i
const DEFAULT_FILE = /(?<=\/)([\w-]+\.default|default|base|source)(?=\.\w+$)/

export const localeFiles: Ecosystem = {
  // A file that names the source language is preferred to one that names none.
  findLayouts: (project) => [
    ...findLocaleLayouts(project, DATA),
    ...findLocaleLayouts(project, /\.(xlf|xliff)$/, { anywhere: true }),
    ...layoutsOf(project, DATA, localeBesideDefault),
    ...layoutsOf(project, DATA, (path) => (NAMED_FOR_TEXT.test(path) ? localeAfter('.', path) : undefined)),
  ],
}

/** `locales/default.json` or `locales/en.default.json`, beside `locales/de.json`. */
function localeBesideDefault(path: string): LocaleFile | undefined {
  if (!inLocaleFolder(path)) return undefined
  if (!DEFAULT_FILE.test(path)) return localeInName(path, /^/g)

  return {
    source: escapeGlob(path),
    output: path.replace(DEFAULT_FILE, '{locale}'),
    certain: path.includes('.default.'),
  }
}
