import { Flags } from '@oclif/core'
import { BaseCommand } from '../cli/base-command.js'
import { paint } from '../cli/terminal.js'
import type { DragomanError } from '../runtime/contracts/index.js'
import { startService } from '../runtime/service/server/service.js'

export default class Serve extends BaseCommand {
  static override summary = 'Serve the web page and the HTTP API, and do whatever comes due'
  static override description =
    'Runs automatic translation of sessions, due continuations and queued transcription. It listens on loopback only. Set DRAGOMAN_TOKEN to keep one token across restarts.'
  static override flags = {
    port: Flags.integer({ description: '0 takes any free one', default: 7427, min: 0, max: 65_535 }),
  }
  static override examples = ['<%= config.bin %> serve', '<%= config.bin %> serve --port 0 --json']

  async run(): Promise<void> {
    const { flags } = await this.parse(Serve)
    const { stopped, ...address } = await startService(this.workspace, {
      port: flags.port,
      version: this.config.version,
    })

    if (this.jsonEnabled()) this.logJson(address)
    this.print(`Dragoman is serving. Open this link, and keep it to yourself:\n\n  ${paint('cyan', address.link)}\n`)

    await stopped
    process.exitCode = (this.workspace.signal.reason as DragomanError).exit
  }
}
