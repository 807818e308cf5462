import { Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { sessionArgs } from '../../cli/session-input.js'
import type { ResultOf } from '../../runtime/core/operation.js'
import { cancelSession } from '../../runtime/speech/sessions/operations.js'

export default class SessionsCancel extends BaseCommand {
  static override summary = "Cancel a session's translation, whether it is running or waiting"
  static override description =
    'Saved translations stay. A new turn starts afresh; only auto_translate=false prevents that.'
  static override args = sessionArgs
  static override flags = {
    job: Flags.string({ description: 'Only this job and the retry that it still owns, from `sessions show --jobs`' }),
  }
  static override examples = ['<%= config.bin %> sessions cancel standup']

  async run(): Promise<ResultOf<typeof cancelSession>> {
    const { args, flags } = await this.parse(SessionsCancel)
    const result = await this.perform(cancelSession, { ...args, jobId: flags.job })

    this.print(result.cancelled ? 'Cancelled. Saved translations stay.' : 'Nothing to cancel.')
    return result
  }
}
