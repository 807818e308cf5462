import { existsSync, readFileSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'

/** A process, named so that another one on the same machine can tell whether it still runs. */
export interface Owner {
  /** Equal only where process ids mean the same: one boot of one host, in one container. */
  machine: string
  pid: number
  /** Tells this process from a later one with the same id. */
  started?: string
}

const HAS_PROC = existsSync('/proc/self/ns/pid')
const START_TIME_FIELD = 19

let self: Owner | undefined

export function thisProcess(): Owner {
  self ??= HAS_PROC
    ? { machine: linuxMachine(), pid: process.pid, started: linuxStartTime(process.pid) }
    : { machine: hostname(), pid: process.pid }
  return self
}

/** `unknown` for a process on another machine. */
export function livenessOf(owner: Owner): 'alive' | 'dead' | 'unknown' {
  if (owner.machine !== thisProcess().machine) return 'unknown'

  try {
    process.kill(owner.pid, 0)
  } catch (error) {
    // Anything else means that it runs as another user.
    return (error as NodeJS.ErrnoException).code === 'ESRCH' ? 'dead' : 'alive'
  }
  return !HAS_PROC || linuxStartTime(owner.pid) === owner.started ? 'alive' : 'dead'
}

function linuxMachine(): string {
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
  return `${hostname()} ${boot} ${readlinkSync('/proc/self/ns/pid')}`
}

/** Undefined for a process that has ended, even if its parent has not collected it yet. */
function linuxStartTime(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return fields[0] === 'Z' ? undefined : fields[START_TIME_FIELD]
  } catch {
    return undefined
  }
}
