// Translating a few strings gains little from reasoning, which costs time and is billed as output. So requests ask for
// the lowest effort. Models differ in the values that they take, and say so only by refusing.
import type { ErrorReply } from '../../http/index.js'
import type { Fields } from './request-options.js'
import { mayRejectSchema, namesSchema } from './request-shape.js'

export type Effort = 'none' | 'minimal' | 'low'

/** A field, at any depth, by which some server is told how much to reason. */
const EFFORT_OPTION = /"(reasoning(_effort|_budget)?|effort|\w*think\w*)":/
const BLAMES_EFFORT = /reasoning|effort|think/i
const LACKS_FIELD =
  /(unsupported|unrecognized|unknown) (request )?(parameter|argument|field)|extra_forbidden|not enabled/i

/** The efforts to try in turn: none of ours if the user's options have a say. */
export function effortsToTry(efforts: readonly Effort[], options: Fields): readonly Effort[] {
  return EFFORT_OPTION.test(JSON.stringify(options)) ? [] : efforts
}

/** The efforts that are still worth trying after the first was refused. Undefined if the refusal is about something else. */
export function effortsAfter(efforts: readonly Effort[], rejection: ErrorReply): readonly Effort[] | undefined {
  const { status, code, said } = rejection
  // A chat template that refuses a value makes llama.cpp answer 500.
  const mayRefuseField = status === 500 || (code === 'PROVIDER_CONFIG' && (status === 400 || status === 422))
  if (efforts.length === 0 || !mayRefuseField || !BLAMES_EFFORT.test(said)) return undefined
  if (LACKS_FIELD.test(said)) return []

  // Many refusals list the values that the model takes.
  const higher = efforts.slice(1)
  const listed = higher.filter((effort) => new RegExp(`\\b${effort}\\b`).test(said))
  return listed.length > 0 ? listed : higher
}

/** After a refusal that gives no reason, the effort goes before the schema, which matters more. */
export function mayRejectEffort(efforts: readonly Effort[], rejection: ErrorReply): boolean {
  return efforts.length > 0 && mayRejectSchema(rejection) && !namesSchema(rejection)
}
