import { Args } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { formatTranslationJobs } from '../../cli/print-sessions.js'
import { counted } from '../../cli/terminal.js'
import { ExitCode } from '../../runtime/contracts/index.js'
import type { ResultOf } from '../../runtime/core/operation.js'
import { repairProvider } from '../../runtime/speech/sessions/operations.js'

export default class ProvidersRepair extends BaseCommand {
  static override summary = 'Say that a provider works again, and wake the sessions that wait for it'
  static override description =
    'For a cure that Dragoman cannot see, such as added credit or the end of an outage. A new key or an edit of L10N.md is noticed without it.'
  static override args = { provider: Args.string({ required: true, ignoreStdin: true, description: 'Such as openai' }) }
  static override examples = ['<%= config.bin %> providers repair openai']

  async run(): Promise<ResultOf<typeof repairProvider>> {
    const { args } = await this.parse(ProvidersRepair)
    const result = await this.perform(repairProvider, args)
    const { woken, jobs } = result
    const problems = [...jobs.flatMap(({ error }) => error ?? []), ...result.problems]

    this.print(woken > 0 ? `Woke ${counted(woken, 'session')}.` : `No session waits for ${args.provider}.`)
    if (jobs.length > 0) this.print(formatTranslationJobs(jobs))
    this.printProblems([...new Map(problems.map((problem) => [problem.message, problem])).values()])

    if (problems.length > 0) process.exitCode = ExitCode.failed
    return result
  }
}
