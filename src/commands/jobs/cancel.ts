import { BaseCommand } from '../../cli/base-command.js'
import { jobArgs } from '../../cli/job-flags.js'
import { chunksOf } from '../../cli/job-output.js'
import { cancelJob, type JobResult } from '../../runtime/speech/transcription/operations/jobs.js'

export default class JobsCancel extends BaseCommand {
  static override summary = 'Stop a transcription job, and keep its finished chunks'
  static override examples = ['<%= config.bin %> jobs cancel job_3f9a1c07be']
  static override args = jobArgs

  async run(): Promise<JobResult> {
    const { args } = await this.parse(JobsCancel)
    const { job } = await this.perform(cancelJob, args)

    this.print(
      job.status === 'cancelled'
        ? `Cancelled ${job.id} at ${chunksOf(job)} chunks. \`dragoman jobs retry ${job.id}\` takes it up again.`
        : `${job.id} is ${job.status}, so there is nothing to cancel.`,
    )
    return { job }
  }
}
