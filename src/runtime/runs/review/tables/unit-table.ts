// One target's units as review shows them. A service keeps a table of every target, and a million units as objects
// would take gigabytes.
import { isLive } from '../../../project/locks/lockfile.js'
import type { EarlierTexts } from '../../../project/planning/earlier-texts.js'
import type { InspectedUnit, Inspection } from '../../../project/planning/inspect.js'
import { UNIT_STATES, type UnitState } from '../../../project/planning/tally.js'
import type { UnitText } from '../schemas.js'
import { factsOf, type UnitFacts, unitsToReview, variablesOf } from '../units.js'
import { TextColumn } from './text-column.js'

const APPROVED = UNIT_STATES.indexOf('approved')

export class UnitTable {
  readonly keys: TextColumn
  readonly sources: TextColumn
  readonly notes: TextColumn
  readonly translations: TextColumn
  /** Each row's place in `UNIT_STATES`. */
  readonly states: Uint8Array
  /** Whether it shows a text from the archive, or would if the archive had one. */
  readonly readsArchive: boolean
  /** The facts that no other column holds, as JSON. */
  readonly #rest: TextColumn
  readonly #variables: TextColumn
  readonly #syntax: string
  readonly #recorded: Uint8Array

  /**
   * `siblings` are the tables of the source's other locales. What is the same in one of them is kept once.
   * The target's syntax must have been loaded.
   */
  constructor(inspection: Inspection, earlierTexts: EarlierTexts, siblings: readonly UnitTable[]) {
    const { target } = inspection
    const units = unitsToReview(inspection)
    const isReplaced = ({ decision }: InspectedUnit): boolean => decision.flag === 'source-changed'
    const rows = units.map((own) =>
      factsOf(target, own, isReplaced(own) ? earlierTexts.of(inspection, own) : undefined),
    )

    const shared = (name: 'keys' | 'sources' | 'notes', textOf: (row: UnitFacts) => string): TextColumn => {
      const column = new TextColumn(rows.map(textOf))
      return siblings.find((sibling) => sibling[name].equals(column))?.[name] ?? column
    }

    this.keys = shared('keys', ({ key }) => key)
    this.sources = shared('sources', ({ source }) => searchable(source))
    this.notes = shared('notes', ({ note = '' }) => note)
    this.translations = new TextColumn(rows.map(({ translation = '' }) => searchable(translation)))
    this.states = Uint8Array.from(rows.map(({ state }) => UNIT_STATES.indexOf(state)))
    this.readsArchive = units.some(isReplaced)
    this.#rest = new TextColumn(rows.map(restOf))
    this.#recorded = Uint8Array.from(units.map((own) => Number(isRecorded(inspection, own))))
    this.#syntax = target.syntax.identity

    const twin = siblings.find(
      (other) => other.keys === this.keys && other.sources === this.sources && other.#syntax === this.#syntax,
    )
    this.#variables = twin
      ? twin.#variables
      : new TextColumn(units.map(({ unit }) => JSON.stringify(variablesOf(target, unit))))
  }

  factsAt(row: number): UnitFacts {
    const { flag, earlier, ...rest }: Partial<UnitFacts> = JSON.parse(this.#rest.at(row))

    return {
      key: this.keys.at(row),
      source: this.sources.at(row),
      variables: JSON.parse(this.#variables.at(row)),
      translation: this.translations.at(row) || undefined,
      state: UNIT_STATES[this.states[row] as number] as UnitState,
      note: this.notes.at(row) || undefined,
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

function searchable(text: UnitText): string {
  return typeof text === 'string' ? text : text.join('\0')
}

function restOf({ line, source, translation, plurals, flag, author, earlier }: UnitFacts): string {
  const unlessInColumn = (text?: UnitText): UnitText | undefined =>
    text && typeof text === 'string' ? undefined : text
  const texts = { source: unlessInColumn(source), translation: unlessInColumn(translation) }

  return JSON.stringify({ line, ...texts, plurals, flag, author, earlier })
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
