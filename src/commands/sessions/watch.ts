import { Args, Flags } from '@oclif/core'
import { BaseCommand } from '../../cli/base-command.js'
import { LiveView, takeSnapshot, type WatchedState } from '../../cli/watch-sessions.js'

const REFRESH_MS = 250

export default class SessionsWatch extends BaseCommand {
  static override summary = 'Watch sessions, transcription jobs and runs live, or follow one transcript'
  static override description = 'It only shows. The work is done by `serve`, `recover` and the commands that start it.'
  static override args = {
    session: Args.string({ ignoreStdin: true, description: 'Follow the turns of this session' }),
  }
  static override flags = {
    language: Flags.string({ char: 'l', description: "The translation to show; the session's by default" }),
    once: Flags.boolean({ description: 'Print the view once, as --json does' }),
  }
  static override examples = ['<%= config.bin %> sessions watch', '<%= config.bin %> sessions watch standup']

  async run(): Promise<WatchedState> {
    const { args, flags } = await this.parse(SessionsWatch)
    const { clock, signal } = this.workspace
    const view = new LiveView(process.stdout, flags.once ? 'dumb' : process.env.TERM)

    try {
      for (;;) {
        const snapshot = await takeSnapshot(this.workspace, args.session, flags.language)
        if (this.jsonEnabled()) return snapshot

        view.show(snapshot, clock.now())
        // A signal is how a view ends, and no failure.
        if (!flags.once) await clock.sleep(REFRESH_MS, signal).catch(() => {})
        if (flags.once || signal.aborted) return snapshot
      }
    } finally {
      view.close()
    }
  }
}
