// What sessions take from the project: the root L10N.md and its overlays. No other file is listed, and git is not asked.
import { readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { CueLimits } from '../../contracts/cue-limits.js'
import { localeKey } from '../../contracts/index.js'
import type { Brief } from '../../core/config/brief.js'
import { type L10nDocument, parseL10nDocument } from '../../core/config/document.js'
import { loadTerms } from '../../core/config/glossary.js'
import { policyFor } from '../../core/config/policy.js'
import type { Level } from '../../core/config/project-config.js'
import { type OverlaySettings, overlaySchema, type Settings } from '../../core/config/schema.js'
import { cueLimitsOf } from '../../core/config/subtitles.js'
import { resolveInside } from '../../core/files/inside.js'
import { readTextBytes } from '../../core/files/text.js'
import type { Workspace } from '../../core/workspace.js'

const OVERLAY_FOLDER = 'L10N'

export interface Defaults {
  settings: Settings
  document?: L10nDocument<Settings>
  overlays: Level['overlays']
}

export const NO_DEFAULTS: Defaults = { settings: {}, overlays: new Map() }

const lastRead = new WeakMap<Workspace, { stamp: string; defaults: Defaults }>()

/** As they are on disk now. It returns the same object for as long as no file has changed. */
export function readDefaults(workspace: Workspace): Defaults {
  const document = workspace.rootDocument()
  if (!document) return NO_DEFAULTS

  const paths = overlayPaths(workspace.root)
  const stamp = paths
    .map((path) => `${path} ${statSync(join(workspace.root, path), { throwIfNoEntry: false })?.ctimeMs}`)
    .join()
  const last = lastRead.get(workspace)
  if (last?.stamp === stamp && last.defaults.document === document) return last.defaults

  const overlays = new Map(paths.flatMap((path) => readOverlay(workspace.root, path)))
  const defaults = { settings: document.settings, document, overlays }
  lastRead.set(workspace, { stamp, defaults })
  return defaults
}

/** The project's guidance and glossary for a language. `sourceLocale` is empty when the project names none. */
export async function briefFor(workspace: Workspace, { document, overlays }: Defaults, locale: string): Promise<Brief> {
  if (!document) return policyFor([], undefined, locale).brief

  const terms = document.settings.glossary === undefined ? undefined : await loadTerms(workspace.root, document)
  return policyFor([{ document, overlays, terms }], undefined, locale).brief
}

/** Those of the root L10N.md, or of a language's overlay. */
export function cueLimitsFor(workspace: Workspace, language: string | null | undefined): CueLimits {
  const { settings, overlays } = readDefaults(workspace)
  return cueLimitsOf({ ...settings.subtitles, ...overlays.get(localeKey(language ?? ''))?.settings.subtitles })
}

function overlayPaths(root: string): string[] {
  const folder = join(root, OVERLAY_FOLDER)
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : []

  return names.filter((name) => /^[^.].*\.md$/.test(name)).map((name) => `${OVERLAY_FOLDER}/${name}`)
}

function readOverlay(root: string, path: string): [string, L10nDocument<OverlaySettings>][] {
  const bytes = readTextBytes(resolveInside(root, path))
  const overlay = bytes && parseL10nDocument(path, bytes, overlaySchema)

  return overlay ? [[localeKey(overlay.settings.locale ?? basename(path, '.md')), overlay]] : []
}
