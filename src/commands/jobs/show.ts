import { BaseCommand } from '../../cli/base-command.js'
import { jobArgs } from '../../cli/job-flags.js'
import { formatJob } from '../../cli/job-output.js'
import { formatProblem } from '../../cli/terminal.js'
import { type JobResult, showJob } from '../../runtime/speech/transcription/operations/jobs.js'

export default class JobsShow extends BaseCommand {
  static override summary = 'Show how far a transcription job is, and why it stopped'
  static override examples = ['<%= config.bin %> jobs show job_3f9a1c07be']
  static override args = jobArgs

  async run(): Promise<JobResult> {
    const { args } = await this.parse(JobsShow)
    const result = await this.perform(showJob, args)

    this.print(formatJob(result.job))
    if (result.job.reason) this.print(`\n${formatProblem(result.job.reason, 'error', process.stdout)}`)
    return result
  }
}
