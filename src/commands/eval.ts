import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { formatEvaluation } from '../cli/print-evaluation.js'
import { formatEstimate } from '../cli/print-runs.js'
import { pathArgs, selectionFlags, selectionOf } from '../cli/selection-flags.js'
import { ExitCode } from '../runtime/contracts/index.js'
import type { ResultOf } from '../runtime/core/operation.js'
import { estimateEvaluation, runEvaluation } from '../runtime/runs/evaluation/operations.js'
import type { Evaluation } from '../runtime/runs/evaluation/result.js'

export default class Eval extends BaseCommand {
  static override summary = "Score models against your own people's translations"
  static override description =
    'Hides a sample of them, has each model translate it as a run would, and compares. Changes no file.'
  static override strict = false
  static override args = pathArgs
  static override flags = {
    locale: selectionFlags.locale,
    model: Flags.string({
      char: 'm',
      description: 'Use these models instead of the configured ones; the others are compared with the first',
      multiple: true,
      multipleNonGreedy: true,
      delimiter: ',',
    }),
    sample: Flags.integer({ description: 'How many translations to hide in each locale; 100 by default', min: 1 }),
    seed: Flags.integer({ description: 'Another number draws another sample; 1 by default' }),
    'new-locale': Flags.boolean({ description: "Show the model none of the locale's translations" }),
    worst: Flags.integer({ description: 'How many of the worst translations to print', min: 0, default: 3 }),
    'max-tokens': Flags.integer({ description: 'Stop at this many tokens, and score what is finished', min: 1 }),
    'dry-run': Flags.boolean({ description: 'Estimate requests, tokens and cost; call nothing' }),
  }
  static override examples = [
    '<%= config.bin %> eval --locale de',
    '<%= config.bin %> eval --model openai/gpt-6.1-terra --model local --sample 200',
    '<%= config.bin %> eval docs --new-locale --dry-run',
  ]

  async run(): Promise<Evaluation | ResultOf<typeof estimateEvaluation>> {
    const { argv, flags } = await this.parse(Eval)
    const { paths, locales } = selectionOf(this.workspace, argv, { locale: flags.locale })
    const { model: models, sample, seed } = flags
    const input = { paths, locales, models, sample, seed, newLocale: flags['new-locale'] }

    if (flags['dry-run']) {
      const estimate = await this.perform(estimateEvaluation, input)

      this.printProblems(estimate.problems)
      this.print(formatEstimate({ ...estimate, untranscribed: 0, displaced: [] }))
      if (estimate.problems.length > 0) process.exitCode = ExitCode.failed
      return estimate
    }

    const evaluation = await this.perform(runEvaluation, { ...input, maxTokens: flags['max-tokens'] })

    this.printProblems([...evaluation.problems, ...(evaluation.reason ? [evaluation.reason] : [])])
    if (evaluation.scores.length > 0) this.print(formatEvaluation(evaluation, flags.worst))
    process.exitCode = evaluation.exitCode
    return evaluation
  }
}
