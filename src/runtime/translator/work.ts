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
  examples?: readonly Example[]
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
