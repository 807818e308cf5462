import { Flags } from '@oclif/core'
import { assertNothingToLose, formatOfPath } from '../../cli/exchange-file.js'
import { writeOutput } from '../../cli/output-file.js'
import { ReviewCommand, unitFlags } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { counted, printable } from '../../cli/terminal.js'
import { ExitCode } from '../../runtime/contracts/index.js'
import { EXCHANGE_FORMATS, type ExportResult, exportUnits } from '../../runtime/runs/exchange/operations.js'

type Exported = Omit<ExportResult, 'content'> & { content?: string; output?: string }

export default class ReviewExport extends ReviewCommand {
  static override summary = 'Write units as XLIFF or CSV, for an outside translator'
  static override description = '`review import` takes the file back.'
  static override strict = false
  static override args = pathArgs
  static override flags = {
    ...unitFlags,
    output: Flags.string({ char: 'o', description: 'The file to write; standard output by default' }),
    format: Flags.option({
      description: "By default as the output's extension says, or else xliff",
      options: EXCHANGE_FORMATS,
    })(),
    delimiter: Flags.option({
      description: 'Between the cells of CSV. Excel expects ";" where the decimal mark is a comma',
      options: [',', ';'] as const,
    })(),
  }
  static override examples = [
    '<%= config.bin %> review export --locale de --output de.xlf',
    '<%= config.bin %> review export --locale fr --state machine,flagged --output fr.csv',
  ]

  async run(): Promise<Exported> {
    const { argv, flags } = await this.parse(ReviewExport)
    const { output, delimiter } = flags
    const format = flags.format ?? (output === undefined ? 'xliff' : formatOfPath(output))
    if (output !== undefined) await assertNothingToLose(output)

    const { content, ...result } = await this.perform(exportUnits, { ...this.filterOf(argv, flags), format, delimiter })
    if (format === 'xliff' && result.locales.length > 1)
      this.reporter.warn('Most CAT tools take one language for each file. --locale chooses one.')

    if (output !== undefined) {
      writeOutput(output, content)
      this.conclude(`Exported ${counted(result.units, 'unit')} to ${printable(output)}.`, result)
      return { ...result, output }
    }

    this.printProblems(result.problems)
    if (result.problems.length > 0) process.exitCode = ExitCode.failed
    if (!this.jsonEnabled()) process.stdout.write(process.stdout.isTTY ? printable(content) : content)
    return { ...result, content }
  }
}
