import { actionFlags, ReviewCommand } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { unapproveUnits } from '../../runtime/runs/review/operations.js'
import type { ReviewResult } from '../../runtime/runs/review/schemas.js'

export default class ReviewUnapprove extends ReviewCommand {
  static override summary = 'Take an approval back, so that the translation awaits review again'
  static override description = 'The text stays. What a person wrote is flagged, and only by its whole key.'
  static override strict = false
  static override args = pathArgs
  static override flags = actionFlags
  static override examples = ['<%= config.bin %> review unapprove --locale de --key cart.title']

  async run(): Promise<ReviewResult> {
    const { argv, flags } = await this.parse(ReviewUnapprove)
    const result = await this.perform(unapproveUnits, this.choiceOf(argv, flags))

    return this.concludeAction('Took back the approval of', 'No unit matches, or none is approved.', result)
  }
}
