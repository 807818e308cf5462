import type { Problem } from '../../contracts/index.js'
import { hashTranslation } from '../locks/lockfile.js'
import type { Inspection } from '../planning/inspect.js'
import type { Candidate } from './assemble.js'

const REVIEWS = {
  SOURCE_CHANGED: "The source changed, so a person's translation was replaced.",
  NOTE_CHANGED: "The translator note changed. A person's translation was kept.",
  BOTH_CHANGED: 'The source and its translation both changed. The translation was kept.',
}

/** What a person should look at, once the candidate has been saved. */
export function reviewsOf(inspection: Inspection, candidate: Candidate): Problem[] {
  return [...unitReviews(inspection, candidate), ...droppedByPeople(inspection, candidate)]
}

function unitReviews({ target, units }: Inspection, candidate: Candidate): Problem[] {
  const written = new Map(candidate.units.map(({ unit }) => [unit.key, unit.translation]))

  // Text that has only moved to another key, as in an array that grew, is not replaced.
  let hashes: Set<string> | undefined
  const staying = (): Set<string> => {
    hashes ??= new Set([...written.values()].map((kept) => hashTranslation(kept?.forms ?? [])))
    return hashes
  }

  return units.flatMap(({ unit, decision }): Problem[] => {
    const isChanged = candidate.changed.has(unit.key)
    const translation = written.get(unit.key)
    const place = { file: target.output, line: translation?.line }
    const found: Problem[] = []

    const isReplaced = (): boolean =>
      (isChanged || decision.action === 'copy') && !staying().has(hashTranslation(unit.translation?.forms ?? []))
    if (decision.review && (decision.review !== 'SOURCE_CHANGED' || isReplaced())) {
      const hint =
        decision.review === 'SOURCE_CHANGED' ? `It was: ${unit.translation?.forms[0]?.slice(0, 200)}` : undefined
      found.push({ ...place, code: decision.review, message: REVIEWS[decision.review], hint })
    }

    const missing = isChanged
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

/** People's translations that leave the file for good, since their units are gone from the source. */
function droppedByPeople({ target, reading, lock }: Inspection, { units, orphans }: Candidate): Problem[] {
  if (reading.orphans.length === 0) return []

  const staying = new Set(
    [...units.map(({ unit }) => unit.translation), ...orphans].map((kept) => hashTranslation(kept?.forms ?? [])),
  )
  const dropped = reading.orphans.filter(({ id, forms }) => {
    const hash = hashTranslation(forms)
    const isMachines = lock
      .entriesOf(id)
      .some(({ translation, author }) => translation === hash && author.kind !== 'person')
    return forms.some(Boolean) && !isMachines && !staying.has(hash)
  })
  if (dropped.length === 0) return []

  const examples = dropped.slice(0, 3).map(({ forms }) => JSON.stringify(forms.find(Boolean)?.slice(0, 60)))
  const message = `Removed ${dropped.length} of people's translations, whose source is gone.`
  return [{ code: 'TRANSLATION_DROPPED', message, file: target.output, hint: `Among them: ${examples.join(', ')}` }]
}
