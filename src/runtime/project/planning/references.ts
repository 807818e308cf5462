// `reference_locales`: what people have made of a short label in another language tells which of its senses is meant.
import { languageOf, localeKey, UsageError } from '../../contracts/index.js'
import { getOrCreate, groupBy } from '../../core/collections.js'
import type { Message } from '../../translator/work.js'
import { familyOf, type Target } from '../targets/target.js'
import { isSentence } from './copies.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import { inspectAll, type PlanInput } from './plan.js'
import { sampleOf } from './samples.js'

export type References = Map<InspectedUnit, Message['reference']>

/** People's labels in one target, by their unit's identity. */
type Labels = Map<string, string>

/** Each is read once for a plan, however many locales consult it. A service's targets outlive what is in their files. */
const labelsByPlan = new WeakMap<PlanInput, Map<Target, Promise<Labels>>>()
const siblingsByTargets = new WeakMap<readonly Target[], Map<string, Target[]>>()

/** For each label that is to be translated, from the first of the named locales that has it. */
export async function referencesFor(input: PlanInput, inspections: readonly Inspection[]): Promise<References> {
  const references: References = new Map()
  const labelsByTarget = getOrCreate(labelsByPlan, input, () => new Map<Target, Promise<Labels>>())

  for (const { target, units } of inspections.filter(({ target }) => target.policy.referenceLocales.length > 0)) {
    let open = units.filter(({ unit, decision }) => decision.action === 'translate' && !isSentence(unit))

    for (const other of consultedBy(target, input.targets)) {
      if (open.length === 0) break
      const labels = await getOrCreate(labelsByTarget, other, () => labelsOf(input, other))

      for (const inspected of open) {
        const translation = labels.get(keyOf(inspected))
        if (translation) references.set(inspected, { locale: other.locale, translation })
      }
      open = open.filter((inspected) => !references.has(inspected))
    }
  }
  return references
}

/** A variant of the same language is left out, since the model would copy it. */
function consultedBy(target: Target, targets: readonly Target[]): Target[] {
  const { policy } = target
  const siblings = getOrCreate(siblingsByTargets, targets, () => groupBy(targets, familyOf)).get(familyOf(target)) ?? []

  return policy.referenceLocales.flatMap((locale) => {
    const isNamed = (other: Target): boolean => localeKey(other.locale) === localeKey(locale)
    const other = siblings.find(isNamed)
    if (!other && !targets.some(isNamed)) throw notATarget(locale)

    const isAllowed = other && (policy.localOnly || !other.policy.localOnly)
    return isAllowed && languageOf(locale) !== languageOf(target.locale) ? [other] : []
  })
}

async function labelsOf(input: PlanInput, target: Target): Promise<Labels> {
  const [inspection] = await inspectAll(input, [target], [])
  const labels: Labels = new Map()

  for (const inspected of inspection && !inspection.reading.doubt ? inspection.units : []) {
    const sample = sampleOf(inspected, target)
    if (sample && !sample.byModel && sample.translation !== sample.source)
      labels.set(keyOf(inspected), sample.translation)
  }
  return labels
}

function keyOf({ identity }: InspectedUnit): string {
  return identity.id + identity.input
}

function notATarget(locale: string): UsageError {
  return new UsageError('REFERENCE_LOCALE_UNKNOWN', `\`reference_locales\` names "${locale}", which is not a target.`, {
    hint: 'Name a locale from `targets` that people have translated.',
  })
}
