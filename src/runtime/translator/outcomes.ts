import { getOrCreate } from '../core/collections.js'
import type { Use } from './questions.js'
import type { Assignment, Outcome } from './work.js'

export interface Listener<Of extends Assignment> {
  /** A message is settled. A translation has been checkpointed by now. */
  onOutcome?(assignment: Of, index: number, outcome: Outcome): void
  /** All of an assignment's messages are settled, or the translator has stopped. Called once for each. */
  onAssignment?(assignment: Of, outcomes: Outcome[]): void
}

export type Settle = (use: Use, outcome: Outcome) => void

/** Collects each message's outcome, and tells the listener as messages and assignments are settled. */
export function trackOutcomes(
  assignments: readonly Assignment[],
  listener: Listener<Assignment>,
): { settle: Settle; finish(): Outcome[][] } {
  const states = new Map<Assignment, { outcomes: Outcome[]; left: number }>()
  const stateOf = (assignment: Assignment): { outcomes: Outcome[]; left: number } =>
    getOrCreate(states, assignment, () => ({
      outcomes: assignment.messages.map((): Outcome => ({ status: 'unfinished' })),
      left: assignment.messages.length,
    }))

  return {
    settle({ assignment, index }, outcome) {
      const state = stateOf(assignment)
      state.outcomes[index] = outcome
      listener.onOutcome?.(assignment, index, outcome)
      if (--state.left === 0) listener.onAssignment?.(assignment, state.outcomes)
    },

    finish: () =>
      assignments.map((assignment) => {
        const { outcomes, left } = stateOf(assignment)
        if (left > 0 || outcomes.length === 0) listener.onAssignment?.(assignment, outcomes)
        return outcomes
      }),
  }
}
