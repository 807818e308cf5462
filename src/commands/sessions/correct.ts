import { Args, Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { formatTurns } from '../../cli/print-sessions.js'
import { sessionArgs } from '../../cli/session-input.js'
import { counted } from '../../cli/terminal.js'
import { UsageError } from '../../runtime/contracts/index.js'
import type { ResultOf } from '../../runtime/core/operation.js'
import { correctSession, editTranslation, showSession } from '../../runtime/speech/sessions/operations.js'

export default class SessionsCorrect extends BaseCommand {
  static override summary = 'Correct a turn, or its translation'
  static override description =
    'A corrected turn gets a new revision, which is translated again. A corrected translation is never overwritten.'
  static override args = {
    ...sessionArgs,
    turn: Args.integer({ required: true, min: 1, ignoreStdin: true, description: 'Its number in `sessions show`' }),
    text: Args.string({ required: true, ignoreStdin: true, description: 'The whole new text' }),
  }
  static override flags = {
    language: Flags.string({ char: 'l', description: 'Correct the translation into this language, not the source' }),
    revision: Flags.integer({ min: 1, description: 'Refuse if the turn is no longer at this revision' }),
    replaces: Flags.string({
      dependsOn: ['language'],
      description: 'The translation that you read. Refuse if a person has saved another since',
    }),
  }
  static override examples = [
    '<%= config.bin %> sessions correct standup 1 "We ship on Monday."',
    '<%= config.bin %> sessions correct standup 1 "Wir liefern am Montag." --language de',
  ]

  async run(): Promise<ResultOf<typeof correctSession>> {
    const { args, flags } = await this.parse(SessionsCorrect)
    const { language, revision, replaces } = flags

    const page = await this.perform(showSession, { session: args.session, after: args.turn - 1, limit: 1 })
    const [turn] = page.turns
    if (!turn) {
      throw new UsageError(
        'TURN_NOT_FOUND',
        `There is no turn ${args.turn}: the session has ${counted(page.turnCount, 'turn')}.`,
      )
    }

    const edit = { session: page.id, turnId: turn.id, text: args.text, revision }
    const result =
      language === undefined
        ? await this.perform(correctSession, edit)
        : await this.perform(editTranslation, { ...edit, language, replaces })

    this.print(formatTurns(result.turns, result.session, language ?? result.session.selectedLanguage))
    return result
  }
}
