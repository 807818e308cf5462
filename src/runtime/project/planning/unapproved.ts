// What `check --require-approved` objects to.
import type { Problem } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { shellPath } from '../../core/shell-word.js'
import { isPersons } from '../locks/lockfile.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import { stateOf, type UnitState } from './tally.js'

/** One problem for all the texts of an output that nobody has approved for their present source. */
export function unapprovedProblems({ target, units, reading }: Inspection): Problem[] {
  const unapproved = reading.doubt ? [] : units.filter(isUnapproved)
  if (unapproved.length === 0) return []

  const { output: file, locale } = target
  const byState = groupBy(unapproved, ({ decision }) => stateOf(decision))
  const counts = [...byState].map(([state, own]) => `${own.length} ${state}`).join(', ')
  const subject = `${unapproved.length} ${locale} ${unapproved.length === 1 ? 'translation is' : 'translations are'}`
  const line = unapproved[0]?.unit.translation?.line

  return [notApproved(`${subject} not approved: ${counts}.`, { file, line, locale }, [...byState.keys()])]
}

export function notApproved(
  message: string,
  { file, line, locale }: { file: string; line?: number; locale: string },
  states: readonly UnitState[],
): Problem {
  const command = `dragoman review list ${shellPath(file)} --locale ${locale} --state ${states.join(',')}`
  const hint = `\`${command}\` shows what to read. Then use \`review approve\` or \`review edit\`.`

  return { code: 'TRANSLATION_UNAPPROVED', message, file, line, hint }
}

function isUnapproved({ unit, decision }: InspectedUnit): boolean {
  const { translation } = unit
  const state = stateOf(decision)
  if (state === 'flagged') return true
  if (unit.verbatim || !translation || translation.omitted || state === 'approved') return false
  if (state === 'machine') return true

  // These wait for a run, but the program shows what they hold meanwhile, unless the file marks it as a draft.
  const { origin } = decision
  const isByModel = origin !== undefined && 'model' in origin.author && !isPersons(origin)
  return !translation.draft && translation.forms.some(Boolean) && (state === 'stale' || isByModel)
}
