import { onTestFinished } from 'vitest'
import { type SimulatorOptions, startSimulator } from './simulator.js'

/** A simulator that stops when the test ends. */
export async function simulator(options: Partial<SimulatorOptions> = {}) {
  const started = await startSimulator(options)
  onTestFinished(async () => void (await started.close()))
  return started
}

/** Holds code at one point until the test opens it, and tells the test when something has arrived there. */
export function barrier() {
  let arrive!: () => void
  let open!: () => void
  const reached = new Promise<void>((resolve) => {
    arrive = resolve
  })
  const opened = new Promise<undefined>((resolve) => {
    open = () => resolve(undefined)
  })

  return {
    reached,
    open,
    wait() {
      arrive()
      return opened
    },
  }
}
