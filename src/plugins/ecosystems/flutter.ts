import { posix } from 'node:path'
import { type Ecosystem, type Layout, languageOf, type ProjectFiles } from '../../runtime/contracts/index.js'
import { escapeGlob } from '../formats/paths.js'
import { findLocaleLayouts, layoutsOf, localeAfter } from './shared/layouts.js'
import { fileLacking } from './shared/registration.js'
import { withHyphens, withUnderscores } from './shared/spelling.js'

export const flutter: Ecosystem = {
  findLayouts: (project) => [...templateLayouts(project), ...findLocaleLayouts(project, /\.arb$/, { anywhere: true })],
  syntaxes: (manifest) => (/^use-escaping:\s*true/m.test(manifest?.text ?? '') ? ['flutter-escaping'] : []),
  spellLocale: withUnderscores,
  needsBaseLanguage: true,
  declaredLocale: (text) => /"@@locale"\s*:\s*"([^"]+)"/.exec(text)?.[1],

  howToRegister(added, project) {
    const plist = fileLacking(added, project, { files: /(^|\/)ios\/.*Info\.plist$/, holds: /CFBundleLocalizations/ })
    const forIos = plist ? ` Add ${withHyphens(added.locale)} to CFBundleLocalizations in ${plist}.` : ''

    return `Run \`flutter gen-l10n\`.${forIos}`
  },
}

/** `l10n.yaml` names the template, which may have no locale in its name, such as `app.arb`. */
function templateLayouts(project: ProjectFiles): Layout[] {
  const templates = project.paths
    .filter((path) => posix.basename(path) === 'l10n.yaml')
    .map((path) => {
      const setting = (key: string): string | undefined =>
        new RegExp(`^${key}: *["']?([^\\s"'#]+)`, 'm').exec(project.textOf(path))?.[1]

      const folder = posix.join(posix.dirname(path), setting('arb-dir') ?? 'lib/l10n')
      return posix.join(folder, setting('template-arb-file') ?? 'app_en.arb')
    })

  return templates.flatMap((template) => {
    // The template counts, though an `app_en.arb` stands beside `app_en_US.arb` as its base.
    const { locale = '' } = localeAfter('_', template)
    const sourceLocale = languageOf(locale) === languageOf(project.sourceLocale) ? locale : project.sourceLocale

    return layoutsOf({ ...project, sourceLocale }, /\.arb$/, (path) => ({
      ...localeAfter('_', path),
      certain: true,
    })).filter(({ source }) => source === escapeGlob(template))
  })
}
