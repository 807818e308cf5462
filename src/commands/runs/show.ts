import { Args } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { formatProgress, formatRejected, formatSummary, formatWait } from '../../cli/print-runs.js'
import { formatProblem, formatTable, printable } from '../../cli/terminal.js'
import type { Run } from '../../runtime/core/run/run.js'
import { showRun } from '../../runtime/runs/operations.js'

export default class RunsShow extends BaseCommand {
  static override summary = "Show a run's outcome by file, its requests, tokens and time"
  static override args = { id: Args.string({ description: 'From `runs list`', required: true, ignoreStdin: true }) }
  static override examples = ['<%= config.bin %> runs show 4f9a1c07be']

  async run(): Promise<Run> {
    const { args } = await this.parse(RunsShow)
    const run = await this.perform(showRun, args)
    const { summary, selection } = run

    const facts = {
      Paths: selection.paths.map((path) => path || '.').join(', '),
      Locales: selection.locales.join(', '),
      Model: selection.model,
      Branch: selection.branches?.branch,
      Progress: run.progress && formatProgress(run.progress),
      Waiting: run.waiting && formatWait(run.waiting),
      Due: run.dueAt,
      Started: run.startedAt,
      Finished: run.finishedAt,
      Continues: run.previousId,
      'Continued by': run.nextId,
    }
    const files =
      summary?.files.map(({ output, locale, outcome, translated, pending, repairs }) => [
        output,
        locale,
        outcome,
        translated,
        pending,
        repairs,
      ]) ?? []
    const problems = [...(summary?.problems ?? []), ...(run.reason ? [run.reason] : [])]

    const lines = [
      `Run ${run.id}: ${run.status}`,
      ...Object.entries(facts).flatMap(([label, value]) => (value ? [`${label}: ${printable(value)}`] : [])),
      ...(summary ? formatSummary(summary) : []),
      ...(files.length > 0
        ? ['', formatTable(['File', 'Locale', 'Outcome', 'Translated', 'Pending', 'Repairs'], files)]
        : []),
      ...(summary?.reviews ?? []).map((review) => formatProblem(review, 'review', process.stdout)),
      ...problems.flatMap((problem) => [formatProblem(problem, 'error', process.stdout), ...formatRejected(problem)]),
    ]
    this.print(lines.join('\n'))
    return run
  }
}
