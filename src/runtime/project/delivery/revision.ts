// Which texts are to go into an output: the results that still apply, and what code rewrites.
import { type Change, DragomanError, type Unit } from '../../contracts/index.js'
import { isSameText, MARKED } from '../locks/lockfile.js'
import { isSentenceCopied } from '../planning/decide.js'
import { bearsMark } from '../planning/flags.js'
import { type InspectedUnit, type Inspection, isVariant } from '../planning/inspect.js'
import type { Result, Results } from '../planning/tasks.js'
import type { Target } from '../targets/target.js'

export interface Revision {
  inspection: Inspection
  texts: Results
  /** The same texts, for the format. */
  changes: ReadonlyMap<string, Change>
  /** The keys of the units that get a result. */
  changed: Set<string>
}

export function revisionOf(inspection: Inspection, results: Results, { keepsRest = false } = {}): Revision {
  const { target, units } = inspection
  const texts = new Map<string, Result>()
  const changes = new Map<string, Change>()
  const changed = new Set<string>()

  for (const inspected of units) {
    const { unit, identity, decision } = inspected
    const result = results.get(unit.key)
    const applies = result && stillApplies(result, inspected)
    if (result?.over && !applies) throw movedOn(target.output, unit)

    const rewrite = decision.rewrite && !keepsRest ? { ...decision.rewrite, identity } : undefined
    const text = applies ? flagged(result, unit, target) : rewrite
    if (!text) continue

    texts.set(unit.key, text)
    changes.set(unit.key, changeOf(inspected, text))
    if (result) changed.add(unit.key)
  }
  return { inspection, texts, changes, changed }
}

function flagged(result: Result, unit: Unit, target: Target): Result {
  const isUnread = result.author.kind === 'model' && !result.approved && !result.flag
  const isEcho = isUnread && !isVariant(target) && isSentenceCopied(unit, result.forms)
  const flag = isEcho ? 'untranslated' : isUnread && target.policy.markFuzzy ? MARKED : undefined

  return flag ? { ...result, flag } : result
}

/** Someone may have edited the source or the output while the model was at work. */
function stillApplies(result: Result, { unit, identity, decision }: InspectedUnit): boolean {
  const { action, partial, origin } = decision
  if (result.identity.input !== identity.input || result.identity.note !== identity.note) return false
  if (result.over) return isSameText(result.over, unit.translation?.forms ?? [])
  if (partial) return partial.forms.every((text, index) => text === '' || text === result.forms[index])
  if (unit.verbatim) return action === 'rewrite'

  return action === 'translate' || (Boolean(result.repairs) && origin?.author.kind === 'model' && !origin.approved)
}

function movedOn(file: string, { translation }: Unit): DragomanError {
  return new DragomanError('EDIT_CONFLICT', 'This translation or its source has changed meanwhile.', {
    file,
    line: translation?.line,
    hint: `Nothing was changed. It is now: ${translation?.forms.join(' / ') ?? 'missing'}`,
  })
}

function changeOf({ unit, identity, decision }: InspectedUnit, { forms, flag, over }: Result): Change {
  const { origin, keepDraft } = decision
  const sourceChanged = origin && (origin.input !== identity.input || origin.note !== identity.note)

  return { forms, draft: bearsMark(flag) && !unit.verbatim, keepDraft: keepDraft && !over, sourceChanged }
}
