import { actionFlags, ReviewCommand } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { approveUnits } from '../../runtime/runs/review/operations.js'
import type { ReviewResult } from '../../runtime/runs/review/schemas.js'

export default class ReviewApprove extends ReviewCommand {
  static override summary = 'Accept translations as they are'
  static override description =
    "They count as a person's from then on. A stale one, or one that equals its source, is accepted only by its whole key, or with --state."
  static override strict = false
  static override args = pathArgs
  static override flags = actionFlags
  static override examples = [
    '<%= config.bin %> review approve --locale de --state flagged',
    '<%= config.bin %> review approve --key brand.slogan',
  ]

  async run(): Promise<ReviewResult> {
    const { argv, flags } = await this.parse(ReviewApprove)
    const result = await this.perform(approveUnits, this.choiceOf(argv, flags))

    return this.concludeAction('Approved', 'No unit matches, or each is missing, stale or approved already.', result)
  }
}
