import { BaseCommand } from '../../cli/base-command.js'
import { formatTable, printable } from '../../cli/terminal.js'
import { megabytes } from '../../runtime/translator/models/model-store.js'
import { listModels, type ModelsResult } from '../../runtime/translator/models/operations.js'

export default class ModelsList extends BaseCommand {
  static override summary = 'List the embedded models, and which of them are downloaded'
  static override examples = ['<%= config.bin %> models list', '<%= config.bin %> models list --json']

  async run(): Promise<ModelsResult> {
    await this.parse(ModelsList)
    const result = await this.perform(listModels, {})

    const rows = result.models.map((model) => [
      model.id,
      model.kind,
      model.downloaded ? 'downloaded' : `${megabytes(model.missingBytes)} to download`,
      model.description,
    ])
    this.print(formatTable(['Model', 'For', 'State', 'Description'], rows))
    this.print(`\nModels are kept in ${printable(result.cache)}.`)

    return result
  }
}
