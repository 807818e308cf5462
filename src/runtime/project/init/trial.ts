// Tries a proposed rule on the project's files, as a run would, and writes nothing.
import { DragomanError, type Layout } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { parseL10nDocument } from '../../core/config/document.js'
import { settingsSchema } from '../../core/config/schema.js'
import { letOthersRun } from '../../core/event-loop.js'
import type { Registry } from '../../core/registry.js'
import { silentReporter } from '../../core/reporter.js'
import { CONFIG_FILE } from '../../core/workspace.js'
import type { Inspection, Inspector } from '../planning/inspect.js'
import { findTargets } from '../targets/find-targets.js'
import type { Target } from '../targets/target.js'
import { formatConfig, translationsAmongSources } from './first-config.js'

export interface TrialContext {
  root: string
  files: string[]
  sourceLanguage: string
  registry: Registry
  inspector: Inspector
  signal: AbortSignal
}

/** What one source holds in one locale. */
export interface FileTrial {
  target: Target
  /** Why the source or the output cannot be read. */
  failure?: DragomanError
  syntax?: string
  units: number
  /** Units that have a text in the output. */
  held: number
  /** Texts in the output that the source has no unit for. */
  extras: number
  /** What the first run would ask for. */
  strings: number
  words: number
}

/** Throws a `DragomanError` for a rule that a run would refuse. */
export function targetsOf(layout: Layout, targets: string[], context: TrialContext): Promise<Target[]> {
  const { root, files, sourceLanguage, registry } = context
  const rule = { ...layout, targets, exclude: translationsAmongSources(layout, targets) }
  const text = formatConfig({ sourceLanguage, targets, model: 'local', rules: [rule], inherits: {}, plugins: [] })
  const document = parseL10nDocument(CONFIG_FILE, Buffer.from(text), settingsSchema)
  const levels = new Map([['.', { document, overlays: new Map(), terms: undefined }]])

  return findTargets({ root, reporter: silentReporter, registry: async () => registry }, { levels, files })
}

export async function tryTargets(targets: readonly Target[], context: TrialContext): Promise<FileTrial[]> {
  const trials: FileTrial[] = []

  for (const target of targets) {
    const nothing = { target, units: 0, held: 0, extras: 0, strings: 0, words: 0 }

    try {
      // A recording has no text until it is transcribed.
      trials.push(target.recording ? nothing : measure(await context.inspector.inspect(target)))
    } catch (error) {
      if (!(error instanceof DragomanError)) throw error
      trials.push({ ...nothing, failure: error })
    }

    await letOthersRun()
    context.signal.throwIfAborted()
  }
  return trials
}

function measure({ target, reading, units }: Inspection): FileTrial {
  const pending = reading.doubt ? [] : units.filter(({ decision }) => decision.action === 'translate')

  return {
    target,
    syntax: target.syntax.detect(reading.units)?.name,
    units: units.length,
    held: reading.units.filter(({ translation }) => translation?.forms.some(Boolean)).length,
    extras: reading.extras?.length ?? 0,
    strings: pending.length,
    words: sum(pending, ({ unit }) => unit.forms.at(-1)?.text.match(/\S+/g)?.length ?? 0),
  }
}
