import { Args } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { printable } from '../../cli/terminal.js'
import { type ModelsResult, pullModels } from '../../runtime/translator/models/operations.js'

export default class ModelsPull extends BaseCommand {
  static override summary = 'Download embedded models, so that later runs need no network'
  static override strict = false
  static override args = {
    model: Args.string({ description: 'models from `models list`; the default is those that L10N.md names' }),
  }
  static override examples = ['<%= config.bin %> models pull local', '<%= config.bin %> models pull']

  async run(): Promise<ModelsResult> {
    const { argv } = await this.parse(ModelsPull)
    const result = await this.perform(pullModels, { ids: argv.map(String) })

    for (const { id, directory } of result.models) this.print(printable(`${id} is ready in ${directory}`))
    return result
  }
}
