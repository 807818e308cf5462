import { resolve } from 'node:path'
import { execa } from 'execa'
import type { Simulator } from '../test/support/simulator.js'

export interface Seconds {
  wall: number
  /** Of all the process's threads. */
  cpu: number
}

const REPORT_TIME =
  'data:text/javascript,process.on("exit",()=>{const t=process.cpuUsage();console.error((t.user+t.system)/1e6)})'

/** Runs the built command's `translate` in a project. */
export async function timeTranslate(root: string, sim: Simulator): Promise<Seconds> {
  const command = ['--import', REPORT_TIME, resolve('bin/run.js'), 'translate']
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, ...sim.env }
  const { stderr, durationMs } = await execa(process.execPath, command, { cwd: root, env, extendEnv: false })

  sim.reset()
  return { wall: durationMs / 1000, cpu: Number(stderr.split('\n').at(-1)) }
}
