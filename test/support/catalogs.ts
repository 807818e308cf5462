import { devNull } from 'node:os'
import { execaSync } from 'execa'
import { parseCatalog } from '../../src/plugins/formats/gettext/parse.js'
import type { Selection } from '../../src/runtime/core/run/run.js'
import type { WorkspaceOptions } from '../../src/runtime/core/workspace.js'
import { translate } from '../../src/runtime/runs/translate.js'
import { l10n, Project } from './project.js'
import { simulator } from './provider.js'
import type { SimulatorOptions } from './simulator.js'

export interface Entry {
  id: string
  plural?: string
  context?: string
  text?: string | string[]
  /** Whole comment lines. */
  comments?: string[]
}

const quote = JSON.stringify

function entryText(given: Entry | string) {
  const {
    id,
    plural,
    context,
    text = plural ? ['', ''] : '',
    comments = [],
  } = typeof given === 'string' ? { id: given } : given
  const strings = Array.isArray(text)
    ? text.map((form, index) => `msgstr[${index}] ${quote(form)}`)
    : [`msgstr ${quote(text)}`]

  return [
    ...comments,
    ...(context === undefined ? [] : [`msgctxt ${quote(context)}`]),
    `msgid ${quote(id)}`,
    ...(plural === undefined ? [] : [`msgid_plural ${quote(plural)}`]),
    ...strings,
    '',
  ].join('\n')
}

export function catalog(entries: (Entry | string)[], header: Record<string, string> = {}) {
  const fields = Object.entries({ 'Content-Type': 'text/plain; charset=UTF-8', ...header })
  const head = `msgid ""\nmsgstr ""\n${fields.map(([name, value]) => `${quote(`${name}: ${value}\n`)}\n`).join('')}`

  return [head, ...entries.map(entryText)].join('\n')
}

/** Each message's translations, by its id. */
export function translationsIn(text: string) {
  return Object.fromEntries([...parseCatalog(text).active.values()].map(({ key, strings }) => [key, strings]))
}

/** What GNU gettext has against a file; empty when it compiles. */
export function msgfmtErrors(path: string) {
  const { exitCode, stderr, shortMessage } = execaSync('msgfmt', ['-c', '-o', devNull, path], { reject: false })
  return exitCode === 0 ? '' : stderr || shortMessage
}

export const numbered = (count: number, name = 'Message') =>
  Array.from({ length: count }, (_, index) => `${name} number ${index}`)

export const SETTINGS = {
  source_language: 'en',
  model: 'openai/sim',
  targets: ['de'],
  sources: { 'po/*.pot': 'po/{locale}/{basename}.po' },
}
export const SOURCE = 'po/app.pot'
export const GERMAN = 'po/de/app.po'
export const GERMAN_LOCK = '.dragoman/locks/po/app.pot/de.lock'

interface SetUp {
  settings?: object
  files?: Record<string, string | Buffer>
  provider?: Partial<SimulatorOptions>
}

/** A project with one template, and a simulator to translate it. */
export async function catalogProject(entries: (Entry | string)[], { settings, files, provider }: SetUp = {}) {
  const sim = await simulator(provider)
  const project = new Project(
    { 'L10N.md': l10n({ ...SETTINGS, ...settings }), [SOURCE]: catalog(entries), ...files },
    sim.env,
  )

  /** Runs in this process, with a fresh ledger. */
  async function run(selection: Partial<Selection> = {}, options: Partial<WorkspaceOptions> = {}) {
    sim.reset()
    const workspace = project.workspace(options)
    return translate(workspace, { paths: [], locales: [], refresh: false, publish: false, ...selection })
  }

  return { sim, project, run, german: () => translationsIn(project.read(GERMAN)) }
}
