import { Args } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { formatSession } from '../../cli/print-sessions.js'
import { parseAssignments } from '../../cli/session-input.js'
import { newSession, type SessionView } from '../../runtime/speech/sessions/operations.js'

export default class SessionsCreate extends BaseCommand {
  static override summary = 'Make an empty session'
  static override usage = 'sessions create NAME [SETTING=VALUE...]'
  static override description = 'It takes the same settings as `sessions set`.'
  static override strict = false
  static override args = { name: Args.string({ required: true, ignoreStdin: true, description: 'What to call it' }) }
  static override examples = [
    '<%= config.bin %> sessions create standup',
    '<%= config.bin %> sessions create talk auto_translate=true translation_language=de',
  ]

  async run(): Promise<SessionView> {
    const { args, argv } = await this.parse(SessionsCreate)
    const session = await this.perform(newSession, {
      name: args.name,
      metadata: parseAssignments(argv.slice(1)),
    })

    this.print(formatSession(session))
    return session
  }
}
