import { setMaxListeners } from 'node:events'
import { BaseCommand } from '../cli/base-command.js'
import { DragomanError, ExitCode } from '../runtime/contracts/index.js'
import { serveMcp } from '../runtime/service/server/mcp.js'

export default class Mcp extends BaseCommand {
  static override summary = "Offer this project's operations to an MCP client, over stdio"
  static override description = 'The client starts it in the folder of the project.'
  static override examples = ['<%= config.bin %> mcp']

  readonly #stop = new AbortController()

  async run(): Promise<void> {
    await this.parse(Mcp)
    const clientGone = new DragomanError('INTERRUPTED', 'The client has left.', { exit: ExitCode.done })

    await serveMcp(this.workspace, this.config.version, () => this.#stop.abort(clientGone))
    process.exitCode = (this.workspace.signal.reason as DragomanError).exit
  }

  protected override stopSignal(): AbortSignal {
    const signal = super.stopSignal()
    signal.addEventListener('abort', () => this.#stop.abort(signal.reason))
    setMaxListeners(0, this.#stop.signal)
    return this.#stop.signal
  }
}
