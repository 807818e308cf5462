import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Workspace } from '../../../core/workspace.js'

/** Keeps the machine from sleeping during the work, where the system offers that. A refusal does not stop the work. */
export async function whileAwake<Result>(workspace: Workspace, work: () => Promise<Result>): Promise<Result> {
  const [program, ...args] = inhibitor(workspace) ?? []
  if (program === undefined) return work()

  // The hold lasts as long as `cat`, which ends when its input closes. That happens however this process ends.
  const hold = spawn(program, [...args, 'cat'], {
    env: (await workspace.secrets()).childEnvironment,
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of reach of the Ctrl-C that only stops a recording.
    detached: true,
  })
  hold.on('error', () => {}).unref()

  try {
    return await work()
  } finally {
    hold.stdin.destroy()
  }
}

function inhibitor({ env }: Workspace): string[] | undefined {
  if (process.platform === 'darwin') return ['caffeinate', '-i']

  const hasSystemd = existsSync('/run/systemd/system') || env.DBUS_SYSTEM_BUS_ADDRESS !== undefined
  return hasSystemd ? ['systemd-inhibit', '--what=idle:sleep', '--who=Dragoman', '--why=Transcribing'] : undefined
}
