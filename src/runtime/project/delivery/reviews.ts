import type { Problem } from '../../contracts/index.js'
import { finderBy } from '../../core/collections.js'
import { describeFlag } from '../planning/flags.js'
import type { Inspection } from '../planning/inspect.js'
import type { Candidate } from './assemble.js'

/** The codes under which a run reports the flags that it sets. The others are only counted. */
const CODES: Record<string, string> = {
  'source-changed': 'SOURCE_CHANGED',
  'source-retouched': 'SOURCE_RETOUCHED',
  'note-changed': 'NOTE_CHANGED',
  'both-changed': 'BOTH_CHANGED',
  untranslated: 'SAME_AS_SOURCE',
}

/** Whether a run's report only announces a flag, which the lockfile keeps for as long as it holds. */
export function announcesFlag({ code }: Problem): boolean {
  return Object.values(CODES).includes(code)
}

/** What a person should look at, once the candidate has been saved. */
export function reviewsOf(inspection: Inspection, candidate: Candidate): Problem[] {
  return [...unitReviews(inspection, candidate), ...droppedByPeople(inspection, candidate)]
}

function unitReviews({ target, units, lock }: Inspection, candidate: Candidate): Problem[] {
  const withKey = finderBy(units, ({ unit }) => unit.key)
  const notable = candidate.units.filter(({ unit, decision }) => decision.flag || candidate.changed.has(unit.key))

  return notable.flatMap(({ unit, identity, decision: { flag = '', origin } }): Problem[] => {
    const { key, translation } = unit
    const place = { file: target.output, line: translation?.line }
    const found: Problem[] = []

    const code = origin?.flag === flag && origin.input === identity.input ? CODES[flag] : undefined
    if (code && !lock.entriesOf(identity.id).some((entry) => entry.flag === flag && entry.former === undefined)) {
      const earlier = flag === 'source-changed' ? withKey(key)[0]?.unit.translation?.forms[0] : undefined
      found.push({ ...place, code, message: describeFlag(flag), hint: earlier && `It was: ${earlier.slice(0, 200)}` })
    }

    const missing = candidate.changed.has(key)
      ? target.policy.brief.glossary?.missingFrom(translation?.forms.join('\n') ?? '', unit.forms[0]?.text ?? '')
      : undefined
    for (const [term, wanted] of missing ?? []) {
      found.push({
        ...place,
        code: 'GLOSSARY_TERM',
        message: `The glossary translates "${term}" as "${wanted}", which seems to be missing.`,
      })
    }
    return found
  })
}

/** People's translations that leave the file, since their units are gone from the source. */
function droppedByPeople({ target, units, lock }: Inspection, { archived }: Candidate): Problem[] {
  if (archived.length === 0) return []

  const keys = new Set<string | undefined>(units.map(({ unit }) => unit.key))
  const reworded = new Set(units.map(({ unit }) => unit.formerId))
  const dropped = archived.filter(({ key }) => !keys.has(key) && !reworded.has(lock.idOf(key ?? '')))
  if (dropped.length === 0) return []

  const examples = dropped.slice(0, 3).map(({ translation }) => JSON.stringify(translation.find(Boolean)?.slice(0, 60)))
  const message = `Archived ${dropped.length} of people's translations, whose source is gone. They return if it does.`
  return [{ code: 'TRANSLATION_DROPPED', message, file: target.output, hint: `Among them: ${examples.join(', ')}` }]
}
