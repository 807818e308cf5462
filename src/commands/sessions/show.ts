import { Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { formatSession, formatTranslationJobs, formatTurns, type SessionPage } from '../../cli/print-sessions.js'
import { sessionArgs } from '../../cli/session-input.js'
import { showSession } from '../../runtime/speech/sessions/operations.js'

export default class SessionsShow extends BaseCommand {
  static override summary = "Show a session's state, and its turns beside their translations"
  static override args = sessionArgs
  static override flags = {
    language: Flags.string({ char: 'l', description: "The translation to show; the session's by default" }),
    after: Flags.integer({ min: 0, description: 'Begin after this turn', exclusive: ['last'] }),
    last: Flags.boolean({ description: 'Show the last turns rather than the first' }),
    limit: Flags.integer({ min: 0, max: 1000, description: 'At most this many turns', default: 200 }),
    jobs: Flags.boolean({ description: 'List its latest translation jobs instead of its turns' }),
  }
  static override examples = [
    '<%= config.bin %> sessions show standup',
    '<%= config.bin %> sessions show standup --last --limit 10 --json',
  ]

  async run(): Promise<SessionPage> {
    const { args, flags } = await this.parse(SessionsShow)
    const { language, after, last, limit } = flags
    const page = await this.perform(showSession, { ...args, language, after, last, limit })

    const turns = [
      formatTurns(page.turns, page, page.language),
      page.next !== null && `There are more turns: --after ${page.next} shows them.`,
    ]
    const body = flags.jobs
      ? [page.jobs.length > 0 ? formatTranslationJobs(page.jobs) : 'No translation jobs yet.']
      : turns

    this.print([formatSession(page), ...body].filter(Boolean).join('\n\n'))
    return page
  }
}
