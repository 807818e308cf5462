// What it costs to stop a run at its height and to resume it, as a multiple of a run that nobody stops.
import { join } from 'node:path'
import { expectTarget } from '../targets.js'
import { type Bench, measure, type Scenario } from './measure.js'
import { costOf } from './table.js'
import type { Tool } from './tool.js'

const MOST_BILLED = 1.02
/** The most requests that Dragoman has in flight. */
const FULL_HEIGHT = 256

export async function measureStopping(tool: Tool, scenario: Scenario, folder: string, bench: Bench): Promise<void> {
  const clean = await measure(tool, scenario, join(folder, 'clean'), bench)
  const stopAfter = Math.min(FULL_HEIGHT, Math.ceil(clean.requests / 2))
  const resumed = await measure(tool, { ...scenario, stopAfter }, join(folder, 'stopped'), bench)
  const billed = costOf(resumed) / costOf(clean)

  console.log(`\n## ${scenario.title}\n\nStopped after ${stopAfter} of ${clean.requests} requests, and resumed.`)
  console.log(`That made ${resumed.requests} requests in all, and was billed ${billed.toFixed(3)} times.`)

  expectTarget(billed <= MOST_BILLED, `a stopped run is billed at most ${MOST_BILLED} times`)
  expectTarget(resumed.ending === 'done' && resumed.translated === clean.translated, 'the resumed run finishes')
}
