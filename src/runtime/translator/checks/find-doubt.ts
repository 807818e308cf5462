import type { Doubt, Rendering } from './doubt.js'
import { findUntranslated } from './untranslated.js'

/** The plainest reasons come first. */
const CHECKS = [findUntranslated]

export function findDoubt(rendering: Rendering): Doubt | undefined {
  for (const check of CHECKS) {
    const doubt = check(rendering)
    if (doubt) return doubt
  }
  return undefined
}
