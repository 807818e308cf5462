// What each outcome of a request does to the shared record.
import type { RateLimits, Usage } from '../../runtime/contracts/index.js'
import { raiseGuess } from './guess.js'
import { type PacingRecord, RATES, type Ticket } from './record.js'
import { type Configured, freeTokenSlots, noteLimits, noteUsage } from './stated-limits.js'
import { noteAccepted, noteLost, noteRejection, type RateLimitHit } from './wave.js'
import { narrowWindow, widenWindow } from './window.js'

export type RequestOutcome =
  | { kind: 'success'; usage?: Usage; limits?: RateLimits }
  | ({ kind: 'rejection'; limits?: RateLimits } & RateLimitHit)
  | { kind: 'failure' }
  /** It never left, or ended in a way that says nothing of the provider's load. */
  | { kind: 'void' }

export interface OutcomeReport {
  ticket: Ticket
  outcome: RequestOutcome
}

export function applyReport(record: PacingRecord, { ticket, outcome }: OutcomeReport, configured: Configured): void {
  switch (outcome.kind) {
    case 'success':
      record.succeeded++
      record.opening = undefined
      noteAccepted(record, ticket)
      if (outcome.usage) noteUsage(record, ticket.estimate, outcome.usage)
      noteLimits(record, ticket, outcome.limits)
      raiseGuess(record, ticket)
      widenWindow(record, configured)
      break

    case 'rejection':
      giveBack(record, ticket)
      freeTokenSlots(record)
      if (outcome.limits) noteLimits(record, ticket, outcome.limits)
      noteRejection(record, ticket, outcome)
      break

    case 'failure':
      narrowWindow(record, ticket, configured)
      break

    case 'void':
      giveBack(record, ticket)
      noteLost(record, ticket)
  }
}

function giveBack(record: PacingRecord, ticket: Ticket): void {
  for (const rate of RATES) record.returned[rate] += ticket.cost[rate]
}
