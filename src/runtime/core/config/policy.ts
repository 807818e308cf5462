// How the documents over a source add up to the settings for one locale.
import { localeKey, type ProviderSettings } from '../../contracts/index.js'
import { digest } from '../digest.js'
import { type Brief, DEFAULT_BATCH } from './brief.js'
import type { L10nDocument } from './document.js'
import { Glossary } from './glossary.js'
import type { Level } from './project-config.js'
import type { KeySettings, Rule, Settings } from './schema.js'
import type { SubtitleSettings } from './subtitles.js'

/** Settings from one place: a document, one of its rules, or an overlay. */
export interface Layer {
  settings: Settings
  /** The file that they are written in. */
  file: string
  lineOf(...keys: PropertyKey[]): number
  /** The `L10N.md` that the layer is, is part of, or stands beside. */
  document: L10nDocument<Settings>
}

export interface Validation {
  commands: string[][]
  /** The file that declares them, and the folder that they run in. */
  file: string
  line: number
  directory: string
  timeoutMs: number
}

export interface Policy {
  brief: Brief
  /** Changes when the guidance or the glossary does. */
  guidanceId: string
  model?: { id: string; file?: string; line?: number }
  providers: Record<string, ProviderSettings>
  localOnly: boolean
  validation?: Validation
  repairs: number
  markFuzzy: boolean
  referenceLocales: readonly string[]
  /** Farthest first. */
  keys: KeySettings[]
  subtitles: SubtitleSettings
  /** For a recording's own subtitles, which no target's overlay may shape. */
  sourceSubtitles: SubtitleSettings
}

export interface DeclaredRule {
  level: Level
  glob: string
  rule: Pick<Rule, 'targets' | 'inherits' | 'validation' | 'keys'>
}

/** Farthest first. A rule counts as a little nearer than the document that declares it. */
export function layersOf(levels: readonly Level[], declared?: DeclaredRule): Layer[] {
  return levels.flatMap((level): Layer[] => {
    const { document } = level
    const own = { settings: document.settings, file: document.path, lineOf: document.lineOf, document }
    if (level !== declared?.level) return [own]

    const { targets, inherits, validation, keys } = declared.rule
    return [
      own,
      {
        ...own,
        settings: { targets, inherits, validation, keys },
        lineOf: (...path) => document.lineOf('sources', declared.glob, ...path),
      },
    ]
  })
}

export function nearest(layers: readonly Layer[], key: keyof Settings): Layer | undefined {
  return layers.findLast((layer) => layer.settings[key] !== undefined)
}

export function policyFor(
  levels: readonly Level[],
  declared: DeclaredRule | undefined,
  locale: string,
  modelOverride?: string,
): Policy {
  const overlays = levels.flatMap(({ overlays, document }) => {
    const overlay = overlays.get(localeKey(locale))
    return overlay ? [{ ...overlay, file: overlay.path, document }] : []
  })
  const layers: Layer[] = [...layersOf(levels, declared), ...overlays]
  const setting = <Key extends keyof Settings>(key: Key): Settings[Key] => nearest(layers, key)?.settings[key]

  const guidance = [...levels.map(({ document }) => document), ...overlays]
    .map((document) => document.guidance)
    .filter(Boolean)
    .join('\n\n')
  const terms = levels.findLast((level) => level.terms)?.terms
  const glossary = terms && new Glossary(terms, locale)
  const brief: Brief = {
    sourceLocale: setting('source_language') ?? '',
    locale,
    guidance,
    glossary: glossary?.isEmpty ? undefined : glossary,
    batch: { ...DEFAULT_BATCH, ...setting('batch') },
  }

  const withModel = nearest(layers, 'model')
  const withValidation = nearest(layers, 'validation')
  const commands = setting('validation') ?? []

  return {
    brief,
    guidanceId: digest(guidance + (brief.glossary?.identity ?? '')).slice(0, 8),
    model: modelOverride
      ? { id: modelOverride }
      : withModel && { id: withModel.settings.model ?? '', file: withModel.file, line: withModel.lineOf('model') },
    providers: Object.assign({}, ...layers.map((layer) => layer.settings.providers)),
    localOnly: layers.some((layer) => layer.settings.local_only),
    validation:
      withValidation && commands.length > 0
        ? {
            commands,
            file: withValidation.file,
            line: withValidation.lineOf('validation'),
            directory: withValidation.document.directory,
            timeoutMs: (setting('validation_timeout') ?? 600) * 1000,
          }
        : undefined,
    repairs: setting('repairs') ?? 2,
    markFuzzy: setting('mark_fuzzy') ?? false,
    referenceLocales: setting('reference_locales') ?? [],
    keys: layers.flatMap((layer) => layer.settings.keys ?? []),
    subtitles: subtitlesOf(layers),
    sourceSubtitles: subtitlesOf(layersOf(levels)),
  }
}

function subtitlesOf(layers: readonly Layer[]): SubtitleSettings {
  return Object.assign({}, ...layers.map((layer) => layer.settings.subtitles))
}
