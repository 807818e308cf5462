// Which of an output's translations are fit to show to a model, and in what shape.
import type { Form } from '../../contracts/index.js'
import { maskTags } from '../../translator/messages/mask-tags.js'
import type { Example } from '../../translator/work.js'
import { isPersons } from '../locks/lockfile.js'
import type { Target } from '../targets/target.js'
import type { Examination, InspectedUnit } from './inspect.js'

/** A translation that may serve as an example. */
export interface Sample extends Example {
  byModel?: true
}

export interface KeyedSamples {
  keys: string[]
  samples: Sample[]
}

/** A longer text would take most of a request's budget. */
const LONGEST_SOURCE = 400
/** A plural or a select within one string. The model is asked for its branches, and must not learn to write it whole. */
const CHOICE = /,\s*(plural|select|selectordinal)\s*,|\||->\s/

export function samplesIn(examination: Examination): Sample[] {
  return keyedSamplesIn(examination).samples
}

/** In the source's order, with their units' keys. */
export function keyedSamplesIn({ target, units, reading, rest }: Examination): KeyedSamples {
  const found: KeyedSamples = { keys: [], samples: [] }
  const add = (key: string, sample: Sample | undefined): void => {
    if (!sample || sample.source.length > LONGEST_SOURCE || reading.doubt) return

    found.keys.push(key)
    found.samples.push(sample)
  }

  if (!rest) {
    for (const inspected of units) add(inspected.unit.key, sampleOf(inspected, target))
    return found
  }

  const inExcerpt = new Map(units.map((inspected) => [inspected.unit.key, sampleOf(inspected, target)]))
  for (const { key } of rest.sourceUnits) add(key, (inExcerpt.has(key) ? inExcerpt : rest.samples).get(key))
  return found
}

/** Of a plural, the last form. Undefined for a text that is stale, flagged, or made under other guidance. */
export function sampleOf({ unit, decision }: InspectedUnit, { policy }: Target): Sample | undefined {
  const { action, state, origin, flag, provisional } = decision
  const form = unit.forms.at(-1)
  const text = unit.translation?.forms[unit.forms.length - 1]
  if (action !== 'keep' || state !== 'translated' || flag || provisional || !origin || !form || !text) return undefined
  if (unit.verbatim || unit.translation?.draft || unit.translation?.fault || CHOICE.test(form.text)) return undefined

  const { author } = origin
  const byPerson = isPersons(origin)
  if (author.kind === 'pseudo') return undefined
  if (!byPerson && (author.kind !== 'model' || author.guidance !== policy.guidanceId)) return undefined

  const sample: Sample | undefined = masked(form, text)
  if (sample && form.plural) sample.count = form.plural
  if (sample && !byPerson) sample.byModel = true
  return sample
}

/** With tags for what the model is never shown. Undefined unless the translation has the same markup in the same order. */
function masked({ text, masks }: Form, translation: string): Example | undefined {
  if (!masks?.length) return { source: text.trim(), translation: translation.trim() }

  const shown = { source: '', translation: '' }
  const read = { source: 0, translation: 0 }
  const tagFor = maskTags()

  for (const { start, end, side } of masks) {
    const at = translation.indexOf(text.slice(start, end), read.translation)
    if (at < 0) return undefined

    const tag = tagFor({ side })
    shown.source += text.slice(read.source, start) + tag
    shown.translation += translation.slice(read.translation, at) + tag
    Object.assign(read, { source: end, translation: at + end - start })
  }

  return {
    source: (shown.source + text.slice(read.source)).trim(),
    translation: (shown.translation + translation.slice(read.translation)).trim(),
  }
}
