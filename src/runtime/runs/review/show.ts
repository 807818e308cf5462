// Everything that helps to judge one unit.
import { localeKey, UsageError } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { sourceTextsOf } from '../../project/locks/source-text.js'
import { EarlierTexts, sourceBefore } from '../../project/planning/earlier-texts.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import { faultIn } from '../../project/syntax/faults.js'
import type { Target } from '../../project/targets/target.js'
import { transcriptStates } from '../../project/transcript-state.js'
import { rowOf } from './matcher.js'
import { isUnitOf, openReview, type ReviewedProject } from './open-review.js'
import type { ShowInput, UnitDetails, UnitView } from './schemas.js'
import { findSimilar } from './similar.js'
import { UnitTable } from './tables/unit-table.js'
import { sentenceOf, viewOf, viewOfEarlier, viewOfSubtitles } from './units.js'

export async function show(workspace: Workspace, { publish, offline, ...place }: ShowInput): Promise<UnitDetails> {
  const scope = { paths: [], locales: [], publish, offline, units: [place], withOtherLocales: true }
  const project = await openReview(workspace, scope, { readOnly: true })
  const target = project.selected.find((own) => isUnitOf(own, place))
  if (!target) return showSubtitles(workspace, project, place.file)

  const otherLocales: UnitView[] = []
  for (const other of project.selected.filter(({ locale }) => localeKey(locale) !== localeKey(target.locale))) {
    const view = await viewIn(project, other, place.key)
    if (view) otherLocales.push(view)
  }

  const unit = await viewIn(project, target, place.key)
  const similar = unit ? await findSimilar(project, target, unit) : []

  const inspection = await project.index.inspect(target, { anyStates: true })
  if (!('units' in inspection)) throw new UsageError(inspection.code, inspection.message, inspection)

  const inspected = inspection.units.find((own) => own.unit.key === place.key)
  if (!unit || !inspected) throw notFound(place.file)

  const { line: sourceLine, context, maxLength } = inspected.unit

  return {
    unit,
    sourceLocale: unit.sourceLocale,
    sourceLine,
    context,
    maxLength,
    variables: unit.variables,
    findings: findingsIn(target, inspected),
    earlier: earlierOf(project, inspection, inspected),
    similar,
    otherLocales,
  }
}

async function viewIn({ index }: ReviewedProject, target: Target, key: string): Promise<UnitView | undefined> {
  const table = await index.tableOf(target)
  if (!(table instanceof UnitTable)) return undefined

  const row = rowOf(table, key)
  return row === undefined ? undefined : viewOf(target, table.factsAt(row))
}

function findingsIn(target: Target, { unit }: InspectedUnit): UnitDetails['findings'] {
  const fault = unit.translation && !unit.verbatim ? faultIn(target, unit, unit.translation) : undefined
  return fault ? [{ code: fault.check, severity: fault.severity, message: sentenceOf(fault) }] : []
}

function earlierOf(
  { destination }: ReviewedProject,
  inspection: Inspection,
  inspected: InspectedUnit,
): UnitDetails['earlier'] {
  const { unit, identity, decision } = inspected
  const { origin } = decision
  const forms = unit.translation?.forms
  const isStale = origin !== undefined && origin.input !== identity.input

  const archived = isStale ? undefined : new EarlierTexts(destination).of(inspection, inspected)
  if (archived) return viewOfEarlier(archived)

  // Only a person's texts are archived, so otherwise an earlier source is shown where the text was made for it.
  const line = isStale ? origin : sourceBefore(inspection, inspected)
  const source = line?.translation === origin?.translation ? sourceTextsOf(line?.source) : undefined
  return forms && source && viewOfEarlier({ source, forms })
}

async function showSubtitles(workspace: Workspace, project: ReviewedProject, file: string): Promise<UnitDetails> {
  const state = (await transcriptStates(workspace, project.destination, project.selected)).get(file)
  const unit = state && viewOfSubtitles(state)
  if (!unit) throw notFound(file)

  return { unit, sourceLocale: unit.sourceLocale, variables: [], findings: [], similar: [], otherLocales: [] }
}

function notFound(file: string): UsageError {
  return new UsageError('UNIT_NOT_FOUND', 'There is no such unit.', {
    file,
    hint: '`dragoman review list` shows the units that there are.',
  })
}
