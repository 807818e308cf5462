// The text of the L10N.md that `init` writes.
import { type Layout, localeKey } from '../../contracts/index.js'
import { withLocale } from '../../core/config/templates.js'

export interface ProposedRule extends Layout {
  syntax?: string
}

interface Proposal {
  sourceLanguage: string
  targets: string[]
  model: string
  layouts: ProposedRule[]
}

/** The translations that lie among a rule's sources. Only a target's are known to be outputs. */
function translationsAmongSources({ source, output, locales }: Layout, targets: readonly string[]): string[] {
  const [, parent, suffix] = /^(.*)(?:\{locale\}\/\{relpath\}|\{dir\}\/\{basename\}(.*))$/.exec(output) ?? []
  if (parent === undefined || !source?.startsWith(`${parent}**/`)) return []

  const wanted = new Set(targets.map(localeKey))
  return locales
    .filter((locale) => !wanted.has(localeKey(locale)))
    .map((locale) => (suffix ? `${parent}**/*${withLocale(suffix, locale)}` : `${parent}${locale}/**`))
}

export function formatConfig({ sourceLanguage, targets, model, layouts }: Proposal): string {
  const quote = JSON.stringify
  const sources = layouts.filter(({ source }) => source !== undefined)
  const catalogs = layouts.filter(({ source }) => source === undefined)
  const extract = layouts.find((layout) => layout.extract)?.extract
  const excluded = [...new Set(layouts.flatMap((layout) => translationsAmongSources(layout, targets)))]

  const rule = ({ source, output, locales, syntax }: ProposedRule): string => {
    // Where this rule's files spell a locale in their own way.
    const own = targets.flatMap((target) =>
      locales
        .filter((locale) => locale !== target && localeKey(locale) === localeKey(target))
        .map((locale) => `${target}: ${locale}`),
    )
    const settings = [syntax && `syntax: ${syntax}`, own.length > 0 && `locales: { ${own.join(', ')} }`].filter(Boolean)

    return settings.length === 0
      ? `  ${quote(source)}: ${quote(output)}`
      : [`  ${quote(source)}:`, `output: ${quote(output)}`, ...settings].join('\n    ')
  }
  const catalog = ({ output, syntax }: ProposedRule): string =>
    syntax ? `  - pattern: ${quote(output)}\n    syntax: ${syntax}` : `  - ${quote(output)}`

  return [
    '---',
    `source_language: ${sourceLanguage}`,
    `targets: [${targets.join(', ')}]`,
    `model: ${model}`,
    ...(sources.length > 0 ? ['sources:', ...sources.map(rule)] : []),
    ...(catalogs.length > 0 ? ['catalogs:', ...catalogs.map(catalog)] : []),
    ...(excluded.length > 0 ? ['exclude:', ...excluded.map((glob) => `  - ${quote(glob)}`)] : []),
    ...(layouts.length === 0 ? ['# sources:', '#   "locales/en/*.json": "locales/{locale}/{relpath}"'] : []),
    // Left off, since it works only where the project's own tools are installed.
    ...(extract
      ? [
          '# To refresh the catalogs from the code before each run:',
          '# extract:',
          ...extract.map((command) => `#   - [${command.map((word) => quote(word)).join(', ')}]`),
        ]
      : []),
    '# Write guidance for the model below the next line: the audience, the tone, what your terms mean.',
    '---',
    '',
  ].join('\n')
}
