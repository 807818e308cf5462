// Finds the units that an action is meant for, and refuses those that have moved on since they were seen.
import { isDeepStrictEqual } from 'node:util'
import type { Problem } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import type { Target } from '../../project/targets/target.js'
import { rowOf, UnitMatcher } from './matcher.js'
import { isUnitOf, type ReviewedProject } from './open-review.js'
import type { RefusedUnit, UnitFilter, UnitRef, UnitText, UnitView } from './schemas.js'
import { UnitTable } from './tables/unit-table.js'
import { viewOf } from './units.js'

/** A unit by name, with what an action may need to know about it. */
export interface NamedUnit extends UnitRef {
  text?: UnitText
  source?: UnitText
  flag?: string
}

export interface UnitChoice extends UnitFilter, Pick<NamedUnit, 'version' | 'text'> {
  /** In place of the filter. */
  units?: readonly NamedUnit[]
}

export interface ChosenUnit extends Pick<NamedUnit, 'text' | 'flag'> {
  row: number
  current: UnitView
  /** By its whole key, and not by a pattern that may take it in unnoticed. */
  isNamed: boolean
}

export interface ChosenInTarget {
  target: Target
  table: UnitTable
  chosen: ChosenUnit[]
}

/** Why a unit stays as it is. */
export type Objection = Pick<Problem, 'code' | 'message' | 'hint'>

const NOT_FOUND: Objection = {
  code: 'UNIT_NOT_FOUND',
  message: 'There is no such unit.',
  hint: '`dragoman review list` shows the units that there are.',
}
const SOURCE_CHANGED: Objection = {
  code: 'SOURCE_CHANGED',
  message: 'The source has changed since this text was written.',
  hint: 'Translate the new source.',
}
const GIVEN_TWICE: Objection = { code: 'EDIT_CONFLICT', message: 'Another text was given for the same unit.' }
export const MOVED_ON: Objection = {
  code: 'EDIT_CONFLICT',
  message: 'This translation or its source has changed meanwhile.',
  hint: 'Nothing was changed. Look at it as it is now, and decide again.',
}

export function refusalOf({ current, text }: Pick<ChosenUnit, 'current' | 'text'>, objection: Objection): RefusedUnit {
  const { file, line, locale, key } = current
  const { code, message, hint } = objection

  return { code, message, hint, file, line, locale, key, text, current }
}

/** Goes one target at a time, so that each is acted on while it is still parsed. */
export async function* chooseUnits(
  { index, selected }: ReviewedProject,
  choice: UnitChoice,
  { refused, problems }: { refused: RefusedUnit[]; problems: Problem[] },
): AsyncGenerator<ChosenInTarget> {
  const matcher = new UnitMatcher(choice)
  const byFile = groupBy(choice.units ?? [], ({ file }) => file)
  const unplaced = new Set(choice.units)
  const refuse = ({ file, locale, key, text }: NamedUnit, { code, message, hint }: Objection): void =>
    void refused.push({ code, message, hint, file, locale, key, text })

  for (const target of selected) {
    const named = byFile.get(target.output)?.filter((unit) => isUnitOf(target, unit)) ?? []
    if (choice.units && named.length === 0) continue
    for (const unit of named) unplaced.delete(unit)

    const table = await index.tableOf(target)
    if (!(table instanceof UnitTable)) {
      problems.push(table)
      for (const unit of named) refuse(unit, table)
      continue
    }

    const chosen = new Map<number, ChosenUnit>()
    const consider = (row: number, asked: Partial<NamedUnit>): void => {
      const current = viewOf(target, table.factsAt(row))
      const { text, flag } = asked
      const unit = { row, current, text, flag, isNamed: Boolean(choice.units) || matcher.names(current.key) }
      const objection = whyNot(asked, current, chosen.get(row))

      if (objection) refused.push(refusalOf(unit, objection))
      else chosen.set(row, unit)
    }

    for (const row of choice.units ? [] : matcher.rowsOf(table))
      consider(row, { version: choice.version, text: choice.text })
    for (const unit of named) {
      const row = rowOf(table, unit.key)
      if (row === undefined) refuse(unit, NOT_FOUND)
      else consider(row, unit)
    }
    if (chosen.size > 0) yield { target, table, chosen: [...chosen.values()] }
  }

  for (const unit of unplaced) refuse(unit, NOT_FOUND)
}

function whyNot(asked: Partial<NamedUnit>, current: UnitView, earlier?: ChosenUnit): Objection | undefined {
  const { version, source, text } = asked
  if (earlier && !isSameText(earlier.text, text)) return GIVEN_TWICE
  if (source !== undefined && !isSameText(source, current.source)) return SOURCE_CHANGED

  // The same edit may arrive twice, as when a button is pressed again.
  const isDone = text !== undefined && current.state === 'approved' && isSameText(text, current.translation)
  return version === undefined || version === current.version || isDone ? undefined : MOVED_ON
}

function isSameText(one: UnitText | undefined, other: UnitText | undefined): boolean {
  return isDeepStrictEqual([one].flat(), [other].flat())
}
