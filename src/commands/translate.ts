import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { formatEstimate, formatRunResult } from '../cli/print-runs.js'
import { pathArgs, selectionFlags, selectionOf } from '../cli/selection-flags.js'
import { ExitCode } from '../runtime/contracts/index.js'
import { perform } from '../runtime/operation.js'
import type { RunResult } from '../runtime/runs/result.js'
import type { Selection } from '../runtime/runs/run.js'
import { translate } from '../runtime/runs/translate.js'
import type { Estimate } from '../runtime/translation/estimate.js'

export default class Translate extends BaseCommand {
  static override summary = 'Translate what is missing or stale'
  static override description = 'Stop it at any moment: the next run goes on from there, and pays for nothing twice.'
  static override strict = false
  static override args = pathArgs
  static override flags = {
    ...selectionFlags,
    'dry-run': Flags.boolean({ description: 'Estimate requests, tokens and cost; call nothing and write nothing' }),
    refresh: Flags.boolean({
      description: "Redo what another model or older guidance produced; never a person's text",
    }),
    'max-tokens': Flags.integer({ description: 'Stop at this many tokens, with progress saved', min: 1 }),
    publish: Flags.boolean({
      description: 'Commit and push to the translation branch, and leave the working tree alone',
    }),
    wait: Flags.boolean({ description: 'Sit through a provider outage instead of exiting with 75' }),
  }
  static override examples = [
    '<%= config.bin %> translate',
    '<%= config.bin %> translate docs --locale de,fr',
    '<%= config.bin %> translate --publish',
    '<%= config.bin %> translate --model openai/gpt-5 --refresh --dry-run',
  ]

  async run(): Promise<RunResult | Estimate> {
    const { argv, flags } = await this.parse(Translate)
    const selection = {
      ...selectionOf(this.workspace, argv, flags),
      refresh: flags.refresh ?? false,
      publish: flags.publish ?? false,
      maxTokens: flags['max-tokens'],
    }
    if (flags['dry-run']) return this.#estimate(selection)

    let result = await translate(this.workspace, selection)
    if (flags.wait && result.continuation) {
      result = await (await import('../runtime/runs/continuations.js')).waitOutChain(this.workspace, result)
    }

    this.printProblems(result.reviews, 'review')
    this.printProblems([...result.problems, ...(result.reason ? [result.reason] : [])])
    this.print(formatRunResult(result))
    process.exitCode = result.exitCode
    return result
  }

  async #estimate(selection: Selection): Promise<Estimate> {
    const { estimateRun } = await import('../runtime/translation/estimate.js')
    const estimate = await perform(this.workspace, estimateRun, selection)

    this.printProblems(estimate.problems)
    this.print(formatEstimate(estimate))
    if (estimate.problems.length > 0) process.exitCode = ExitCode.failed
    return estimate
  }
}
