import { Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { sessionArgs } from '../../cli/session-input.js'
import { counted } from '../../cli/terminal.js'
import { ExitCode } from '../../runtime/contracts/index.js'
import type { ResultOf } from '../../runtime/core/operation.js'
import { translateSession } from '../../runtime/speech/sessions/operations.js'

export default class SessionsTranslate extends BaseCommand {
  static override summary = 'Translate the turns of a session that lack a translation'
  static override description = 'It works whatever the state of automatic translation, and leaves that as it is.'
  static override args = sessionArgs
  static override flags = {
    language: Flags.string({ char: 'l', description: "The language to translate into; the session's by default" }),
    model: Flags.string({ char: 'm', description: "Use this model instead of the session's" }),
  }
  static override examples = [
    '<%= config.bin %> sessions translate standup',
    '<%= config.bin %> sessions translate standup --language fr --model local',
  ]

  async run(): Promise<ResultOf<typeof translateSession>> {
    const { args, flags } = await this.parse(SessionsTranslate)
    const result = await this.perform(translateSession, {
      ...args,
      language: flags.language,
      model: flags.model,
    })
    const { status, translated, rejected, language } = result.job

    if (status === 'cancelled') this.print(`Cancelled after ${counted(translated, 'turn')}.`)
    else if (translated + rejected === 0) this.print('Nothing to translate.')
    else this.print(`Translated ${counted(translated, 'turn')} into ${language}.`)

    if (rejected > 0) {
      this.print(
        `No translation passed the checks for ${counted(rejected, 'turn')}. \`dragoman sessions show\` says why.`,
      )
    }
    if (status !== 'completed' || rejected > 0) process.exitCode = ExitCode.failed
    return result
  }
}
