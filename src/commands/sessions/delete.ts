import { BaseCommand } from '../../cli/base-command.js'
import { sessionArgs } from '../../cli/session-input.js'
import { printable } from '../../cli/terminal.js'
import type { ResultOf } from '../../runtime/core/operation.js'
import { removeSession } from '../../runtime/speech/sessions/operations.js'

export default class SessionsDelete extends BaseCommand {
  static override summary = 'Delete a session with its turns, translations, recordings and stored audio'
  static override description = 'Audio files and folders of your own stay.'
  static override args = sessionArgs
  static override examples = ['<%= config.bin %> sessions delete standup']

  async run(): Promise<ResultOf<typeof removeSession>> {
    const { args } = await this.parse(SessionsDelete)
    const deleted = await this.perform(removeSession, args)

    this.print(`Deleted ${printable(deleted.name)}.`)
    return deleted
  }
}
