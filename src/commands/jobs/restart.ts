import { JobCommand } from '../../cli/job-command.js'
import { durationFlags, engineFlags, jobArgs } from '../../cli/job-flags.js'
import { type JobResult, restartTranscription } from '../../runtime/speech/transcription/operations/jobs.js'

export default class JobsRestart extends JobCommand {
  static override summary = "Transcribe a job's audio afresh, as a new generation, and keep the old one"
  static override examples = ['<%= config.bin %> jobs restart job_3f9a1c07be --model whisper/small']
  static override args = jobArgs
  static override flags = { ...engineFlags, ...durationFlags }

  async run(): Promise<JobResult> {
    const { args, flags } = await this.parse(JobsRestart)
    this.interruptAfter(flags['max-duration'])

    const { job } = await this.perform(restartTranscription, { ...args, ...flags, wait: true })
    return this.conclude(job)
  }
}
