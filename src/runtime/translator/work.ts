// What callers hand to the unit translator, and what they get back.

import type { Form } from '../contracts/index.js'
import type { Brief } from '../core/config/brief.js'
import type { DoubtKind } from './checks/doubt.js'
import type { Habits } from './checks/habits.js'
import type { UnitSyntax } from './messages/unit-syntax.js'

export const CHECKPOINT_LIFETIME_MS = 7 * 24 * 3600 * 1000

export interface Example {
  source: string
  translation: string
  /** For a plural form: numbers that take it. */
  count?: string
}

export interface Message {
  forms: readonly Form[]
  context?: string
  note?: string
  /** Without it, the forms are plain text. */
  syntax?: UnitSyntax
  /** A draft or an earlier translation, by form. */
  previous?: readonly string[]
  /** What `previous` was made for, where that is known to be another source. */
  previousSource?: readonly string[]
  /** Forms that are settled already. Only the empty ones are asked for. */
  given?: readonly string[]
  /** Stands for the earlier answers that a person has deleted. No checkpoint from before that is used. */
  rejected?: string
  /** The project's translations that bear on it, the most telling first. */
  examples?: readonly Example[]
  /** The text just before it in a page or a conversation, with its translation if there is one. */
  before?: Pick<Example, 'source'> & Partial<Example>
  /** What people have made of a short label in another language. */
  reference?: { locale: string; translation: string }
  /** It is asked for only if it settles a term of another message, and otherwise stays unfinished. */
  onlyAsTerm?: boolean
  /** Says why a text will not do in its file. */
  check?(text: string, form: Form): string | undefined
}

/** The messages of one document in one locale. */
export interface Assignment {
  document: string
  brief: Brief
  messages: readonly Message[]
  /** Learnt from people's translations into this locale. */
  habits?: Habits
  /** Of the page or the conversation. */
  title?: string
  /** A few of the project's translations that show how it addresses its users. */
  address?: readonly Example[]
  /** Its short messages may be translated first, to settle the terms that others repeat. */
  settlesTerms?: boolean
  /** A repair has checkpoints of its own, tied to its number and to the failure. */
  repair?: { attempt: number; failure: string }
}

export type Outcome =
  /** With a `doubt`, the text looks wrong and asking again did not help. */
  | { status: 'translated'; forms: string[]; fromCheckpoint: boolean; doubt?: DoubtKind }
  /** `text` is the last that the model gave, if it gave any. */
  | { status: 'rejected'; reason: string; text?: string }
  /** The translator stopped first; its `failure` says why. */
  | { status: 'unfinished' }
