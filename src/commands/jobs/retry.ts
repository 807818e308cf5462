import { Flags } from '@oclif/core'
import { JobCommand } from '../../cli/job-command.js'
import { durationFlags, jobArgs } from '../../cli/job-flags.js'
import { type JobResult, retryJob } from '../../runtime/speech/transcription/operations/jobs.js'

export default class JobsRetry extends JobCommand {
  static override summary = 'Go on with a paused, cancelled or interrupted job, from where it stopped'
  static override examples = ['<%= config.bin %> jobs retry job_3f9a1c07be']
  static override args = jobArgs
  static override flags = {
    ...durationFlags,
    overwrite: Flags.boolean({ description: 'Replace turns that a person has edited, and keep them as a version' }),
    'skip-broken': Flags.boolean({ description: 'Go on without chunks whose sound is lost, and mark each gap' }),
  }

  async run(): Promise<JobResult> {
    const { args, flags } = await this.parse(JobsRetry)
    this.interruptAfter(flags['max-duration'])

    const { overwrite, 'skip-broken': skipBroken } = flags
    const { job } = await this.perform(retryJob, { ...args, overwrite, skipBroken, wait: true })
    return this.conclude(job)
  }
}
