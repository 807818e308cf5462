import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { pathArgs, selectionFlags, selectionOf } from '../cli/selection-flags.js'
import { counted, paint } from '../cli/terminal.js'
import { ExitCode } from '../runtime/contracts/index.js'
import { perform } from '../runtime/core/operation.js'
import { checkProject, type Survey } from '../runtime/project/survey.js'

export default class Check extends BaseCommand {
  static override summary = 'Fail on missing, stale or broken translations'
  static override description = 'The gate for CI. It needs no key, contacts no provider, and changes no file.'
  static override strict = false
  static override args = pathArgs
  static override flags = {
    ...selectionFlags,
    'allow-missing': Flags.boolean({ description: 'Fail only on broken translations' }),
    validation: Flags.boolean({ description: "Run the project's validation commands", default: true, allowNo: true }),
  }
  static override examples = ['<%= config.bin %> check', '<%= config.bin %> check --allow-missing']

  async run(): Promise<Survey> {
    const { argv, flags } = await this.parse(Check)
    const input = {
      ...selectionOf(this.workspace, argv, flags),
      allowMissing: flags['allow-missing'],
      validation: flags.validation,
    }
    const result = await perform(this.workspace, checkProject, input)

    this.printProblems(result.problems)
    this.print(
      result.passed
        ? paint('green', `No problems in ${counted(result.files.length, 'file')}.`)
        : `${counted(result.problems.length, 'problem')}.`,
    )
    if (this.workspace.env.GITHUB_ACTIONS === 'true') await this.#annotate(result)

    if (!result.passed) process.exitCode = ExitCode.failed
    return result
  }

  async #annotate(result: Survey): Promise<void> {
    const { annotationsOf, writeJobSummary } = await import('../cli/github-actions.js')
    // The runner reads both streams, and stdout belongs to the JSON document.
    const stream = this.jsonEnabled() ? process.stderr : process.stdout

    for (const annotation of annotationsOf(this.workspace, result.problems)) stream.write(`${annotation}\n`)
    writeJobSummary(this.workspace, result)
  }
}
