// What the provider and its engine process say to each other.
import type { InstalledModel, Problem, RequestItem } from '../../../runtime/contracts/index.js'
import type { Language } from './languages.js'
import type { T5Shape } from './t5/files.js'

/** The process's one argument, as JSON. */
export interface EngineSetup {
  installed: InstalledModel
  shape: T5Shape
}

export interface EngineRequest {
  id: number
  language: Language
  items: readonly RequestItem[]
}

export type EngineReply = { id: number } & ({ strings: string[] } | { problem: Problem })
