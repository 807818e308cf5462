import { Args } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import type { Run } from '../../runtime/core/run/run.js'
import { cancelRun } from '../../runtime/runs/operations.js'

export default class RunsCancel extends BaseCommand {
  static override summary = 'Stop a run, and end its chain of continuations for good'
  static override args = { id: Args.string({ description: 'Any run of the chain', required: true, ignoreStdin: true }) }
  static override examples = ['<%= config.bin %> runs cancel 4f9a1c07be']

  async run(): Promise<Run> {
    const { args } = await this.parse(RunsCancel)
    const run = await this.perform(cancelRun, args)

    this.print(
      run.status === 'cancelled'
        ? `Run ${run.id} is cancelled.`
        : `Nothing to cancel: run ${run.id} has already ended as ${run.status}.`,
    )
    return run
  }
}
