import { Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { formatWait } from '../../cli/print-runs.js'
import { formatDuration, formatTable, printable } from '../../cli/terminal.js'
import type { ResultOf } from '../../runtime/core/operation.js'
import { listRuns } from '../../runtime/runs/operations.js'

export default class RunsList extends BaseCommand {
  static override summary = 'List translation runs and their continuations, newest first'
  static override flags = { limit: Flags.integer({ description: 'How many to show', default: 20, min: 1, max: 1000 }) }
  static override examples = ['<%= config.bin %> runs list']

  async run(): Promise<ResultOf<typeof listRuns>> {
    const { flags } = await this.parse(RunsList)
    const result = await this.perform(listRuns, { limit: flags.limit })

    const rows = result.runs.map(({ id, status, startedAt, dueAt, previousId, summary, progress }) => [
      id,
      status,
      startedAt ?? `due ${dueAt}`,
      previousId ?? '',
      progress ? `${progress.units.translated}/${progress.units.total}` : (summary?.units.translated ?? ''),
      summary?.usage.requests ?? '',
      summary ? formatDuration(summary.durationMs) : '',
    ])
    this.print(
      rows.length > 0
        ? formatTable(['Run', 'Status', 'Started', 'Continues', 'Translated', 'Requests', 'Time'], rows)
        : 'No runs yet.',
    )
    for (const { id, waiting } of result.runs) if (waiting) this.print(`Run ${id}: ${printable(formatWait(waiting))}`)
    return result
  }
}
