import { resolve } from 'node:path'
import { execa } from 'execa'
import type { Simulator } from '../test/support/simulator.js'

export interface Seconds {
  wall: number
  /** Of all the process's threads. */
  cpu: number
}

export interface Cost extends Seconds {
  megabytes: number
}

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))'

/** Runs the built command's `translate` in a project. */
export function timeTranslate(root: string, sim: Simulator): Promise<Cost> {
  return timeCommand(root, sim, ['translate'])
}

/** `build` is the folder of a built version. */
export async function timeCommand(root: string, sim: Simulator, args: string[], build = '.'): Promise<Cost> {
  const command = ['--import', REPORT_USAGE, resolve(build, 'bin/run.js'), ...args]
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, ...sim.env }
  const { stderr, durationMs } = await execa(process.execPath, command, { cwd: root, env, extendEnv: false })
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(stderr.split('\n').at(-1) ?? '')

  sim.reset()
  return { wall: durationMs / 1000, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 }
}
