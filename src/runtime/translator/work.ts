// What callers hand to the unit translator, and what they get back.
import type { Glossary } from '../config/glossary.js'
import type { Form, VariableSyntax } from '../contracts/index.js'

export interface BatchSize {
  strings: number
  bytes: number
}

export const DEFAULT_BATCH: BatchSize = { strings: 8, bytes: 8000 }
export const CHECKPOINT_LIFETIME_MS = 7 * 24 * 3600 * 1000

/** What is the same for a whole locale. */
export interface Brief {
  sourceLocale: string
  locale: string
  guidance: string
  glossary?: Glossary
  /** Takes the place of "Translate from … to …", for work such as cleaning up a transcript. */
  instructions?: string
  /** The reply need not resemble its source in length, as with a title. */
  anyLength?: boolean
  batch?: BatchSize
}

export interface Example {
  source: string
  translation: string
}

export interface Message {
  forms: readonly Form[]
  context?: string
  note?: string
  variables?: VariableSyntax
  /** A draft or an earlier translation, by form. */
  previous?: readonly string[]
  /** Forms that are settled already. Only the empty ones are asked for. */
  given?: readonly string[]
  examples?: readonly Example[]
  /** Says why a text will not do in its file. */
  check?(text: string, form: Form): string | undefined
}

/** The messages of one document in one locale. */
export interface Assignment {
  document: string
  brief: Brief
  messages: readonly Message[]
  /** A repair has checkpoints of its own, tied to its number and to the failure. */
  repair?: { attempt: number; failure: string }
}

export type Outcome =
  | { status: 'translated'; forms: string[]; fromCheckpoint: boolean }
  | { status: 'rejected'; reason: string }
  /** The translator stopped first; its `failure` says why. */
  | { status: 'unfinished' }
