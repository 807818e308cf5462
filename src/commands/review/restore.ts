import { ReviewCommand, unitFlags } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { counted } from '../../cli/terminal.js'
import { type ReviewResult, restoreUnits } from '../../runtime/runs/review/operations.js'

export default class ReviewRestore extends ReviewCommand {
  static override summary = "Put a person's archived text back, as still right for the new source"
  static override description =
    "Without --key or --state, it does so wherever a change of the source has replaced one, in every locale. A person's later text is replaced only by its whole key."
  static override strict = false
  static override args = pathArgs
  static override flags = unitFlags
  static override examples = [
    '<%= config.bin %> review restore --key welcome.title',
    '<%= config.bin %> review restore docs --publish',
  ]

  async run(): Promise<ReviewResult> {
    const { argv, flags } = await this.parse(ReviewRestore)
    const result = await this.perform(restoreUnits, this.filterOf(argv, flags))

    const count = result.units.length
    const why =
      count === 0 && result.problems.length === 0 ? ' No unit matches, or none has an earlier text to put back.' : ''

    this.conclude(`Restored ${counted(count, 'translation')}.${why}`, result)
    return result
  }
}
