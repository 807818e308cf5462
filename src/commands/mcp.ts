import { BaseCommand } from '../cli/base-command.js'
import { type DragomanError, ExitCode } from '../runtime/contracts/index.js'
import { StopRequest } from '../runtime/core/process/stop-request.js'
import { serveMcp } from '../runtime/service/server/mcp.js'

export default class Mcp extends BaseCommand {
  static override summary = "Offer this project's operations to an MCP client, over stdio"
  static override description = 'The client starts it in the folder of the project.'
  static override examples = ['<%= config.bin %> mcp']

  async run(): Promise<void> {
    await this.parse(Mcp)
    const onClientGone = (): void =>
      this.stopSignals.abort(new StopRequest('The client has left.', { exit: ExitCode.done }))

    await serveMcp(this.workspace, this.config.version, onClientGone)
    process.exitCode = (this.workspace.signal.reason as DragomanError).exit
  }
}
