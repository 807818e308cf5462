import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { formatRunResult } from '../cli/print-runs.js'
import { counted, printable } from '../cli/terminal.js'
import { type Recovery, recover } from '../runtime/service/recover.js'

export default class Recover extends BaseCommand {
  static override summary = 'Resume whatever is due, then clean up'
  static override description =
    'Made for cron: quiet when there is nothing to do, and safe to run twice at once. It downloads no model.'
  static override flags = {
    resume: Flags.boolean({ description: 'Resume work; --no-resume only cleans up', default: true, allowNo: true }),
  }
  static override examples = ['<%= config.bin %> recover', '<%= config.bin %> recover --no-resume']

  async run(): Promise<Recovery> {
    const { flags } = await this.parse(Recover)
    const recovery = await this.perform(recover, { resume: flags.resume })

    for (const run of recovery.runs) {
      this.printProblems(run.reviews, 'review')
      this.printProblems([...run.problems, ...(run.reason ? [run.reason] : [])])
      this.print([run.runId && `Run ${run.runId}: ${run.status}`, formatRunResult(run)].filter(Boolean).join('\n'))
    }
    for (const job of recovery.jobs) {
      this.printProblems(job.reason ? [job.reason] : [])
      this.print(`Job ${job.id}: ${job.status}, ${job.chunksDone}/${job.chunksTotal} chunks`)
    }
    for (const job of recovery.translations) {
      this.printProblems(job.error ? [job.error] : [])
      this.print(`Session ${job.sessionId}: ${job.status}, ${counted(job.translated, 'turn')} translated`)
    }
    for (const name of recovery.cleaned.sessions)
      this.print(`Deleted the session ${printable(name)}, as its retention asks.`)
    this.printProblems(recovery.problems)

    process.exitCode = recovery.exitCode
    return recovery
  }
}
