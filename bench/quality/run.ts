// Runs one tool on one project, and keeps what it wrote so that it can be scored again.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { drawSample, isReference } from '../../src/runtime/runs/evaluation/sample.js'
import { type Case, type Mode, SEED } from './cases.js'
import { configure, copyProject, inspectProject } from './project.js'
import { type Endpoint, startRelay, type Traffic } from './relay.js'
import { type Translate, textOf } from './tools.js'

export interface Row {
  file: string
  key: string
  source: string
  reference: string
  translation: string
}

export interface Recorded extends Traffic {
  rows: Row[]
}

export interface Setup extends Omit<Endpoint, 'cacheFolder'> {
  projectsFolder: string
  /** For replies, results and working copies. */
  folder: string
  /** Added to each project's L10N.md. */
  settings?: object
}

interface Job {
  label: string
  project: Case
  mode: Mode
}

function nameOf({ label, project, mode }: Job): string {
  return join(label, `${project.name}-${mode}`)
}

function resultFile({ folder }: Setup, job: Job): string {
  return join(folder, 'results', `${nameOf(job)}.json`)
}

export function recorded(setup: Setup, job: Job): Recorded | undefined {
  const file = resultFile(setup, job)
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined
}

export async function record(setup: Setup, job: Job, translate: Translate): Promise<Recorded> {
  const { project, mode } = job
  const folder = join(setup.folder, 'work', nameOf(job))
  const relay = await startRelay({ ...setup, cacheFolder: join(setup.folder, 'replies') })

  try {
    await copyProject(project, setup.projectsFolder, folder)
    configure(project, folder, relay.url, setup.settings)

    const inspections = await inspectProject(folder)
    const references = inspections.flatMap((inspection) =>
      inspection.units.filter(isReference).map(({ unit }) => ({ inspection, unit })),
    )
    const sample = drawSample(references, project.sample, SEED)
    const translations = await translate({ project, mode, folder, url: relay.url, inspections, sample })
    if (relay.unanswered.size > 0) throw new Error(`The server failed during ${nameOf(job)}. Run again to go on.`)

    const rows = sample.map(({ inspection, unit }, index) => ({
      file: inspection.target.source,
      key: unit.key,
      source: textOf(unit),
      reference: unit.translation?.forms.join('\n') ?? '',
      translation: translations[index] ?? '',
    }))
    const result = { ...relay.traffic, rows }

    mkdirSync(dirname(resultFile(setup, job)), { recursive: true })
    writeFileSync(resultFile(setup, job), JSON.stringify(result, null, 1))
    return result
  } finally {
    relay.close()
  }
}
