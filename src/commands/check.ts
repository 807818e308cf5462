import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { formatFlagged } from '../cli/print-runs.js'
import { pathArgs, selectionFlags, selectionOf } from '../cli/selection-flags.js'
import { counted, paint } from '../cli/terminal.js'
import { ExitCode } from '../runtime/contracts/index.js'
import { BASELINE_FILE } from '../runtime/project/baseline.js'
import { checkProject, recordBaseline, type Survey } from '../runtime/project/survey.js'

export default class Check extends BaseCommand {
  static override summary = 'Fail on missing, stale or broken translations'
  static override description = 'The gate for CI. It needs no key, contacts no provider, and changes no translation.'
  static override strict = false
  static override args = pathArgs
  static override flags = {
    ...selectionFlags,
    'allow-missing': Flags.boolean({ description: 'Fail only on broken translations' }),
    'require-approved': Flags.boolean({ description: 'Fail on text that no person has written or accepted' }),
    strict: Flags.boolean({ description: 'Fail on warnings too' }),
    baseline: Flags.boolean({
      description: `Record today's errors and warnings in ${BASELINE_FILE}, and fail only on new ones from then on`,
    }),
    validation: Flags.boolean({ description: "Run the project's validation commands", default: true, allowNo: true }),
  }
  static override examples = [
    '<%= config.bin %> check',
    '<%= config.bin %> check --allow-missing',
    '<%= config.bin %> check --require-approved',
    '<%= config.bin %> check --baseline',
  ]

  async run(): Promise<Survey> {
    const { argv, flags } = await this.parse(Check)
    const selection = selectionOf(this.workspace, argv, flags)
    if (flags.baseline) await this.perform(recordBaseline, selection)

    const { 'allow-missing': allowMissing, 'require-approved': requireApproved, validation, strict } = flags
    const result = await this.perform(checkProject, { ...selection, allowMissing, requireApproved, validation, strict })
    const { problems, warnings, files, baselined } = result

    this.printProblems(warnings, 'warning')
    this.printProblems(problems)
    const verdict =
      problems.length > 0 ? counted(problems.length, 'problem') : `No problems in ${counted(files.length, 'file')}`
    const summary = warnings.length > 0 ? `${verdict}, and ${counted(warnings.length, 'warning')}.` : `${verdict}.`

    this.print(result.passed ? paint('green', summary) : summary)
    for (const line of formatFlagged(result.coverage)) this.print(line)
    if (baselined > 0) this.print(`${BASELINE_FILE} waives ${counted(baselined, 'finding')}.`)
    if (this.workspace.env.GITHUB_ACTIONS === 'true') await this.#annotate(result)

    if (!result.passed) process.exitCode = ExitCode.failed
    return result
  }

  async #annotate(result: Survey): Promise<void> {
    const { annotationsOf, writeJobSummary } = await import('../cli/github-actions.js')
    // The runner reads both streams, and stdout belongs to the JSON document.
    const stream = this.jsonEnabled() ? process.stderr : process.stdout

    for (const annotation of annotationsOf(this.workspace, [...result.problems, ...result.warnings]))
      stream.write(`${annotation}\n`)
    writeJobSummary(this.workspace, result)
  }
}
