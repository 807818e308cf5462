import { Flags } from '@oclif/core'
import { formatUnit } from '../../cli/print-units.js'
import { actionFlags, ReviewCommand } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { redoUnits } from '../../runtime/runs/review/operations.js'
import type { ReviewResult } from '../../runtime/runs/review/schemas.js'

const SHOWN = 20

export default class ReviewRedo extends ReviewCommand {
  static override summary = 'Ask the model again, showing it the rejected text and your note'
  static override description =
    "An approved unit is redone only by its whole key, or with --state. A person's text then goes to the archive."
  static override strict = false
  static override args = pathArgs
  static override flags = {
    ...actionFlags,
    note: Flags.string({ char: 'n', description: 'What the model should do differently' }),
  }
  static override examples = [
    '<%= config.bin %> review redo --locale de --key cart.empty --note "Say du, not Sie"',
    '<%= config.bin %> review redo --state flagged --publish',
  ]

  async run(): Promise<ReviewResult> {
    const { argv, flags } = await this.parse(ReviewRedo)
    const result = await this.perform(redoUnits, { ...this.choiceOf(argv, flags), note: flags.note })

    if (!this.jsonEnabled()) for (const unit of result.units.slice(0, SHOWN)) this.print(`${formatUnit(unit)}\n`)
    return this.concludeAction('Redid', 'No unit matches, or each is approved.', result)
  }
}
