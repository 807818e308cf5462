// A doubt is about a reply that is probably wrong, though a real translation may look the same.
import type { Brief } from '../../core/config/brief.js'
import type { Example } from '../work.js'
import type { Habits } from './habits.js'
import type { Wording } from './wording.js'

/** Each kind, as lockfiles spell it and as people are told of a text that was kept in spite of it. */
export const DOUBT_REASONS = {
  untranslated: 'The translation is the same as its source.',
  'partly-untranslated': 'Part of the translation is still in the source language.',
  'wrong-script': "The translation is not in this locale's script.",
  commentary: 'The translation seems to hold something that its source does not say.',
  'added-quotes': 'The translation is in quotes or other marks that its source does not have.',
  'added-lines': 'The model gave more lines than the source has.',
  'repeated-variable': 'The translation has a variable more often than its source, or less often.',
  'stray-code': 'The translation holds JSON or an escape that its source does not have.',
  'changed-number': 'A number of the source is not in the translation.',
  'changed-entity': 'The translation does not have the same entities as its source.',
  'changed-address': 'A link or an e-mail address differs from the source.',
  incomplete: 'The translation seems to leave out part of its source.',
  'copied-example': 'The model gave the translation of a similar text.',
  'wrong-address': 'The translation does not address the reader as the rest of the project does.',
  'not-updated': 'The source changed, and the model gave the earlier translation again.',
}

export type DoubtKind = keyof typeof DOUBT_REASONS

export interface Doubt {
  kind: DoubtKind
  /** For the model's next try. */
  reason: string
}

/** One string of a reply, with all that it is judged against. */
export interface Rendering {
  source: Wording
  reply: Wording
  brief: Brief
  habits: Habits
  /** The project's related translations, which the model was shown. */
  examples?: readonly Example[]
  /** Those that were shown for the form of address. */
  address?: readonly Example[]
  note?: string
  /** Where the source has changed since the translation that the model was shown. Nothing in these is masked. */
  update?: { earlier: Example; now: Example }
}
