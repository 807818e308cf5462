import type { Problem } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import type { Workspace } from '../../core/workspace.js'
import { distinct } from '../../project/planning/plan.js'
import { UNIT_STATES } from '../../project/planning/tally.js'
import type { Target } from '../../project/targets/target.js'
import { transcriptStates } from '../../project/transcript-state.js'
import { rowOf, UnitMatcher } from './matcher.js'
import { isUnitOf, openReview } from './open-review.js'
import type { ListInput, ReviewChoices, UnitList, UnitPlace, UnitView } from './schemas.js'
import { UnitTable } from './tables/unit-table.js'
import { viewOf, viewOfSubtitles } from './units.js'

/** The rows of one table, or the subtitles that stand in none. */
interface Section {
  /** Has 1 for each row that is listed. */
  mask: Uint8Array
  states: Uint8Array
  rowOf(unit: UnitPlace): number | undefined
  viewAt(row: number): UnitView
}

/** The state that each pass over the rows takes. Undefined takes all. */
type Passes = readonly (number | undefined)[]

export async function list(workspace: Workspace, input: ListInput): Promise<UnitList> {
  const { index, destination, selected } = await openReview(workspace, input, { readOnly: true })
  const matcher = new UnitMatcher(input)
  const transcripts = await transcriptStates(workspace, destination, selected)
  const subtitles = [...transcripts.values()].flatMap((state) => viewOfSubtitles(state) ?? [])
  const sections = [sectionOfSubtitles(subtitles, matcher)]
  const problems: Problem[] = []

  for (const target of selected.filter(({ source, recording }) => !recording || transcripts.get(source)?.kept)) {
    const found = await index.tableOf(target)
    if (found instanceof UnitTable) sections.push(sectionOf(target, found, matcher))
    else problems.push(found)
  }

  const counts = countAndNarrow(sections, matcher)
  const kept = keepListed(sections, input.keep)
  // A pass for a state that no listed unit has would go through every row in vain.
  const present = [...counts.keys()].filter((state) => kept > 0 || (counts[state] && matcher.wantsState[state]))
  const passes = input.order === 'state' ? present : [undefined]
  const offset = offsetAround(sections, passes, input) ?? input.offset

  return {
    units: pageOf(sections, passes, { ...input, offset }),
    offset,
    total: kept + sum(counts.keys(), (state) => (matcher.wantsState[state] ? (counts[state] as number) : 0)),
    counts: Object.fromEntries(UNIT_STATES.map((name, state) => [name, counts[state]])) as UnitList['counts'],
    problems: distinct(problems),
  }
}

/** What a list can be narrowed to. It reads no output. */
export async function listChoices(workspace: Workspace): Promise<ReviewChoices> {
  const { selected } = await openReview(workspace, { paths: [], locales: [], publish: false }, { readOnly: true })
  const branch = await (await import('../../publishing/known-branch.js')).findKnownBranch(workspace)

  return {
    locales: [...new Set(selected.map(({ locale }) => locale))],
    files: [...new Set(selected.map(({ catalog, source, output }) => (catalog ? output : source)))],
    branch: branch?.name,
  }
}

function sectionOf(target: Target, table: UnitTable, matcher: UnitMatcher): Section {
  return {
    mask: matcher.maskOf(table),
    states: table.states,
    rowOf: (unit) => (isUnitOf(target, unit) ? rowOf(table, unit.key) : undefined),
    viewAt: (row) => viewOf(target, table.factsAt(row)),
  }
}

function sectionOfSubtitles(views: readonly UnitView[], matcher: UnitMatcher): Section {
  const rows = new Map(views.map(({ file }, row) => [file, row]))

  return {
    mask: Uint8Array.from(views, (view) => Number(matcher.matchesSubtitles(view))),
    states: Uint8Array.from(views, ({ state }) => UNIT_STATES.indexOf(state)),
    rowOf: ({ file }) => rows.get(file),
    viewAt: (row) => views[row] as UnitView,
  }
}

/** Counts the matches by state, and then leaves only those in a state that is wanted. */
function countAndNarrow(sections: readonly Section[], { wantsState }: UnitMatcher): number[] {
  const counts = UNIT_STATES.map(() => 0)

  for (const { mask, states } of sections) {
    for (let row = 0; row < mask.length; row++) {
      if (!mask[row]) continue

      const state = states[row] as number
      counts[state] = (counts[state] as number) + 1
      if (!wantsState[state]) mask[row] = 0
    }
  }
  return counts
}

/** Returns how many were not listed anyway. */
function keepListed(sections: readonly Section[], units: readonly UnitPlace[]): number {
  let added = 0

  for (const unit of units) {
    const [section, row] = find(sections, unit) ?? []
    if (!section || row === undefined || section.mask[row]) continue

    section.mask[row] = 1
    added++
  }
  return added
}

function find(sections: readonly Section[], unit: UnitPlace): [Section, number] | undefined {
  for (const section of sections) {
    const row = section.rowOf(unit)
    if (row !== undefined) return [section, row]
  }
  return undefined
}

function offsetAround(sections: readonly Section[], passes: Passes, { around, limit }: ListInput): number | undefined {
  const [wanted, wantedRow] = (around && find(sections, around)) ?? []
  if (!limit || wantedRow === undefined || !wanted?.mask[wantedRow]) return undefined

  let before = -1
  visitInOrder(sections, passes, (section, row) => {
    before++
    return section !== wanted || row !== wantedRow
  })
  return Math.max(0, before - Math.floor(limit / 2))
}

function pageOf(sections: readonly Section[], passes: Passes, { offset, limit }: ListInput): UnitView[] {
  const page: UnitView[] = []
  let passed = 0

  visitInOrder(sections, passes, (section, row) => {
    if (passed++ >= offset) page.push(section.viewAt(row))
    return page.length !== limit
  })
  return page
}

/** Goes through the listed rows for as long as `visit` returns true. */
function visitInOrder(
  sections: readonly Section[],
  passes: Passes,
  visit: (section: Section, row: number) => boolean,
): void {
  for (const state of passes) {
    for (const section of sections) {
      const { mask, states } = section

      for (let row = 0; row < mask.length; row++)
        if (mask[row] && (state === undefined || states[row] === state) && !visit(section, row)) return
    }
  }
}
