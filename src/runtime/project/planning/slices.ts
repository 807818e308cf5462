// A huge run is planned and carried out a few locales at a time, so that its memory does not grow with their number.
// A locale stays whole, since its files share requests and texts.
import { localeKey } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import type { Target } from '../targets/target.js'
import type { Inspection } from './inspect.js'
import type { Plan, PlanInput } from './plan.js'
import type { Task } from './tasks.js'

/** A slice takes further locales until it has this many messages. */
export const SLICE_MESSAGES = 10_000

/** A target that has something to write, and how many messages it asks for. */
export interface Workload {
  target: Target
  messages: number
}

export function workloadOf({ target, messages }: Task): Workload {
  return { target, messages: messages.length }
}

/** Before the target has its task. Memory may yet answer some of these messages. */
export function expectedWorkloadOf({ target, units }: Inspection): Workload {
  return { target, messages: sum(units, ({ decision }) => Number(decision.action === 'translate')) }
}

/** Of all slices. */
export function workloadsOf({ tasks, laterSlices }: Plan): Workload[] {
  return [...tasks.map(workloadOf), ...laterSlices.flat()]
}

/** Adds one locale's workloads to the last slice, or begins another if that is full. */
export function addToSlices(slices: Workload[][], workloads: Workload[]): void {
  const last = slices.at(-1)

  if (last && sum(last, ({ messages }) => messages) < SLICE_MESSAGES) slices[slices.length - 1] = last.concat(workloads)
  else slices.push(workloads)
}

/** What to give `makePlan` for the tasks of a later slice. */
export function inputFor(slice: readonly Workload[], input: PlanInput): PlanInput {
  const locales = new Set(slice.map(({ target }) => localeKey(target.locale)))
  return { ...input, selected: input.selected.filter(({ locale }) => locales.has(localeKey(locale))), inSlices: false }
}
