import { BaseCommand } from '../../cli/base-command.js'
import { recordingArgs } from '../../cli/job-flags.js'
import { formatDuration, printable } from '../../cli/terminal.js'
import { repairRecording } from '../../runtime/speech/transcription/operations/recordings.js'
import type { RecordingView } from '../../runtime/speech/transcription/operations/views.js'

export default class RecordingsRepair extends BaseCommand {
  static override summary = "Rescue the end of a capture that was cut off, or cut an import's broken chunks again"
  static override examples = ['<%= config.bin %> recordings repair rec_5d21b0e4aa']
  static override args = recordingArgs

  async run(): Promise<{ recording: RecordingView }> {
    const { args } = await this.parse(RecordingsRepair)
    const result = await this.perform(repairRecording, args)
    const { recording, rescued } = result

    if (rescued) {
      const next =
        recording.job?.endChunk === null ? `recordings finish ${recording.id}` : `jobs retry ${recording.job?.id}`
      this.print(printable(`Rescued ${formatDuration(rescued.audioMs)} as ${rescued.chunk}.`))
      this.print(printable(`The original is ${rescued.original}. Go on with \`dragoman ${next}\`.`))
    } else if (result.restored === 0) {
      this.print('The end of the recording is whole. Nothing was changed.')
    }
    return result
  }
}
