import { Args, Flags } from '@oclif/core'
import { readReturnedFile } from '../../cli/exchange-file.js'
import { ReviewCommand, unitFlags } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { counted, grouped } from '../../cli/terminal.js'
import { type ImportResult, importUnits } from '../../runtime/runs/exchange/operations.js'

export default class ReviewImport extends ReviewCommand {
  static override summary = "Take a translator's corrections and approvals from an exported file"
  static override description =
    'Rows that the translator left alone or emptied change nothing. A row is refused if its source has changed since the export, or its translation has changed in the project too. The other rows go in.'
  static override strict = false
  static override args = {
    file: Args.string({ description: 'XLIFF or CSV from `review export`', required: true, ignoreStdin: true }),
    ...pathArgs,
  }
  static override flags = {
    ...unitFlags,
    overwrite: Flags.boolean({ description: "Take the file's translation where the project's has changed too" }),
  }
  static override examples = [
    '<%= config.bin %> review import de.xlf',
    '<%= config.bin %> review import fr.csv --key "checkout.*" --publish',
  ]

  async run(): Promise<ImportResult> {
    const { args, argv, flags } = await this.parse(ReviewImport)
    const file = { name: args.file, base64: readReturnedFile(args.file).toString('base64') }
    const filter = this.filterOf(argv.slice(1), flags)
    const result = await this.perform(importUnits, { ...filter, ...file, overwrite: flags.overwrite })

    const { edited, approved, unchanged, skipped, refused, outdated, problems, publication } = result
    const others = Object.entries({ unchanged, skipped, 'out of date': outdated.length, refused: refused.length })
      .filter(([, count]) => count > 0)
      .map(([name, count]) => `${grouped(count)} ${name}`)
    const headline = `Imported ${counted(edited, 'translation')} and ${counted(approved, 'approval')}`

    this.printProblems(outdated, 'warning')
    this.conclude(`${[headline, ...others].join('; ')}.`, { problems: [...refused, ...problems], publication })
    return result
  }
}
