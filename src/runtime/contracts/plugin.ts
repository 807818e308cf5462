import type { CheckEntry } from './check.js'
import type { EcosystemEntry } from './ecosystem.js'
import type { ForgeEntry } from './forge.js'
import type { FormatEntry } from './format.js'
import type { PacingEntry } from './pacing.js'
import type { ProviderEntry } from './provider.js'
import type { SyntaxEntry } from './syntax.js'
import type { TranscriptionEntry } from './transcription.js'

/** Each entry is cheap; its `load` runs when it is first needed. */
export interface Plugin {
  formats?: readonly FormatEntry[]
  syntaxes?: readonly SyntaxEntry[]
  ecosystems?: readonly EcosystemEntry[]
  providers?: readonly ProviderEntry[]
  transcription?: readonly TranscriptionEntry[]
  checks?: readonly CheckEntry[]
  forges?: readonly ForgeEntry[]
  pacing?: readonly PacingEntry[]
}

/** A plugin module's default export. It is handed this package's exports, so it need not import them at run time. */
export type PluginFactory = (dragoman: typeof import('./index.js')) => Plugin
