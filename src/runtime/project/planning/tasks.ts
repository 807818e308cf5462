// Works out what one locale's files need from memory and from the model.
import type { Assignment, Message } from '../../translator/work.js'
import type { Author } from '../locks/lockfile.js'
import type { Target } from '../targets/target.js'
import type { Identity } from './decide.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import type { Memory } from './memory.js'

/** A translation in hand. It applies only while its unit still has this identity. */
export interface Result {
  identity: Identity
  forms: readonly string[]
  author: Author
  flagged?: boolean
  /** It replaces a model's translation even though that is up to date. */
  repairs?: boolean
}

/** By unit key. */
export type Results = ReadonlyMap<string, Result>

/** A unit to ask the model about. */
export interface UnitMessage extends Message {
  key: string
  identity: Identity
  line: number
  /** Who wrote the forms that are given. */
  partialAuthor?: Author
}

/** A target that has something to write, with the messages that it must ask for first. */
export interface Task extends Assignment {
  readonly target: Target
  readonly outputExists: boolean
  readonly messages: readonly UnitMessage[]
  /** What needs no request. */
  readonly reused: Results
}

export function taskOf(inspection: Inspection, memory: Memory): Task {
  const { target, format, output, units } = inspection
  const messages: UnitMessage[] = []
  const reused = new Map<string, Result>()

  for (const inspected of units) {
    const { unit, decision } = inspected
    if (decision.action !== 'translate') continue

    const remembered = decision.partial ? undefined : memory.recall(target, format, inspected)
    if (remembered) {
      reused.set(unit.key, remembered)
      continue
    }

    const example = decision.previous ? undefined : memory.closest(unit.forms[0]?.text ?? '')
    messages.push(messageFor(inspection, inspected, { previous: decision.previous, examples: example && [example] }))
  }
  return { target, document: target.lock, brief: target.policy.brief, outputExists: Boolean(output), messages, reused }
}

export function messageFor(
  { format }: Inspection,
  { unit, identity, decision }: InspectedUnit,
  hints: Pick<Message, 'previous' | 'examples'>,
): UnitMessage {
  const { key, line, forms, context, note, variables } = unit

  return {
    key,
    identity,
    line,
    forms,
    context,
    note,
    variables,
    given: decision.partial?.forms,
    partialAuthor: decision.partial?.author,
    check: format.checkTranslation && ((text, form) => format.checkTranslation?.(text, form, unit)),
    ...hints,
  }
}
