import { Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { formatSessions } from '../../cli/print-sessions.js'
import type { ResultOf } from '../../runtime/core/operation.js'
import { listSessions } from '../../runtime/speech/sessions/operations.js'
import { STATES } from '../../runtime/speech/tracks/automation/state.js'

export default class SessionsList extends BaseCommand {
  static override summary = 'List sessions with the state of their translation, newest first'
  static override flags = {
    limit: Flags.integer({ min: 1, max: 1000, description: 'At most this many', default: 50 }),
    offset: Flags.integer({ min: 0, description: 'Skip this many', default: 0 }),
    tag: Flags.string({ description: 'Only sessions with this tag' }),
    state: Flags.option({ options: STATES, multiple: true })({
      description: 'Only sessions in this state',
      delimiter: ',',
    }),
  }
  static override examples = ['<%= config.bin %> sessions list', '<%= config.bin %> sessions list --state blocked']

  async run(): Promise<ResultOf<typeof listSessions>> {
    const { limit, offset, tag, state: states } = (await this.parse(SessionsList)).flags
    const result = await this.perform(listSessions, { limit, offset, tag, states })
    const none = tag || states || offset ? 'No such sessions.' : 'No sessions yet.'

    this.print(result.sessions.length > 0 ? formatSessions(result.sessions) : none)
    if (result.more) this.print(`There are more: --offset ${offset + limit} shows them.`)
    return result
  }
}
