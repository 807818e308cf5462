import { Flags } from '@oclif/core'
import { actionFlags, ReviewCommand } from '../../cli/review-command.js'
import { pathArgs } from '../../cli/selection-flags.js'
import { editUnits } from '../../runtime/runs/review/operations.js'
import type { ReviewResult } from '../../runtime/runs/review/schemas.js'

export default class ReviewEdit extends ReviewCommand {
  static override summary = "Write a person's translation of one unit"
  static override description =
    "The text is checked as a model's is, and counts as approved. A person's text that it replaces goes to the archive."
  static override strict = false
  static override args = pathArgs
  static override flags = {
    ...actionFlags,
    text: Flags.string({
      char: 't',
      description: 'The translation; one for each form of a plural',
      required: true,
      multiple: true,
      multipleNonGreedy: true,
    }),
  }
  static override examples = [
    '<%= config.bin %> review edit --locale de --key cart.title --text Warenkorb',
    '<%= config.bin %> review edit po/de.po --key "%d file" --text "%d Datei" --text "%d Dateien"',
  ]

  async run(): Promise<ReviewResult> {
    const { argv, flags } = await this.parse(ReviewEdit)
    const result = await this.perform(editUnits, { ...this.choiceOf(argv, flags), text: flags.text })

    return this.concludeAction('Edited', 'The unit has this text already.', result)
  }
}
