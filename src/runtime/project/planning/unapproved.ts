// What `check --require-approved` objects to.
import type { Problem } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { shellPath } from '../../core/shell-word.js'
import { isPersons } from '../locks/lockfile.js'
import type { Target } from '../targets/target.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import { stateOf, type UnitState } from './tally.js'

/** An output's texts that nobody has approved for their present source. Most outputs have some, so it is kept short. */
export interface Unapproved {
  counts: Partial<Record<UnitState, number>>
  /** Of the first. */
  line: number | undefined
}

export function unapprovedIn({ units, reading }: Inspection): Unapproved | undefined {
  const unapproved = reading.doubt ? [] : units.filter(isUnapproved)
  const counts: Unapproved['counts'] = {}
  for (const state of unapproved.map(({ decision }) => stateOf(decision))) counts[state] = (counts[state] ?? 0) + 1

  return unapproved[0] && { counts, line: unapproved[0].unit.translation?.line }
}

export function unapprovedProblem({ output: file, locale }: Target, { counts, line }: Unapproved): Problem {
  const total = sum(Object.values(counts), Number)
  const subject = `${total} ${locale} ${total === 1 ? 'translation is' : 'translations are'}`
  const byState = Object.entries(counts).map(([state, count]) => `${count} ${state}`)

  return notApproved(`${subject} not approved: ${byState.join(', ')}.`, { file, line, locale }, Object.keys(counts))
}

export function notApproved(
  message: string,
  { file, line, locale }: { file: string; line?: number; locale: string },
  states: readonly string[],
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
