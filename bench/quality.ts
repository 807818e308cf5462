// Has a real model translate hidden strings of real projects, through this build, the first release and a peer.
import { writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { groupBy } from '../src/runtime/core/collections.js'
import { inBoth } from '../src/runtime/runs/evaluation/scores.js'
import { i18nAiTranslate } from './peers/i18n-ai-translate.js'
import { install, packageFolder } from './peers/tool.js'
import { CASES, type Case, type Mode } from './quality/cases.js'
import {
  type Comparison,
  formatComparison,
  type Measured,
  missedTargets,
  PEER,
  RELEASED,
  stringsOf,
} from './quality/report.js'
import { record, recorded, type Setup } from './quality/run.js'
import { byEval, byPeer, byTranslate, type Translate } from './quality/tools.js'

const MODES: Record<Mode, string> = { partial: 'Partly translated', new: 'A new locale' }

const USAGE = `Usage: npm run build && npx tsx bench/quality.ts PROJECTS BASE_URL [OPTIONS]

PROJECTS holds a folder or a .tar.gz for each of ${CASES.map(({ name }) => name).join(', ')}.
BASE_URL is an OpenAI-compatible server that needs no key. Exits with 1 when a target is missed.

  --model NAME       as the server knows it (default: smollm3)
  --folder FOLDER    keeps replies and results for the next time (default: in the temporary folder)
  --released FOLDER  a built checkout of the first release, for the baselines that are not yet recorded
  --peers FOLDER     where ${i18nAiTranslate.name} is or will be installed, for the same
  --only LIST        projects, or the sets tuning, held-out and markdown (default: all)
  --modes LIST       of partial, new (default: both)
  --sample NUMBER    fewer strings of each project; baselines are scored on the same ones
  --settings JSON    added to each project's L10N.md
  --label NAME       records this build's results under a name (default: dragoman)
  --against LIST     also compares with the results under these labels
  --score            runs nothing, and scores what is recorded
  --strings FILE     writes every string with each tool's translation, as JSON lines`

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string', default: 'smollm3' },
    folder: { type: 'string', default: join(tmpdir(), 'dragoman-quality') },
    released: { type: 'string' },
    peers: { type: 'string' },
    only: { type: 'string', default: 'tuning,held-out,markdown' },
    modes: { type: 'string', default: 'partial,new' },
    sample: { type: 'string' },
    settings: { type: 'string', default: '{}' },
    label: { type: 'string', default: 'dragoman' },
    against: { type: 'string' },
    score: { type: 'boolean', default: false },
    strings: { type: 'string' },
    help: { type: 'boolean', default: false },
  },
})

function casesNamed(name: string): Case[] {
  const cases = CASES.filter((own) => own.name === name || own.set === name)
  if (cases.length === 0) throw new Error(`Unknown project "${name}".\n\n${USAGE}`)
  return cases
}

/** The peer shows the model none of a locale's translations, so one run of it stands for both modes. */
function modeFor(label: string, mode: Mode): Mode {
  return label === PEER ? 'partial' : mode
}

async function baselineTools(): Promise<Map<string, Translate>> {
  const tools = new Map<string, Translate>()
  if (flags.released) tools.set(RELEASED, byTranslate(resolve(flags.released)))

  if (flags.peers) {
    await install(resolve(flags.peers), i18nAiTranslate)
    tools.set(PEER, byPeer(packageFolder(resolve(flags.peers), i18nAiTranslate)))
  }
  return tools
}

/** The projects run side by side, which keeps a server with many slots busy. */
async function run(setup: Setup, projects: readonly Case[], mode: Mode): Promise<void> {
  for (const [label, translate] of await baselineTools()) {
    const jobs = projects
      .filter(({ set }) => label !== PEER || set !== 'markdown')
      .map((project) => ({ label, project, mode: modeFor(label, mode) }))

    await Promise.all(jobs.filter((job) => !recorded(setup, job)).map((job) => record(setup, job, translate)))
  }

  const own = { ...setup, settings: JSON.parse(flags.settings) }
  const translate = byEval(fileURLToPath(new URL('..', import.meta.url)))
  const jobs = projects.map((project) => ({
    label: flags.label,
    project: { ...project, sample: Math.min(project.sample, Number(flags.sample ?? project.sample)) },
    mode,
  }))
  await Promise.all(jobs.map((job) => record(own, job, translate)))
}

function compare(setup: Setup, projects: readonly Case[], mode: Mode): Comparison {
  const subject = flags.label
  const resultsOf = (label: string): Measured[] =>
    projects.flatMap((project) => {
      const result = recorded(setup, { label, project, mode: modeFor(label, mode) })
      const own = recorded(setup, { label: subject, project, mode }) ?? result

      return result && own ? [{ ...result, project, rows: inBoth(result.rows, own.rows)[0] }] : []
    })

  const labels = [PEER, RELEASED, ...(flags.against?.split(',') ?? []), subject]
  return { mode, subject, results: new Map(labels.map((label) => [label, resultsOf(label)])) }
}

async function main(projectsFolder: string, baseUrl: string): Promise<void> {
  const setup = { projectsFolder: resolve(projectsFolder), baseUrl, model: flags.model, folder: resolve(flags.folder) }
  const projects = flags.only.split(',').flatMap(casesNamed)
  const modes = flags.modes.split(',') as Mode[]
  if (modes.some((mode) => !Object.hasOwn(MODES, mode))) throw new Error(`Unknown mode.\n\n${USAGE}`)

  const strings: object[] = []
  for (const mode of modes) {
    // Pages are measured as partly translated only.
    const inMode = projects.filter(({ set }) => mode === 'partial' || set !== 'markdown')
    if (!flags.score) await run(setup, inMode, mode)

    for (const [kind, own] of groupBy(inMode, ({ set }) => (set === 'markdown' ? 'Markdown' : 'messages'))) {
      const comparison = compare(setup, own, mode)
      console.log(`\n${MODES[mode]}: ${kind}\n\n${formatComparison(comparison)}`)
      strings.push(...stringsOf(comparison))

      for (const missed of missedTargets(comparison)) {
        console.log(`Missed: ${missed}.`)
        process.exitCode = 1
      }
    }
  }

  if (flags.strings) writeFileSync(flags.strings, strings.map((own) => `${JSON.stringify(own)}\n`).join(''))
}

const [projectsFolder, baseUrl] = positionals
if (projectsFolder && baseUrl && !flags.help) {
  await main(projectsFolder, baseUrl)
} else {
  console.log(USAGE)
  process.exitCode = flags.help ? 0 : 2
}
