import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { printable } from '../cli/terminal.js'
import { type InitResult, initProject } from '../runtime/project/init/init.js'

export default class Init extends BaseCommand {
  static override summary = "Find the project's locale files and write an L10N.md"
  static override description =
    'The model is chosen from the keys in the environment; with none, it is the embedded one.'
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

    const lines = [
      `Wrote L10N.md, with the model ${result.model}${result.targets.length > 0 ? ` and the targets ${result.targets.join(', ')}` : ''}.`,
      ...result.rules.map(({ source, output }) => (source ? `  ${source} -> ${output}` : `  ${output} (in place)`)),
      ...result.next,
    ]
    this.print(printable(lines.join('\n')))
    return result
  }
}
