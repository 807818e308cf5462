// What `review approve`, `review unapprove` and `review restore` make of each unit.
import type { Workspace } from '../../core/workspace.js'
import { formatLock, isPersons, MARKED, PERSON } from '../../project/locks/lockfile.js'
import type { Text } from '../../project/planning/decide.js'
import { EarlierTexts, sourceBefore } from '../../project/planning/earlier-texts.js'
import type { Flag } from '../../project/planning/flags.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import { faultIn, whyUnsound } from '../../project/syntax/faults.js'
import { transcriptStates } from '../../project/transcript-state.js'
import { applyAction, applyInTarget, asApproved, type ReviewAction, type ReviewOutcome, review } from './apply.js'
import { approveInLock } from './approve-in-lock.js'
import type { Editor } from './changes.js'
import { chooseUnits, MOVED_ON, type Objection, refusalOf, type UnitChoice } from './choose.js'
import { UnitMatcher } from './matcher.js'
import type { ActionInput, ReviewResult, UnapproveInput } from './schemas.js'
import { viewOfSubtitles } from './units.js'

export function approve(workspace: Workspace, input: ActionInput): Promise<ReviewResult> {
  const action: ReviewAction = (inspection, inspected, { isNamed }) => {
    // A text that is out of date is accepted only when it is asked for.
    const isAskedFor = isNamed || input.states.length > 0
    const approval = inspected.decision.state === 'translated' || isAskedFor ? approvalOf(inspected) : undefined

    return approval && (unreportedError(inspection, inspected) ?? approval)
  }

  return review(workspace, input, async (editor, outcome) => {
    const rest = await approveSubtitles(workspace, editor, input, outcome)

    for await (const found of chooseUnits(editor, rest, outcome)) {
      const approved = await approveInLock(editor, found)
      for (const { current } of approved ?? []) outcome.units.push(asApproved(current))
      if (!approved) await applyInTarget(editor, found, action, outcome)
    }
  })
}

/** The unit's text, accepted as it is. Undefined if it has no whole one, or that is accepted already. */
export function approvalOf({ unit, decision }: InspectedUnit): Text | undefined {
  const { origin, accepted, flag } = decision
  const forms = unit.translation?.forms ?? []
  const isWhole = unit.forms.every((_, index) => forms[index])
  if (!origin || origin.author.kind === 'pseudo' || !isWhole || (accepted && !flag)) return undefined

  return { forms, author: origin.author.kind === 'model' ? origin.author : PERSON, approved: true }
}

/** An approval waives what `check` reports. That skips stale and fuzzy texts, so nobody has been told of their errors. */
function unreportedError({ target }: Inspection, { unit, decision }: InspectedUnit): Objection | undefined {
  const { translation, verbatim } = unit
  if (!translation || verbatim || !(translation.draft || decision.state === 'stale')) return undefined

  const fault = faultIn(target, unit, { forms: translation.forms })
  if (fault?.severity !== 'error') return undefined

  return {
    code: 'TRANSLATION_BROKEN',
    message: `This text does not fit its source: ${fault.reason}.`,
    hint: 'Write the translation with `dragoman review edit`.',
  }
}

/** Returns the choice without the subtitles that it names. */
async function approveSubtitles(
  workspace: Workspace,
  editor: Editor,
  choice: UnitChoice,
  { units, refused }: ReviewOutcome,
): Promise<UnitChoice> {
  const states = await transcriptStates(workspace, editor.destination, editor.selected)
  const matcher = new UnitMatcher(choice)
  const wantsFlagged = choice.states.length === 0 || choice.states.includes('flagged')

  for (const state of states.values()) {
    const current = viewOfSubtitles(state)
    if (!current || !state.kept) continue

    const byFilter = wantsFlagged && matcher.matchesSubtitles(current) ? choice : undefined
    const asked = choice.units ? choice.units.find(({ file }) => file === current.file) : byFilter
    if (!asked) continue

    if (asked.version !== undefined && asked.version !== current.version) {
      refused.push(refusalOf({ current }, MOVED_ON))
    } else {
      await editor.saveLock(state.lock, state.locale, formatLock([{ ...state.kept, flag: undefined }]))
      units.push(asApproved(current))
    }
  }
  return { ...choice, units: choice.units?.filter(({ file }) => !states.has(file)) }
}

export function unapprove(workspace: Workspace, input: UnapproveInput): Promise<ReviewResult> {
  return applyAction(workspace, input, (inspection, inspected, { current, isNamed, flag }) => {
    const { origin } = inspected.decision
    const forms = inspected.unit.translation?.forms
    // What a person wrote is put in doubt only under its very key.
    if (current.state !== 'approved' || !origin || !forms || !(origin.approved || isNamed)) return undefined

    // The file's own mark comes back only where the project asks for it.
    const given = flag === MARKED && !inspection.target.policy.markFuzzy ? 'unapproved' : flag
    return { forms, author: origin.author, flag: given ?? flagWithoutApproval(inspection, inspected) }
  })
}

/** A model's text awaits review as it is. But one that was made for another source must not pass as current. */
function flagWithoutApproval(inspection: Inspection, inspected: InspectedUnit): Flag | undefined {
  const { origin } = inspected.decision
  const before = sourceBefore(inspection, inspected)
  if (origin?.author.kind !== 'model' || before?.translation === origin.translation) return 'unapproved'

  return before && isPersons(before) ? 'source-changed' : undefined
}

export function restore(workspace: Workspace, input: ActionInput): Promise<ReviewResult> {
  const isFiltered = Boolean(input.units) || input.keys.length > 0 || input.states.length > 0
  let earlierTexts: EarlierTexts

  const action: ReviewAction = (inspection, inspected, { isNamed }) => {
    const { unit, decision } = inspected
    const holdsPersonsText = decision.origin && isPersons(decision.origin)
    // A person's later text gives way to an earlier one only under its very key.
    const isAskedFor = holdsPersonsText ? isNamed : isFiltered
    if (decision.flag !== 'source-changed' && !isAskedFor) return undefined

    // To go on would bring back the text that the first restore replaced. Naming the version shows that this is meant.
    const isRestored = decision.origin?.restored && decision.state === 'translated' && !decision.flag
    if (isRestored && input.version === undefined) return undefined

    // Before the next run, the person's text is still in the output.
    const isInPlace = decision.state === 'stale' && holdsPersonsText
    const forms = isInPlace ? unit.translation?.forms : earlierTexts.of(inspection, inspected)?.forms
    if (!forms) return undefined
    if (!unit.forms.every((_, index) => forms[index])) return unfit('it lacks a plural form')

    const fault = unit.verbatim ? undefined : whyUnsound(inspection.target, unit, forms)
    return fault ? unfit(fault) : { forms, author: PERSON, restored: true }
  }

  return review(workspace, input, async (editor, outcome) => {
    earlierTexts = new EarlierTexts(editor.destination)
    for await (const found of chooseUnits(editor, input, outcome)) await applyInTarget(editor, found, action, outcome)
  })
}

function unfit(fault: string): Objection {
  return {
    code: 'TRANSLATION_BROKEN',
    message: `The earlier text does not fit the new source: ${fault}.`,
    hint: 'Write the translation with `dragoman review edit`.',
  }
}
