import { Flags } from '@oclif/core'
import { branchFlag, ReviewCommand } from '../cli/review-command.js'
import { pathArgs, selectionFlags } from '../cli/selection-flags.js'
import { counted, printable } from '../cli/terminal.js'
import { sum } from '../runtime/core/collections.js'
import { type PruneResult, pruneProject } from '../runtime/runs/review/operations.js'

export default class Prune extends ReviewCommand {
  static override summary = 'Empty the archive, then move into it the translations that only an output has'
  static override description =
    'Nothing else deletes from the archive. What it deletes no longer returns with its source.'
  static override strict = false
  static override args = pathArgs
  static override flags = {
    locale: selectionFlags.locale,
    only: Flags.option({ description: 'Do one of the two steps', options: ['archive', 'extras'] as const })(),
    'dry-run': Flags.boolean({ description: 'List what would go, and change nothing' }),
    publish: branchFlag,
  }
  static override examples = ['<%= config.bin %> prune --dry-run', '<%= config.bin %> prune --only extras --locale de']

  async run(): Promise<PruneResult> {
    const { argv, flags } = await this.parse(Prune)
    const { only, 'dry-run': dryRun } = flags
    const result = await this.perform(pruneProject, { ...this.filterOf(argv, flags), only, dryRun })
    const { deleted, archived } = result

    for (const { file, texts } of deleted) this.print(printable(`${file}: ${counted(texts, 'archived text')}`))
    for (const { file, keys } of archived) this.print(printable(`${file}: ${keys.join(', ').replace(/\s/g, ' ')}`))

    const texts = counted(
      sum(deleted, (own) => own.texts),
      'archived text',
    )
    const extras = counted(
      sum(archived, ({ keys }) => keys.length),
      'extra translation',
    )
    this.conclude(
      dryRun ? `Would delete ${texts}, and archive ${extras}.` : `Deleted ${texts}, and archived ${extras}.`,
      result,
    )
    return result
  }
}
