// Gives units that are asked for again, outside a run's plan, the context that a run would show with them.
import { localeKey } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import type { Example } from '../../translator/work.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import { Memory } from './memory.js'
import { inspectAll, type PlanInput } from './plan.js'
import { readForMemory } from './plan-locale.js'
import { referencesFor } from './references.js'
import { fileContextOf, type Task } from './tasks.js'
import { contextsOf } from './unit-context.js'

export async function withContext<Own extends Task>(input: PlanInput, tasks: readonly Own[]): Promise<Own[]> {
  const done: Own[] = []

  for (const own of groupBy(tasks, ({ target }) => localeKey(target.locale)).values())
    done.push(...(await inOneLocale(input, own)))

  return done
}

async function inOneLocale<Own extends Task>(input: PlanInput, tasks: readonly Own[]): Promise<Own[]> {
  const keys = new Map(tasks.map(({ target, messages }) => [target, new Set(messages.map(({ key }) => key))]))
  const asked = new Set<InspectedUnit>()

  // As if they had no translation, so that a rejected one is no example and no habit.
  const inspections = (await inspectAll(input, [...keys.keys()], [])).map((inspection): Inspection => {
    const units = inspection.units.map((inspected) => {
      if (!keys.get(inspection.target)?.has(inspected.unit.key)) return inspected

      const missing: InspectedUnit = { ...inspected, decision: { action: 'translate', state: 'missing' } }
      asked.add(missing)
      return missing
    })
    return { ...inspection, units }
  })

  const memory = new Memory(new Set())
  const locale = localeKey(tasks[0]?.target.locale ?? '')
  const targets = input.targets.filter((target) => localeKey(target.locale) === locale)
  await readForMemory(input, memory, inspections, targets, new Set())

  const references = await referencesFor(input, inspections)
  const contexts = contextsOf(inspections, memory.examples, references, (inspected) => asked.has(inspected))
  const byTarget = new Map(inspections.map((inspection) => [inspection.target, inspection]))

  return tasks.map((task) => {
    const inspection = byTarget.get(task.target)
    if (!inspection) return task

    const byKey = new Map(inspection.units.map((inspected) => [inspected.unit.key, contexts.get(inspected)]))
    const messages = task.messages.map((message) => {
      const context = byKey.get(message.key)
      // Another unit may hold the very text that was rejected.
      const isOtherText = ({ translation }: Example): boolean => !message.previous?.includes(translation)

      return { ...message, ...context, examples: context?.examples?.filter(isOtherText) }
    })

    return { ...task, ...fileContextOf(inspection, memory, true), messages }
  })
}
