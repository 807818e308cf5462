import { BaseCommand } from '../../cli/base-command.js'
import { recordingArgs } from '../../cli/job-flags.js'
import { removeRecording } from '../../runtime/speech/transcription/operations/recordings.js'

export default class RecordingsDelete extends BaseCommand {
  static override summary = 'Delete a recording, with its turns, jobs and stored audio'
  static override description = 'A file or folder that you gave to `transcribe` is never deleted.'
  static override examples = ['<%= config.bin %> recordings delete rec_5d21b0e4aa']
  static override args = recordingArgs

  async run(): Promise<{ id: string; sessionId: string }> {
    const { args } = await this.parse(RecordingsDelete)
    const deleted = await this.perform(removeRecording, args)

    this.print(`Deleted ${deleted.id}.`)
    return deleted
  }
}
