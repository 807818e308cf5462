import { Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { recordingArgs } from '../../cli/job-flags.js'
import { counted } from '../../cli/terminal.js'
import { adoptRecordingText } from '../../runtime/speech/transcription/operations/recordings.js'

export default class RecordingsAdopt extends BaseCommand {
  static override summary = "Make a recording's polished text the source of its session"
  static override examples = [
    '<%= config.bin %> recordings adopt talk',
    '<%= config.bin %> recordings adopt talk --raw',
  ]
  static override args = recordingArgs
  static override flags = { raw: Flags.boolean({ description: 'Go back to the raw text' }) }

  async run(): Promise<{ changed: number; keptEdits: number }> {
    const { args, flags } = await this.parse(RecordingsAdopt)
    const result = await this.perform(adoptRecordingText, {
      ...args,
      version: flags.raw ? 'raw' : 'polished',
    })
    const kept = result.keptEdits > 0 ? `, and kept ${counted(result.keptEdits, 'edited turn')}` : ''

    this.print(`Changed ${counted(result.changed, 'turn')}${kept}.`)
    return result
  }
}
