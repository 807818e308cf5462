// Works out what one locale's files need from memory and from the model.
import type { Format, Unit } from '../../contracts/index.js'
import type { Assignment, Message } from '../../translator/work.js'
import type { Target } from '../targets/target.js'
import type { Identity } from './decide.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import type { Memory, Remembered } from './memory.js'

/** A translation in hand. It applies only while its unit still has this identity. */
export interface Result extends Remembered {
  identity: Identity
  /** It replaces a model's translation even though that is up to date. */
  repairs?: boolean
}

/** A unit to ask the model about. */
export interface Request {
  key: string
  identity: Identity
  line: number
  message: Message
  /** Who wrote the forms that the message already has. */
  partialAuthor?: Remembered['author']
}

/** A target that has something to write. */
export interface Task {
  target: Target
  outputExists: boolean
  requests: Request[]
  /** By unit key. */
  results: Map<string, Result>
}

export function taskOf({ target, format, output, units }: Inspection, memory: Memory): Task {
  const task: Task = { target, outputExists: output !== undefined, requests: [], results: new Map() }

  for (const inspected of units) {
    const { unit, identity, decision } = inspected
    if (decision.action !== 'translate') continue

    const remembered = decision.partial ? undefined : memory.recall(target, format, inspected)
    if (remembered) {
      task.results.set(unit.key, { ...remembered, identity })
      continue
    }

    const example = decision.previous ? undefined : memory.closest(unit.forms[0]?.text ?? '')
    task.requests.push(requestFor(format, inspected, { previous: decision.previous, examples: example && [example] }))
  }
  return task
}

export function requestFor(
  format: Format,
  { unit, identity, decision }: InspectedUnit,
  hints: Pick<Message, 'previous' | 'examples'>,
): Request {
  const { key, line, forms, context, note, variables } = unit
  const message: Message = {
    forms,
    context,
    note,
    variables,
    given: decision.partial?.forms,
    check: checkOf(format, unit),
    ...hints,
  }

  return { key, identity, line, message, partialAuthor: decision.partial?.author }
}

export function assignmentOf(target: Target, requests: readonly Request[]): Assignment {
  return { document: target.lock, brief: target.policy.brief, messages: requests.map(({ message }) => message) }
}

function checkOf(format: Format, unit: Unit): Message['check'] {
  return format.checkTranslation && ((text, form) => format.checkTranslation?.(text, form, unit))
}
