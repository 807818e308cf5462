// Chooses units for review, and shows them.
import escapeStringRegexp from 'escape-string-regexp'
import * as z from 'zod'
import { selectionSchema } from '../../core/run/run.js'
import { distinctForms } from '../../project/locks/source-text.js'
import type { EarlierText } from '../../project/planning/earlier-texts.js'
import { describeFlag } from '../../project/planning/flags.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import { stateOf, UNIT_STATES } from '../../project/planning/tally.js'
import type { TranscriptState } from '../../project/transcript-state.js'

export const unitFilterSchema = selectionSchema.pick({ paths: true, locales: true, publish: true }).extend({
  keys: z.array(z.string()).default([]).describe('Keys, in which * stands for anything'),
  states: z.array(z.enum(UNIT_STATES)).default([]),
})

/** A plural message has one for each form. */
const textSchema = z.union([z.string(), z.array(z.string())])

export const unitViewSchema = z.object({
  file: z.string().describe('The output'),
  line: z.number().optional(),
  locale: z.string(),
  key: z.string(),
  source: textSchema,
  translation: textSchema.optional(),
  state: z.enum(UNIT_STATES),
  flag: z.string().optional().describe('Why it is flagged, as a code'),
  reason: z.string().optional().describe('The same in words'),
  author: z.string().optional().describe('"person", "copy" or the name of a model'),
  note: z.string().optional(),
  earlier: z
    .object({ source: textSchema.optional(), translation: textSchema })
    .optional()
    .describe("The person's text that `review restore` would put back"),
})

export type UnitFilter = z.output<typeof unitFilterSchema>
export type UnitView = z.output<typeof unitViewSchema>

export function matcherOf({ keys, states }: UnitFilter): (unit: Pick<UnitView, 'key' | 'state'>) => boolean {
  const patterns = keys.map((key) => new RegExp(`^${key.split(/\*+/).map(escapeStringRegexp).join('.*')}$`, 's'))

  return ({ key, state }) =>
    (states.length === 0 || states.includes(state)) && (keys.length === 0 || patterns.some((own) => own.test(key)))
}

/** Copied text, such as a code block, is nothing to review unless it is flagged. */
export function unitsToReview({ units }: Inspection, matches: ReturnType<typeof matcherOf>): InspectedUnit[] {
  return units.filter(({ unit, decision }) => {
    const state = stateOf(decision)
    return (!unit.verbatim || state === 'flagged') && !unit.translation?.omitted && matches({ key: unit.key, state })
  })
}

export function viewOf({ target }: Inspection, { unit, decision }: InspectedUnit, earlier?: EarlierText): UnitView {
  const { key, note, translation } = unit
  const author = decision.origin?.author
  const state = stateOf(decision)
  const flag = state === 'flagged' ? decision.flag : undefined

  return {
    file: target.output,
    line: translation?.line,
    locale: target.locale,
    key,
    source: oneOrAll(distinctForms(unit.forms).map(({ text }) => text)),
    translation: translation && oneOrAll(translation.forms),
    state,
    flag,
    reason: flag && describeFlag(flag),
    author: author && ('model' in author ? author.model : author.kind),
    note,
    earlier: earlier && { source: earlier.source && oneOrAll(earlier.source), translation: oneOrAll(earlier.forms) },
  }
}

/** A recording's subtitles in the source language are flagged as a whole. */
export function viewOfSubtitles({ output, locale, recording, kept }: TranscriptState): UnitView | undefined {
  if (!kept?.flag) return undefined

  const { flag } = kept
  return { file: output, locale, key: recording, source: recording, state: 'flagged', flag, reason: describeFlag(flag) }
}

function oneOrAll(texts: readonly string[]): string | string[] {
  return texts.length === 1 ? (texts[0] as string) : [...texts]
}
