import { findAddedQuotes, findCommentary, findStrayCode } from './additions.js'
import { findWrongAddress } from './address.js'
import { findChangedDetail } from './details.js'
import type { Doubt, Rendering } from './doubt.js'
import { findCopiedExample, findNotUpdated } from './given-back.js'
import { findOmission } from './omissions.js'
import { findWrongScript } from './script.js'
import { findUntranslated } from './untranslated.js'

/** A fault may trip a later check too, so the one that names it best comes first. */
const CHECKS = [
  findStrayCode,
  findAddedQuotes,
  findUntranslated,
  findWrongScript,
  findNotUpdated,
  findCopiedExample,
  findCommentary,
  findChangedDetail,
  findOmission,
  findWrongAddress,
]

export function findDoubt(rendering: Rendering): Doubt | undefined {
  for (const check of CHECKS) {
    const doubt = check(rendering)
    if (doubt) return doubt
  }
  return undefined
}
