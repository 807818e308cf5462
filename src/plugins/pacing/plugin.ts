import Bottleneck from 'bottleneck'
import type { Pacer, PacerOptions } from '../../runtime/contracts/index.js'
import { SharedPacer } from './pacer.js'

/** Whatever happens within this time shares one transaction, which leaves the database free for other processes. */
const ROUND_SPACING_MS = 4

/** Bottleneck starts about 340 tasks a second, so it schedules rounds, each of which may admit many requests. */
export function createPacer(options: PacerOptions): Pacer {
  const rounds = new Bottleneck({ maxConcurrent: 1, minTime: ROUND_SPACING_MS })
  return new SharedPacer(options, (round) => rounds.schedule(round))
}
