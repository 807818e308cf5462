import type { Summary } from '../core/run/run.js'
import { coverageOf, type Plan } from './planning/plan.js'

/** The summary of a run that has done nothing yet. */
export function startSummary(plan: Plan): Summary {
  return {
    files: [...plan.files],
    coverage: coverageOf(plan.counts),
    units: { translated: 0, reused: 0, adopted: 0, failed: 0, refreshable: plan.refreshable },
    usage: { requests: 0, strings: 0, inputTokens: 0, outputTokens: 0 },
    problems: [...plan.problems],
    reviews: [...plan.reviews],
    advice: [],
    durationMs: 0,
  }
}
