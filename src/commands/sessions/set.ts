import { BaseCommand } from '../../cli/base-command.js'
import { formatSession } from '../../cli/print-sessions.js'
import { parseAssignments, sessionArgs } from '../../cli/session-input.js'
import { UsageError } from '../../runtime/contracts/index.js'
import { type SessionView, setSession } from '../../runtime/speech/sessions/operations.js'
import { WRITABLE_KEYS } from '../../runtime/speech/tracks/metadata.js'

const SETTINGS = `The settings are ${WRITABLE_KEYS.join(', ')}.`

export default class SessionsSet extends BaseCommand {
  static override summary = "Change a session's settings, title or tags"
  static override usage = 'sessions set SESSION SETTING=VALUE...'
  static override description =
    `${SETTINGS} An empty value unsets one, so that it follows L10N.md. Setting auto_translate=true again is a retry.`
  static override strict = false
  static override args = sessionArgs
  static override examples = [
    '<%= config.bin %> sessions set standup auto_translate=true translation_language=de',
    '<%= config.bin %> sessions set standup translation_model=ollama/llama3.2 local_only=true',
    '<%= config.bin %> sessions set standup "title=Monday standup" tags=team,weekly retention_days=30',
  ]

  async run(): Promise<SessionView> {
    const { args, argv } = await this.parse(SessionsSet)
    if (argv.length < 2) throw new UsageError('USAGE', 'Give at least one SETTING=VALUE.', { hint: SETTINGS })

    const session = await this.perform(setSession, {
      session: args.session,
      metadata: parseAssignments(argv.slice(1)),
    })
    this.print(formatSession(session))
    return session
  }
}
