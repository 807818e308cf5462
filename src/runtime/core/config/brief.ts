import type { Glossary } from './glossary.js'

export interface BatchSize {
  strings: number
  bytes: number
}

export const DEFAULT_BATCH: BatchSize = { strings: 8, bytes: 8000 }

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
