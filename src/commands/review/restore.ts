import { actionFlags, ReviewCommand } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { restoreUnits } from '../../runtime/runs/review/operations.js'
import type { ReviewResult } from '../../runtime/runs/review/schemas.js'

export default class ReviewRestore extends ReviewCommand {
  static override summary = "Put a person's archived text back, as still right for the new source"
  static override description =
    "Without --key or --state, it does so wherever a change of the source has replaced one, in every locale. A person's later text is replaced only by its whole key."
  static override strict = false
  static override args = pathArgs
  static override flags = actionFlags
  static override examples = [
    '<%= config.bin %> review restore --key welcome.title',
    '<%= config.bin %> review restore docs --publish',
  ]

  async run(): Promise<ReviewResult> {
    const { argv, flags } = await this.parse(ReviewRestore)
    const result = await this.perform(restoreUnits, this.choiceOf(argv, flags))

    return this.concludeAction(
      'Restored',
      'No unit matches, or each is restored already or has no earlier text.',
      result,
    )
  }
}
