import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { formatOldCatalogs } from '../cli/print-old-catalogs.js'
import { formatCoverage, formatExtras, formatFlagged, formatRefreshable, percentOf } from '../cli/print-runs.js'
import { pathArgs, selectionFlags, selectionOf } from '../cli/selection-flags.js'
import { counted, formatTable, printable } from '../cli/terminal.js'
import { ExitCode } from '../runtime/contracts/index.js'
import { type ProjectStatus, projectStatus } from '../runtime/runs/status.js'

const FILES_SHOWN = 10

export default class Status extends BaseCommand {
  static override summary = 'Show coverage by locale, and what is pending'
  static override description = "Uses no network, and runs none of the project's commands."
  static override strict = false
  static override args = pathArgs
  static override flags = {
    ...selectionFlags,
    files: Flags.boolean({ description: 'List every file' }),
    publish: Flags.boolean({ description: 'Read the translation branch, as it was last fetched or pushed' }),
  }
  static override examples = ['<%= config.bin %> status', '<%= config.bin %> status docs --locale de --files']

  async run(): Promise<ProjectStatus> {
    const { argv, flags } = await this.parse(Status)
    const { publish = false } = flags
    const status = await this.perform(projectStatus, { ...selectionOf(this.workspace, argv, flags), publish })
    const pending = status.files.filter(({ translated, units }) => translated < units)
    const shown = flags.files ? status.files : pending.slice(0, FILES_SHOWN)

    this.printProblems(status.leftAlone, 'review')
    this.printProblems(status.problems)
    this.print(formatCoverage(status.coverage))
    if (shown.length > 0) {
      const rows = shown.map((file) => [file.output, file.locale, percentOf(file), file.missing, file.stale])
      this.print(`\n${formatTable(['File', 'Locale', 'Done', 'Missing', 'Stale'], rows)}`)
    }
    if (pending.length > shown.length)
      this.print(`and ${counted(pending.length - shown.length, 'more file')}; --files lists them all.`)
    const notes = [
      ...formatUnreadable(status),
      ...(!publish && pending.length > 0 ? formatKnownBranch(status) : []),
      ...formatFlagged(status.coverage, publish),
      ...formatExtras(status.coverage),
      ...formatRefreshable(status.refreshable),
      ...formatOldCatalogs(status.outOfDate),
    ]
    for (const line of notes) this.print(line)

    // A broken translation is for `check` to fail on, but without a file the figures are not the project's.
    if (status.problems.some(({ code }) => code !== 'TRANSLATION_BROKEN')) process.exitCode = ExitCode.failed
    return status
  }
}

function formatUnreadable({ unreadable }: ProjectStatus): string[] {
  const outputs = counted(unreadable.length, 'output is', 'outputs are')
  return unreadable.length > 0 ? [`${outputs} not counted, because of the errors above.`] : []
}

function formatKnownBranch({ branch }: ProjectStatus): string[] {
  return branch ? [`These are your own files. \`dragoman status --publish\` shows ${printable(branch.name)}.`] : []
}
