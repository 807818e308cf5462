import { expect, test } from 'vitest'
import { chooseThreads, linuxProcessor } from '../../../../src/runtime/speech/transcription/engine/threads.js'

const perCore = (file: string, values: number[]) =>
  Object.fromEntries(values.map((value, core) => [`/sys/devices/system/cpu/cpu${core}/${file}`, `${value}\n`]))
const allowed = (list: string) => ({ '/proc/self/status': `Name:\tnode\nCpus_allowed_list:\t${list}\n` })
const bigAndLittle = perCore('cpu_capacity', [400, 400, 400, 400, 870, 870, 870, 1024])

test.each([
  ['nothing is known', {}, 8],
  ['cores are alike but for their turbo', perCore('cpufreq/cpuinfo_max_freq', [50, 50, 48, 48, 47, 47, 47, 47]), 8],
  ['some cores are little', bigAndLittle, 4],
  ['some cores are efficient', { '/sys/devices/cpu_atom/cpus': '6-7\n' }, 6],
  ['only little cores are allowed', { ...bigAndLittle, ...allowed('0-2') }, 3],
  ['one big core is allowed', { ...bigAndLittle, ...allowed('0-1,7') }, 1],
  [
    'a parent group has a quota',
    { '/proc/self/cgroup': '0::/a/b\n', '/sys/fs/cgroup/a/cpu.max': '250000 100000\n' },
    2,
  ],
  ['the quota is below one core', { '/sys/fs/cgroup/cpu.max': '50000 100000\n' }, 1],
  ['there is no quota', { '/sys/fs/cgroup/cpu.max': 'max 100000\n', '/sys/fs/cgroup/cpu/cpu.cfs_quota_us': '-1\n' }, 8],
])('the thread count when %s', (_, files, threads) => {
  const system: Record<string, string> = { ...allowed('0-7'), ...files }

  expect(chooseThreads(linuxProcessor((path) => system[path], 8))).toBe(threads)
})
