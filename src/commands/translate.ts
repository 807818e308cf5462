import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { formatEstimate, formatQueued, formatRunResult } from '../cli/print-runs.js'
import { pathArgs, selectionFlags, selectionOf } from '../cli/selection-flags.js'
import { ExitCode } from '../runtime/contracts/index.js'
import { explain } from '../runtime/core/problems.js'
import type { RunResult } from '../runtime/core/run/result.js'
import type { Selection } from '../runtime/core/run/run.js'
import type { Estimate } from '../runtime/runs/estimate.js'
import { distributeTranslation, startTranslation } from '../runtime/runs/operations.js'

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
    distribute: Flags.boolean({
      description: 'Queue the work for `dragoman worker` processes',
      dependsOn: ['publish'],
    }),
    wait: Flags.boolean({
      description: 'Sit through a provider outage instead of exiting with 75; with --distribute, wait for the workers',
    }),
    watch: Flags.boolean({
      description: 'Keep running, and translate whenever a file changes',
      exclusive: ['dry-run', 'publish', 'wait'],
    }),
  }
  static override examples = [
    '<%= config.bin %> translate',
    '<%= config.bin %> translate docs --locale de,fr',
    '<%= config.bin %> translate --publish',
    '<%= config.bin %> translate --publish --distribute --wait',
    '<%= config.bin %> translate --watch --model pseudo',
    '<%= config.bin %> translate --model openai/gpt-6.1-terra --refresh --dry-run',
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
    if (flags.watch) return this.#watch(selection)

    let result = flags.distribute
      ? await this.perform(distributeTranslation, { ...selection, wait: flags.wait })
      : await this.perform(startTranslation, selection)
    if (flags.wait && result.continuation) {
      result = await (await import('../runtime/runs/continuations.js')).waitOutChain(this.workspace, result)
    }

    this.#report(result)
    return result
  }

  #report(result: RunResult): void {
    this.printProblems(result.reviews, 'review')
    this.printProblems([...result.problems, ...(result.reason ? [result.reason] : [])])
    this.print(result.queued ? formatQueued(result) : formatRunResult(result))
    process.exitCode = result.exitCode
  }

  /** Returns the last run's result. */
  async #watch(selection: Selection): Promise<RunResult> {
    const { watch } = await import('../runtime/runs/watching/watch.js')
    const { signal } = this.workspace
    let last: RunResult | undefined

    for await (const round of watch(this.workspace, selection)) {
      if ('problem' in round) this.printProblems([round.problem])
      else {
        last = round.result
        this.#report(last)
      }
    }

    if (!last) throw signal.reason
    if (signal.aborted) process.exitCode = explain(signal.reason)?.exit
    return last
  }

  async #estimate(selection: Selection): Promise<Estimate> {
    const { estimateRun } = await import('../runtime/runs/estimate.js')
    const estimate = await this.perform(estimateRun, selection)

    this.printProblems(estimate.problems)
    this.print(formatEstimate(estimate))
    if (estimate.problems.length > 0) process.exitCode = ExitCode.failed
    return estimate
  }
}
