import { Flags } from '@oclif/core'
import { JobCommand, type TranscriptResult } from '../../cli/job-command.js'
import { outputFlags } from '../../cli/job-flags.js'
import { sessionArgs } from '../../cli/session-input.js'
import { counted } from '../../cli/terminal.js'
import { ExitCode } from '../../runtime/contracts/index.js'
import type { ResultOf } from '../../runtime/core/operation.js'
import { exportSession } from '../../runtime/speech/sessions/operations.js'

type Exported = Omit<TranscriptResult, 'job'> & Omit<ResultOf<typeof exportSession>, 'content'>

export default class SessionsExport extends JobCommand {
  static override summary = 'Write a session as text, subtitles or JSON, in one language or two'
  static override args = sessionArgs
  static override flags = {
    ...outputFlags,
    language: Flags.string({ char: 'l', description: 'The translation to write; the source by default' }),
    bilingual: Flags.boolean({ description: 'The source with the translation under it' }),
  }
  static override examples = [
    '<%= config.bin %> sessions export standup --language de --format txt',
    '<%= config.bin %> sessions export talk --bilingual --output talk.vtt',
  ]

  async run(): Promise<Exported> {
    const { args, flags } = await this.parse(SessionsExport)
    const destination = this.destinationOf(flags)
    const input = { ...args, format: destination.format, language: flags.language, bilingual: flags.bilingual }
    const { content, language, untranslated } = await this.perform(exportSession, input)

    // JSON says itself which translations are missing.
    if (untranslated > 0 && destination.format !== 'json') {
      const missing = counted(untranslated, 'turn is', 'turns are')
      this.reporter.warn(`${missing} not translated into ${language} yet, and left in the source language.`)
      process.exitCode = ExitCode.failed
    }
    return { ...this.handOut(content, destination), language, untranslated }
  }
}
