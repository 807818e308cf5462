import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { posix } from 'node:path'

export interface Processor {
  /** The speed of each core that the process may use, in any unit. Empty when the system does not tell. */
  speeds: number[]
  /** How many threads the process may keep busy. */
  allowed: number
}

/** Reads one of the system's files. Undefined where it is absent. */
export type SystemFiles = (path: string) => string | undefined

/** Cores of one kind differ by a few percent in their top frequency. */
const ALIKE = 1.15

/** A slow core holds back every step that the fast ones share with it, so only the faster group is used. */
export function chooseThreads({ speeds, allowed }: Processor = thisProcessor()): number {
  const slowest = Math.min(...speeds)
  const faster = speeds.filter((speed) => speed > slowest * ALIKE).length

  return Math.max(1, Math.floor(Math.min(faster || speeds.length || allowed, allowed)))
}

export function thisProcessor(): Processor {
  const allowed = availableParallelism()

  if (process.platform === 'linux') return linuxProcessor(readSystemFile, allowed)
  return { speeds: process.platform === 'darwin' ? appleSpeeds() : [], allowed }
}

export function linuxProcessor(read: SystemFiles, available: number): Processor {
  const cores = coreList(/^Cpus_allowed_list:\s*(\S+)/m.exec(read('/proc/self/status') ?? '')?.[1])
  const efficient = coreList(read('/sys/devices/cpu_atom/cpus'))
  const measure = (file: string): number[] =>
    cores.map((core) => Number(read(`/sys/devices/system/cpu/cpu${core}/${file}`)))

  const rankings = [
    cores.map((core) => (efficient.includes(core) ? 1 : 2)),
    measure('cpu_capacity'),
    measure('cpufreq/cpuinfo_max_freq'),
  ]
  const speeds = rankings.find((ranking) => ranking.every((speed) => speed > 0) && new Set(ranking).size > 1) ?? []

  return { speeds, allowed: Math.min(available, cores.length || available, ...quotas(read)) }
}

/** A container's limits in cores, from every control group above the process. Node 20 does not heed them. */
function quotas(read: SystemFiles): number[] {
  const groups = [/^0::(\/.*)$/m.exec(read('/proc/self/cgroup') ?? '')?.[1] ?? '/']
  while (groups[0] !== '/') groups.unshift(posix.dirname(groups[0] ?? '/'))

  const limits = [
    ...groups.map((group) => read(posix.join('/sys/fs/cgroup', group, 'cpu.max'))?.split(' ') ?? []),
    [read('/sys/fs/cgroup/cpu/cpu.cfs_quota_us'), read('/sys/fs/cgroup/cpu/cpu.cfs_period_us')],
  ]
  return limits.map(([quota, period]) => Number(quota) / Number(period)).filter((cores) => cores > 0)
}

/** Reads a list such as `0-3,8`. */
function coreList(text: string | undefined): number[] {
  return [...(text ?? '').matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, offset) => Number(first) + offset),
  )
}

function appleSpeeds(): number[] {
  const names = ['hw.perflevel0.logicalcpu', 'hw.perflevel1.logicalcpu']
  const { stdout } = spawnSync('/usr/sbin/sysctl', ['-n', ...names], { encoding: 'utf8', env: {} })
  const [fast = 0, slow = 0] = (stdout?.match(/\d+/g) ?? []).map(Number)

  return [...Array<number>(fast).fill(2), ...Array<number>(slow).fill(1)]
}

function readSystemFile(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return undefined
  }
}
