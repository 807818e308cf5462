import { Args, Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { counted, printable } from '../cli/terminal.js'
import { explain } from '../runtime/core/problems.js'

export default class Worker extends BaseCommand {
  static override summary = 'Translate and publish the work that `translate --distribute` queues'
  static override description =
    "It needs DRAGOMAN_DATABASE_URL and keys of its own, and runs until it is stopped. It runs the repositories' own commands, so name only those that you trust."
  static override strict = false
  static override args = {
    repository: Args.string({
      description: 'The addresses of the repositories to take work for',
      required: true,
      ignoreStdin: true,
    }),
  }
  static override flags = {
    concurrency: Flags.integer({
      description: 'The most requests that this worker sends at once',
      default: 64,
      min: 1,
    }),
    jobs: Flags.integer({
      description: 'The most parts that it works on at once, each in a clone',
      default: 4,
      min: 1,
    }),
  }
  static override examples = [
    '<%= config.bin %> worker git@github.com:acme/shop.git',
    '<%= config.bin %> worker https://github.com/acme/shop https://github.com/acme/docs --concurrency 8',
  ]

  async run(): Promise<{ parts: number; translated: number }> {
    const { argv, flags } = await this.parse(Worker)
    const { work } = await import('../runtime/service/worker/worker.js')
    const total = { parts: 0, translated: 0 }

    await work(this.workspace, {
      ...flags,
      repositories: argv.map(String),
      onOutcome: ({ runId, locales, status, translated, problems }) => {
        total.parts++
        total.translated += translated

        this.printProblems(problems)
        this.print(printable(`Run ${[runId, ...locales].join(' ')}: ${status}, ${counted(translated, 'translation')}.`))
      },
    })

    process.exitCode = explain(this.workspace.signal.reason)?.exit
    return total
  }
}
