import { posix } from 'node:path'
import type * as z from 'zod'
import { localeKey, UsageError } from '../../contracts/index.js'
import { resolveInside } from '../files/inside.js'
import { listFiles } from '../files/listing.js'
import { readTextBytes } from '../files/text.js'
import { CONFIG_FILE, type Workspace } from '../workspace.js'
import { type L10nDocument, parseL10nDocument } from './document.js'
import { loadTerms, type Terms } from './glossary.js'
import { type OverlaySettings, overlaySchema, type Settings, settingsSchema } from './schema.js'

/** An `L10N.md` with what stands beside it. */
export interface Level {
  document: L10nDocument<Settings>
  /** By `localeKey`. */
  overlays: Map<string, L10nDocument<OverlaySettings>>
  terms: Terms | undefined
}

export interface ProjectConfig {
  /** By folder. */
  levels: Map<string, Level>
  /** Every file that could be a source. */
  files: string[]
}

const DOCUMENT = /(^|\/)L10N\.md$/
const OVERLAY = /(^|\/)L10N\/[^/]+\.md$/

export function isConfigFile(path: string): boolean {
  return DOCUMENT.test(path) || OVERLAY.test(path)
}

export async function loadProjectConfig(workspace: Workspace): Promise<ProjectConfig> {
  const root = requireRootDocument(workspace)
  const files = await listFiles(workspace.root, (await workspace.secrets()).childEnvironment)

  const read = <Schema extends z.ZodType>(path: string, schema: Schema): L10nDocument<z.output<Schema>>[] => {
    const bytes = readTextBytes(resolveInside(workspace.root, path))
    const document = bytes && parseL10nDocument(path, bytes, schema)
    for (const warning of document?.warnings ?? []) workspace.reporter.warn(warning)
    return document ? [document] : []
  }

  const levels = new Map<string, Level>()
  const nested = files.filter((path) => DOCUMENT.test(path) && path !== CONFIG_FILE && !OVERLAY.test(path))
  for (const document of [root, ...nested.flatMap((path) => read(path, settingsSchema))]) {
    const terms = document.settings.glossary === undefined ? undefined : await loadTerms(workspace.root, document)
    levels.set(document.directory, { document, overlays: new Map(), terms })
  }

  for (const path of files.filter((candidate) => OVERLAY.test(candidate))) {
    const level = levels.get(posix.dirname(posix.dirname(path)))
    for (const overlay of level ? read(path, overlaySchema) : []) {
      const locale = overlay.settings.locale ?? posix.basename(path, '.md')
      if (locale !== 'README') level?.overlays.set(localeKey(locale), overlay)
    }
  }

  return { levels, files: files.filter((path) => !isConfigFile(path)) }
}

/** The files that the settings come from. */
export function settingsFilesOf({ levels }: ProjectConfig): string[] {
  return [...levels.values()].flatMap(({ document: { path, directory, settings }, overlays }) => [
    path,
    ...Array.from(overlays.values(), (overlay) => overlay.path),
    ...(typeof settings.glossary === 'string' ? [posix.join(directory, settings.glossary)] : []),
  ])
}

function requireRootDocument(workspace: Workspace): L10nDocument<Settings> {
  const root = workspace.rootDocument()
  if (!root) {
    throw new UsageError('CONFIG_MISSING', `There is no ${CONFIG_FILE} in ${workspace.cwd} or above it.`, {
      hint: 'Run `dragoman init` in the root of your project.',
    })
  }
  if (!root.settings.source_language) {
    throw new UsageError('CONFIG_INVALID', `The root ${CONFIG_FILE} must have a source_language.`, {
      file: root.path,
      line: 1,
      hint: 'Start the file with front matter such as these three lines: ---, source_language: en, ---',
    })
  }
  return root
}

/** The levels that govern a folder, root first. */
export function levelsOver({ levels }: Pick<ProjectConfig, 'levels'>, directory: string): Level[] {
  const above = directory === '.' ? [] : levelsOver({ levels }, posix.dirname(directory))
  const own = levels.get(directory)

  return own ? [...above, own] : above
}
