import { Args } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { recordingArgs } from '../../cli/job-flags.js'
import { printable } from '../../cli/terminal.js'
import { moveToSession } from '../../runtime/speech/transcription/operations/recordings.js'
import type { RecordingView } from '../../runtime/speech/transcription/operations/views.js'

export default class RecordingsMove extends BaseCommand {
  static override summary = 'Move a recording, with its turns, to the end of another session'
  static override examples = ['<%= config.bin %> recordings move rec_5d21b0e4aa standup']
  static override args = {
    ...recordingArgs,
    session: Args.string({ required: true, description: 'The session, which is made if need be' }),
  }

  async run(): Promise<{ recording: RecordingView }> {
    const { args } = await this.parse(RecordingsMove)
    const { recording } = await this.perform(moveToSession, args)

    this.print(`${recording.id} is in ${printable(recording.sessionName)}.`)
    return { recording }
  }
}
