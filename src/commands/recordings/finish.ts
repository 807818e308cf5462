import { JobCommand, type TranscriptResult } from '../../cli/job-command.js'
import { outputFlags, recordingArgs } from '../../cli/job-flags.js'
import { finishOpenRecording } from '../../runtime/speech/transcription/operations/recordings.js'

export default class RecordingsFinish extends JobCommand {
  static override summary = 'End a recording that is still open, and complete its transcript'
  static override examples = ['<%= config.bin %> recordings finish standup --output standup.txt']
  static override args = recordingArgs
  static override flags = outputFlags

  async run(): Promise<TranscriptResult> {
    const { args, flags } = await this.parse(RecordingsFinish)
    const destination = this.destinationOf(flags)

    const { job } = await this.perform(finishOpenRecording, { ...args, wait: true })
    return this.deliver(job, destination)
  }
}
