import { BaseCommand } from '../../cli/base-command.js'
import { listFlags } from '../../cli/job-flags.js'
import { formatJobs } from '../../cli/job-output.js'
import { listJobs } from '../../runtime/speech/transcription/operations/jobs.js'
import type { JobView } from '../../runtime/speech/transcription/operations/views.js'

export default class JobsList extends BaseCommand {
  static override summary = 'List transcription jobs, newest first'
  static override examples = ['<%= config.bin %> jobs list', '<%= config.bin %> jobs list --session standup --json']
  static override flags = listFlags

  async run(): Promise<{ jobs: JobView[] }> {
    const { flags } = await this.parse(JobsList)
    const result = await this.perform(listJobs, flags)

    this.print(result.jobs.length > 0 ? formatJobs(result.jobs) : 'No jobs yet. `dragoman transcribe` starts one.')
    return result
  }
}
