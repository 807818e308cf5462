// slang, which generates Dart code from JSON or YAML files.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { escapeGlob, isUsualLocale } from '../formats/paths.js'
import { type LocaleFile, layoutsOf } from './shared/layouts.js'

const TRANSLATION_FILE = /\.i18n\.(json|yaml)$/

export const slang: Ecosystem = {
  findLayouts: (project) => layoutsOf(project, TRANSLATION_FILE, readNamespacePath),
  howToRegister: () => 'Run `dart run slang`.',
}

/** `strings.i18n.json` or `strings_en.i18n.json`, beside `strings_de.i18n.json`. */
function readNamespacePath(path: string): LocaleFile | undefined {
  const [, stem, locale, extension] = /^(.*\/[^/_]+)(?:_([^/.]+))?(\.i18n\.\w+)$/.exec(path) ?? []
  if (!stem || (locale !== undefined && !isUsualLocale(locale))) return undefined

  return { source: escapeGlob(path), output: `${stem}_{locale}${extension}`, locale }
}
