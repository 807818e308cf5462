import { Args, Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { formatTurns } from '../../cli/print-sessions.js'
import { readLines, sessionArgs } from '../../cli/session-input.js'
import { counted, printable } from '../../cli/terminal.js'
import { parseInput, type ResultOf } from '../../runtime/core/operation.js'
import { appendToSession, newTurnSchema } from '../../runtime/speech/sessions/operations.js'

const MOST_ECHOED = 20

export default class SessionsAppend extends BaseCommand {
  static override summary = 'Add a turn to the end of a session'
  static override description =
    'With auto_translate on and no service running, the turn is translated before the command ends. Once the turn is saved, a failed translation is a warning.'
  static override args = {
    ...sessionArgs,
    text: Args.string({
      ignoreStdin: true,
      description: 'What was said. Without it, each line of standard input is a turn',
    }),
  }
  static override flags = {
    speaker: Flags.string({ description: 'Who said it' }),
    language: Flags.string({ char: 'l', description: 'What it is spoken in; that of the turn before it by default' }),
  }
  static override examples = [
    '<%= config.bin %> sessions append standup "We ship on Friday."',
    '<%= config.bin %> sessions append standup --language es < notes.txt',
  ]

  async run(): Promise<ResultOf<typeof appendToSession>> {
    const { args, flags } = await this.parse(SessionsAppend)
    const texts = args.text === undefined || args.text === '-' ? await readLines(process.stdin) : [args.text]
    // Checked apart, so that an error names the flag rather than a place in the list of turns.
    const first = parseInput(
      { input: newTurnSchema },
      { text: texts[0], speaker: flags.speaker, language: flags.language },
    )
    const added = texts.map((text) => ({ ...first, text }))

    const result = await this.perform(appendToSession, { session: args.session, turns: added })
    const { session, turns } = result
    this.print(
      turns.length > MOST_ECHOED
        ? `Appended ${counted(turns.length, 'turn')} to ${printable(session.name)}.`
        : formatTurns(turns, session, session.selectedLanguage),
    )
    return result
  }
}
