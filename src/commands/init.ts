import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { formatOldCatalogs } from '../cli/print-old-catalogs.js'
import { counted, printable } from '../cli/terminal.js'
import { type InitResult, initProject } from '../runtime/project/init/init.js'

const LEFT_OUT_SHOWN = 20

export default class Init extends BaseCommand {
  static override summary = "Find the project's locale files and write an L10N.md"
  static override description =
    'Proposes rules for what the project already translates, and says what it left out. The model is chosen from the keys in the environment; with none, it is the embedded one.'
  static override flags = {
    'source-language': Flags.string({ description: 'The language of the sources', default: 'en' }),
    locale: Flags.string({
      char: 'l',
      aliases: ['targets'],
      description: 'The locales to translate into; by default those that the project has files or settings for',
      multiple: true,
      delimiter: ',',
    }),
    model: Flags.string({ char: 'm', description: 'The model to use' }),
    force: Flags.boolean({ description: 'Replace an existing L10N.md' }),
  }
  static override examples = [
    '<%= config.bin %> init',
    '<%= config.bin %> init --locale de,fr --model openai/gpt-6.1-terra',
  ]

  async run(): Promise<InitResult> {
    const { flags } = await this.parse(Init)
    const input = {
      sourceLanguage: flags['source-language'],
      targets: flags.locale,
      model: flags.model,
      force: flags.force,
    }
    const result = await this.perform(initProject, input)

    this.print(printable(describe(result).join('\n')))
    return result
  }
}

function describe({ model, targets, inherits, rules, leftOut, outOfDate, firstRun, next }: InitResult): string[] {
  const overrides = Object.entries(inherits).map(([locale, parent]) => `${locale} over ${parent}`)
  const { files, strings, words } = firstRun
  const size = `${counted(strings, 'string')} (${counted(words, 'word')}) in ${counted(files, 'file')}`

  return [
    `Wrote L10N.md, with the model ${model}${targets.length > 0 ? ` and the targets ${targets.join(', ')}` : ''}.`,
    ...rules.map(({ source, output, targets: own }) => {
      const paths = source && source !== output ? `${source} -> ${output}` : `${output} (in place)`
      return `  ${paths}${own.length < targets.length ? `, for ${own.join(', ')}` : ''}`
    }),
    ...(overrides.length > 0 ? [`Not filled, as they only override another locale: ${overrides.join(', ')}.`] : []),
    ...(leftOut.length > 0 ? ['Left out:'] : []),
    ...leftOut.slice(0, LEFT_OUT_SHOWN).map(({ path, reason }) => `  ${path}: ${reason}`),
    ...(leftOut.length > LEFT_OUT_SHOWN
      ? [`  and ${leftOut.length - LEFT_OUT_SHOWN} more; --json lists them all`]
      : []),
    ...formatOldCatalogs(outOfDate),
    ...(strings > 0
      ? [`The first run has ${size} to translate. \`dragoman translate --dry-run\` counts the tokens.`]
      : []),
    ...next,
  ]
}
