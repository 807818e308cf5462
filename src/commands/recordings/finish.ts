import { JobCommand, type TranscriptResult } from '../../cli/job-command.js'
import { outputFlags, recordingArgs } from '../../cli/job-flags.js'
import { perform } from '../../runtime/core/operation.js'
import { finishOpenRecording } from '../../runtime/speech/transcription/operations/recordings.js'

export default class RecordingsFinish extends JobCommand {
  static override summary = 'End a recording that is still open, and complete its transcript'
  static override examples = ['<%= config.bin %> recordings finish standup --output standup.txt']
  static override args = recordingArgs
  static override flags = outputFlags

  async run(): Promise<TranscriptResult> {
    const { args, flags } = await this.parse(RecordingsFinish)
    const destination = this.destinationOf(flags)

    const { job } = await perform(this.workspace, finishOpenRecording, { ...args, wait: true })
    return this.deliver(job, destination)
  }
}
