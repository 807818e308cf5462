// Which model and language a job uses: a flag, else L10N.md, else the first engine's default and detection.

import { isAbsolute, resolve } from 'node:path'
import {
  LOCALE_PATTERN,
  languageName,
  languageOf,
  type TranscriptionEntry,
  UsageError,
} from '../../../contracts/index.js'
import { projectPath } from '../../../core/files/inside.js'
import { CONFIG_FILE, type Workspace } from '../../../core/workspace.js'
import { isModelFolder } from '../../../translator/models/folder.js'
import { type ResolvedModel, resolveModel } from '../../../translator/providers/model.js'
import type { EngineChoice, JobSettings } from '../../transcripts/job-tables.js'

/** What a person has asked for. The language may be a locale, or `auto`. */
export type RequestedEngine = Partial<EngineChoice>

/** What was requested, and the settings behind it, both checked. */
export interface Preference {
  requested: RequestedEngine
  configured: EngineChoice
}

export async function preferenceOf(workspace: Workspace, requested: RequestedEngine): Promise<Preference> {
  const { transcription = {} } = workspace.settings()
  const [usual] = (await workspace.registry()).transcription
  const configured = { model: transcription.model ?? usual?.example ?? '', language: codeOf(transcription.language) }

  const engine = await resolveEngine(workspace, requested.model ?? configured.model)
  codeOf(requested.language)
  if (requested.model === undefined || !namesFolder(engine) || isAbsolute(engine.model)) {
    return { requested, configured }
  }

  // A model's folder is stored relative to the project, so that the job can go on from any working folder.
  const folder = projectPath(workspace.root, resolve(workspace.cwd, engine.model))
  const model = `${engine.name}/${isModelFolder(folder) ? folder : `./${folder}`}`
  return { requested: { ...requested, model }, configured }
}

/** An earlier job's choice stands, unless a flag or an edit to L10N.md since then says otherwise. */
export function choose({ requested, configured }: Preference, earlier?: JobSettings): Omit<JobSettings, 'vocabulary'> {
  const standing = <Key extends keyof EngineChoice>(key: Key): EngineChoice[Key] =>
    earlier && earlier.configured[key] === configured[key] ? earlier[key] : configured[key]

  return {
    model: requested.model ?? standing('model'),
    language: requested.language === undefined ? standing('language') : codeOf(requested.language),
    configured,
  }
}

export async function resolveEngine(workspace: Workspace, id: string): Promise<ResolvedModel<TranscriptionEntry>> {
  const { providers, transcription } = workspace.settings()
  const line = id === transcription?.model ? workspace.rootDocument()?.lineOf('transcription', 'model') : undefined

  return resolveModel(
    id,
    (await workspace.registry()).transcription,
    providers,
    line ? { file: CONFIG_FILE, line } : {},
  )
}

/** The model as its engine is given it: a relative folder starts at the root. */
export function locatedModel(workspace: Workspace, engine: ResolvedModel<TranscriptionEntry>): string {
  return namesFolder(engine) ? resolve(workspace.root, engine.model) : engine.model
}

/** What looks like a path in the name of a server's model is the server's own business. */
export function namesFolder({ entry, model }: ResolvedModel<TranscriptionEntry>): boolean {
  return !isServer(entry) && isModelFolder(model)
}

export function isServer({ custom, keyVariable }: TranscriptionEntry): boolean {
  return Boolean(custom || keyVariable)
}

/** Such a model leaves this machine's processor free. One that cannot be found is reported when a job opens it. */
export function runsOnServer(workspace: Workspace, model: string): Promise<boolean> {
  return resolveEngine(workspace, model).then(
    ({ entry }) => isServer(entry),
    () => false,
  )
}

/** The ISO 639 code of a locale. Undefined stands for detection. */
export function codeOf(language: string | undefined): string | undefined {
  if (language === undefined || language.toLowerCase() === 'auto') return undefined
  if (LOCALE_PATTERN.test(language) && languageName(language)) return languageOf(language)

  throw new UsageError('LANGUAGE_UNKNOWN', `"${language}" is not the code of a language.`, {
    hint: 'Use a code such as en, de or ja, or `auto` to detect the language.',
  })
}
