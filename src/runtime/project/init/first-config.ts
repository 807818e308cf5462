// The text of the L10N.md that `init` writes.
import type { Layout } from '../../contracts/index.js'
import { withLocale } from '../../core/config/templates.js'
import { hasLocaleIn } from './locales.js'

export interface ProposedRule extends Layout {
  targets: string[]
  syntax?: string
  exclude: string[]
}

export interface ProposedConfig {
  sourceLanguage: string
  /** For the rules that have no list of their own. */
  targets: string[]
  inherits: Record<string, string>
  model: string
  plugins: string[]
  rules: ProposedRule[]
}

const quote = JSON.stringify

/** The translations that lie among a rule's sources. Only a target's are known to be outputs. */
export function translationsAmongSources({ source, output, locales }: Layout, targets: readonly string[]): string[] {
  const [, parent, suffix] = /^(.*)(?:\{locale\}\/\{relpath\}|\{dir\}\/\{basename\}(.*))$/.exec(output) ?? []
  if (parent === undefined || !source?.startsWith(`${parent}**/`)) return []

  return locales
    .filter((locale) => !hasLocaleIn(targets, locale))
    .map((locale) => (suffix ? `${parent}**/*${withLocale(suffix, locale)}` : `${parent}${locale}/**`))
}

export function formatConfig({ sourceLanguage, targets, inherits, model, plugins, rules }: ProposedConfig): string {
  const hasOwnTargets = (rule: ProposedRule): boolean => `${rule.targets}` !== `${targets}`
  const settingsOf = (rule: ProposedRule): string[] => [
    ...(hasOwnTargets(rule) ? [`    targets: [${rule.targets.join(', ')}]`] : []),
    ...section(
      ['    locales:'],
      Object.entries(rule.spellings ?? {}).map(([locale, spelling]) => `      ${locale}: ${quote(spelling)}`),
    ),
    ...(rule.syntax ? [`    syntax: ${rule.syntax}`] : []),
  ]

  const sources = rules.flatMap((rule) => {
    const { source, output } = rule
    if (source === undefined) return []

    const settings = settingsOf(rule)
    return settings.length > 0
      ? [`  ${quote(source)}:`, `    output: ${quote(output)}`, ...settings]
      : `  ${quote(source)}: ${quote(output)}`
  })
  const catalogs = rules.flatMap((rule) => {
    if (rule.source !== undefined) return []

    const settings = settingsOf(rule)
    return settings.length > 0 ? [`  - pattern: ${quote(rule.output)}`, ...settings] : `  - ${quote(rule.output)}`
  })

  const overrides = Object.entries(inherits).map(([locale, parent]) => `  ${locale}: ${parent}`)
  const excluded = [...new Set(rules.flatMap(({ exclude }) => exclude))]
  const extract = rules.find((rule) => rule.extract)?.extract ?? []

  return [
    '---',
    `source_language: ${sourceLanguage}`,
    ...(rules.some(hasOwnTargets) ? ['# A rule that has `targets` of its own goes by those alone.'] : []),
    `targets: [${targets.join(', ')}]`,
    ...section(['# These only override another locale, and are not filled.', 'inherits:'], overrides),
    `model: ${model}`,
    ...section(['plugins:'], plugins.map(asItem)),
    ...section(['sources:'], sources),
    ...section(['catalogs:'], catalogs),
    ...section(['exclude:'], excluded.map(asItem)),
    ...(rules.length === 0 ? ['# sources:', '#   "locales/en/*.json": "locales/{locale}/{relpath}"'] : []),
    // Left off, since it works only where the project's own tools are installed.
    ...section(
      ['# To refresh the catalogs from the code before each run:', '# extract:'],
      extract.map((command) => `#   - [${command.map((word) => quote(word)).join(', ')}]`),
    ),
    '# Write guidance for the model below the next line: the audience, the tone, what your terms mean.',
    '---',
    '',
  ].join('\n')
}

function section(heading: string[], lines: string[]): string[] {
  return lines.length > 0 ? [...heading, ...lines] : []
}

function asItem(text: string): string {
  return `  - ${quote(text)}`
}
