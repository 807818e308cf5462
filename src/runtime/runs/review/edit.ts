// `review edit`: a person's translation, held to the checks that protect the program from a model's.
import { type Check, type Form, type Unit, UsageError } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { PERSON } from '../../project/locks/lockfile.js'
import { isSentenceCopied, type Text } from '../../project/planning/decide.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import { faultIn } from '../../project/syntax/faults.js'
import { checkCharacters, checkMarkup } from '../../translator/checks/model-text.js'
import { loadChecks } from '../../translator/checks/plugin-checks.js'
import { approvalOf } from './actions.js'
import { applyAction, applyInTarget, type ReviewAction, review } from './apply.js'
import { type ChosenInTarget, chooseUnits, type Objection } from './choose.js'
import type { EditInput, ReviewResult } from './schemas.js'

export async function edit(workspace: Workspace, { edits, ...input }: EditInput): Promise<ReviewResult> {
  if ((edits === undefined) === (input.text === undefined))
    throw new UsageError('INPUT_INVALID', 'Give either a text with a filter, or a list of edits.')

  const checks = await loadChecks(workspace)
  const action: ReviewAction = (inspection, inspected, { text = [] }) =>
    editOf(inspection, inspected, [text].flat(), checks)
  if (edits) return applyAction(workspace, { ...input, units: edits }, action)

  return review(workspace, input, async (editor, outcome) => {
    const found: ChosenInTarget[] = []
    for await (const own of chooseUnits(editor, input, outcome)) found.push(own)

    const matched = [...found.flatMap(({ chosen }) => chosen.map(({ current }) => current)), ...outcome.refused]
    // A file that cannot be read may hold the unit, and its problem says more than a missing key would.
    if (matched.length > 1 || (matched.length === 0 && outcome.problems.length === 0)) throw notOneUnit(matched)
    if (found[0]) await applyInTarget(editor, found[0], action, outcome, input)
  })
}

function notOneUnit(matched: readonly { file: string; key: string }[]): UsageError {
  if (matched.length === 0)
    return new UsageError('UNIT_NOT_FOUND', 'No unit matches.', { hint: '`dragoman review list` shows the keys.' })

  const some = matched.slice(0, 3).map(({ file, key }) => `${JSON.stringify(key)} in ${file}`)
  return new UsageError('UNIT_AMBIGUOUS', `${matched.length} units match, such as ${some.join(', ')}.`, {
    hint: 'A text is for one unit. Name its file, --locale and --key.',
  })
}

/** The text that the unit has already is approved. The target's syntax must have been loaded. */
export function editOf(
  inspection: Inspection,
  inspected: InspectedUnit,
  given: readonly string[],
  checks: readonly Check[],
): Text | Objection | undefined {
  const { unit, decision } = inspected
  const { lock } = inspection
  // A form or a spreadsheet may send line ends of its own.
  const forms = given.map((text, index) =>
    unit.forms[index]?.text.includes('\r') ? text : text.replace(/\r\n/g, '\n'),
  )

  if (forms.length !== unit.forms.length) return wrongNumberOfForms(unit, forms.length)

  const isSame = unit.translation && lock.hashOf(unit.translation.forms) === lock.hashOf(forms)
  const isPersonsAlready =
    decision.origin?.author.kind === 'person' && decision.state === 'translated' && !decision.flag
  if (isSame && (isPersonsAlready || (decision.accepted && !decision.flag))) return undefined

  const reason = faultOfForms(inspection, inspected, forms, checks)
  if (reason) return { code: 'TRANSLATION_BROKEN', message: `This text cannot be used: ${reason}.` }

  const approval = isSame ? approvalOf(inspected) : undefined
  return approval ?? { forms, author: PERSON, approved: isSentenceCopied(unit, forms) }
}

function wrongNumberOfForms({ forms }: Unit, given: number): Objection {
  const numbers = forms.map(({ plural }, index) => `${index + 1}. ${plural ?? 'another wording'}`).join('; ')

  return {
    code: 'TRANSLATION_BROKEN',
    message: `This unit takes ${forms.length === 1 ? 'one text' : `${forms.length} texts`}, not ${given}.`,
    hint: forms.length > 1 ? `Give one for each plural form, in the order of these numbers: ${numbers}.` : undefined,
  }
}

/** What only departs from the source may stay so, as where a person has pointed a link elsewhere and now fixes a typo. */
function faultOfForms(
  inspection: Inspection,
  { unit, decision }: InspectedUnit,
  forms: readonly string[],
  checks: readonly Check[],
): string | undefined {
  const { target } = inspection
  const { sourceLocale, locale } = target.policy.brief

  const breakages = unit.forms.flatMap((form, index) => {
    const text = forms[index] as string
    if (text.trim() === '') return 'it is empty'

    return [
      checkCharacters(text, form.text),
      ...checks.map((check) => check({ source: form.text, translation: text, sourceLocale, locale })),
    ]
  })
  const fault = unit.verbatim ? undefined : faultIn(target, unit, { forms })
  const broken = breakages.find(Boolean) ?? (fault?.severity === 'error' ? fault.reason : undefined)
  if (broken) return broken
  if (unit.verbatim) return undefined

  const present = decision.state === 'translated' ? unit.translation?.forms : undefined
  const tolerated = present ? departuresOf(inspection, unit, present) : []
  return departuresOf(inspection, unit, forms).find((reason) => !tolerated.includes(reason))
}

function departuresOf({ target, format }: Inspection, unit: Unit, forms: readonly string[]): string[] {
  const ofForms = unit.forms.flatMap((form, index) => {
    const text = forms[index]
    if (!text) return []

    const terms = target.policy.brief.glossary?.keptIn(form.text).filter(({ term }) => !text.includes(term)) ?? []
    return [
      ...lostMasks(form, text).map((spelling) => `it lacks ${spelling}`),
      ...terms.map(({ term }) => `"${term}" must stay untranslated`),
      checkMarkup(text, form.text)?.reason,
      format.checkTranslation?.(text, form, unit),
    ]
  })
  return [faultIn(target, unit, { forms })?.reason, ...ofForms].filter((reason) => reason !== undefined)
}

/** The inline code, link targets and other markup that a model is made to keep. */
function lostMasks({ text: source, masks = [] }: Form, text: string): string[] {
  const withoutSpaces = (own: string): string => own.replace(/\s+/g, '')
  const spellings = masks.map(({ start, end }) => source.slice(start, end).trim())

  return spellings.filter((spelling) => !withoutSpaces(text).includes(withoutSpaces(spelling)))
}
