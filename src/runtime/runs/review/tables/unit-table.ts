// One target's units as review shows them. A service keeps a table of every target, and a million units as objects
// would take gigabytes.
import { isLive } from '../../../project/locks/lockfile.js'
import type { EarlierTexts } from '../../../project/planning/earlier-texts.js'
import type { InspectedUnit, Inspection } from '../../../project/planning/inspect.js'
import { UNIT_STATES, type UnitState } from '../../../project/planning/tally.js'
import type { UnitText } from '../schemas.js'
import { errorIn, factsOf, type UnitFacts, unitsToReview, variablesOf } from '../units.js'
import { TextColumn } from './text-column.js'

const APPROVED = UNIT_STATES.indexOf('approved')

/** What comes from the source. It is mostly the same in every locale, and is then kept once. */
export interface Original {
  keys: TextColumn
  sources: TextColumn
  notes: TextColumn
  syntax: string
  /** As JSON. */
  variables: TextColumn
}

export class UnitTable {
  readonly original: Original
  readonly translations: TextColumn
  /** Each row's place in `UNIT_STATES`. */
  readonly states: Uint8Array
  /** Whether it shows a text from the archive, or would if the archive had one. */
  readonly readsArchive: boolean
  /** The facts that no other column holds, as JSON. */
  readonly #rest: TextColumn
  readonly #recorded: Uint8Array

  /** `siblings` are the tables of the source's locales. The target's syntax must have been loaded. */
  constructor(inspection: Inspection, earlierTexts: EarlierTexts, siblings: readonly UnitTable[]) {
    const { target } = inspection
    const units = unitsToReview(inspection)
    const isReplaced = ({ decision }: InspectedUnit): boolean => decision.flag === 'source-changed'
    const rows = units.map((own) => ({
      ...factsOf(target, own, isReplaced(own) ? earlierTexts.of(inspection, own) : undefined),
      error: errorIn(target, own),
    }))

    const own = {
      keys: new TextColumn(rows.map(({ key }) => key)),
      sources: new TextColumn(rows.map(({ source }) => searchable(source))),
      notes: new TextColumn(rows.map(({ note = '' }) => note)),
      syntax: target.syntax.identity,
    }
    const variables = (): string[] => units.map(({ unit }) => JSON.stringify(variablesOf(target, unit)))

    this.original = siblings.find(({ original }) => isSame(original, own))?.original ?? {
      ...own,
      variables: new TextColumn(variables()),
    }
    this.translations = new TextColumn(rows.map(({ translation = '' }) => searchable(translation)))
    this.states = Uint8Array.from(rows.map(({ state }) => UNIT_STATES.indexOf(state)))
    this.readsArchive = units.some(isReplaced)
    this.#rest = new TextColumn(rows.map(restOf))
    // An approval waives an error, which changes the row too.
    this.#recorded = Uint8Array.from(units.map((own, row) => Number(!rows[row]?.error && isRecorded(inspection, own))))
  }

  factsAt(row: number): UnitFacts {
    const { keys, sources, notes, variables } = this.original
    const { flag, earlier, ...rest }: Partial<UnitFacts> = JSON.parse(this.#rest.at(row))

    return {
      key: keys.at(row),
      source: sources.at(row),
      variables: JSON.parse(variables.at(row)),
      translation: this.translations.at(row) || undefined,
      state: UNIT_STATES[this.states[row] as number] as UnitState,
      note: notes.at(row) || undefined,
      ...rest,
      ...(this.states[row] === APPROVED ? {} : { flag, earlier }),
    }
  }

  /** Whether one line of the lockfile says all about the unit, so that approving it changes only that line. */
  isRecordedAt(row: number): boolean {
    return this.#recorded[row] === 1
  }

  markApproved(row: number): void {
    this.states[row] = APPROVED
  }
}

function isSame(one: Original, other: Omit<Original, 'variables'>): boolean {
  const { keys, sources, notes, syntax } = other
  return one.syntax === syntax && one.keys.equals(keys) && one.sources.equals(sources) && one.notes.equals(notes)
}

function searchable(text: UnitText): string {
  return typeof text === 'string' ? text : text.join('\0')
}

function restOf({ line, source, translation, plurals, flag, error, author, earlier }: UnitFacts): string {
  const unlessInColumn = (text?: UnitText): UnitText | undefined =>
    text && typeof text === 'string' ? undefined : text
  const texts = { source: unlessInColumn(source), translation: unlessInColumn(translation) }

  return JSON.stringify({ line, ...texts, plurals, flag, error, author, earlier })
}

function isRecorded({ lock }: Inspection, { unit, identity, decision }: InspectedUnit): boolean {
  const { action, state, origin, provisional, spared } = decision
  const { translation } = unit
  if (action !== 'keep' || state !== 'translated' || !origin || provisional || spared || unit.verbatim) return false
  // Approving would take a mark off in the output.
  if (!translation || translation.draft || translation.source) return false

  const lines = lock.entriesOf(identity.id)
  const areOthersPast = lines.every(
    (line) => line === origin || (!isLive(line) && !line.pending && line.translation !== origin.translation),
  )
  return lines.includes(origin) && areOthersPast && ['model', 'person'].includes(origin.author.kind)
}
