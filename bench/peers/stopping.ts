// What it costs to stop a run at its height and to resume it, as a multiple of a run that nobody stops.
import { join } from 'node:path'
import { type Bench, measure, type Scenario } from './measure.js'
import { costOf } from './table.js'
import type { Tool } from './tool.js'

const MOST_BILLED = 1.02
/** The most requests that Dragoman has in flight. */
const FULL_HEIGHT = 256

export async function measureStopping(
  tool: Tool,
  scenario: Scenario,
  folder: string,
  bench: Bench,
): Promise<{ line: string; isMet: boolean }> {
  const clean = await measure(tool, scenario, join(folder, 'clean'), bench)
  const stopAfter = Math.min(FULL_HEIGHT, Math.ceil(clean.requests / 2))
  const resumed = await measure(tool, { ...scenario, stopAfter }, join(folder, 'stopped'), bench)
  const billed = costOf(resumed) / costOf(clean)

  return {
    line:
      `${tool.name}: stopped after ${stopAfter} of ${clean.requests} requests, and resumed. ` +
      `${resumed.requests} requests in all, billed ${billed.toFixed(3)} times (target: at most ${MOST_BILLED}).`,
    isMet: billed <= MOST_BILLED && resumed.ending === 'done' && resumed.translated === clean.translated,
  }
}
