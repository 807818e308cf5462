import { BaseCommand } from '../../cli/base-command.js'
import { listFlags } from '../../cli/job-flags.js'
import { formatRecordings } from '../../cli/job-output.js'
import { listRecordings } from '../../runtime/speech/transcription/operations/recordings.js'
import type { RecordingView } from '../../runtime/speech/transcription/operations/views.js'

export default class RecordingsList extends BaseCommand {
  static override summary = 'List recordings, and how far their transcripts are'
  static override examples = [
    '<%= config.bin %> recordings list',
    '<%= config.bin %> recordings list --session standup',
  ]
  static override flags = listFlags

  async run(): Promise<{ recordings: RecordingView[] }> {
    const { flags } = await this.parse(RecordingsList)
    const { recordings } = await this.perform(listRecordings, flags)

    this.print(recordings.length > 0 ? formatRecordings(recordings) : 'No recordings yet.')
    return { recordings }
  }
}
