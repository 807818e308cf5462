import { Flags } from '@oclif/core'
import { JobCommand, type TranscriptResult } from '../../cli/job-command.js'
import { outputFlags, recordingArgs } from '../../cli/job-flags.js'
import { stateOf } from '../../cli/job-output.js'
import { exportRecording } from '../../runtime/speech/transcription/operations/recordings.js'

export default class RecordingsExport extends JobCommand {
  static override summary = "Write a recording's transcript as text, subtitles or JSON"
  static override examples = [
    '<%= config.bin %> recordings export talk --output talk.vtt',
    '<%= config.bin %> recordings export rec_5d21b0e4aa --version polished',
  ]
  static override args = recordingArgs
  static override flags = {
    ...outputFlags,
    version: Flags.string({
      description: 'raw, polished, or a number from `recordings show`; the current turns by default',
    }),
  }

  async run(): Promise<Omit<TranscriptResult, 'job'>> {
    const { args, flags } = await this.parse(RecordingsExport)
    const destination = this.destinationOf(flags)
    const input = { ...args, format: destination.format, version: flags.version }
    const { content, unfinishedJob: job } = await this.perform(exportRecording, input)

    if (job) this.reporter.warn(`This leaves out the work of ${job.id}, which is unfinished: ${stateOf(job)}.`)
    return this.handOut(content, destination)
  }
}
