// Pages through the turns of a session that a reader is looking for.
import { and, asc, count, desc, eq, lte, max, not, or, type SQL, sql } from 'drizzle-orm'
import type { Database } from '../../core/store/sqlite/database.js'
import type { PlacedRecording } from '../transcripts/recordings.js'
import { holdsPhrase } from '../transcripts/search.js'
import type { Turn } from '../transcripts/sessions.js'
import { turns } from '../transcripts/tables.js'
import { DOUBTFUL_BELOW } from '../transcripts/words.js'
import { entries, IS_REJECTED } from './tables.js'
import type { Track } from './tracks.js'

export const TURN_KINDS = ['doubtful', 'untranslated', 'edited'] as const

export interface TurnQuery {
  search?: string
  only?: (typeof TURN_KINDS)[number]
  /** Undefined for the last page. */
  after: number | undefined
  limit: number
}

export interface FoundTurns {
  turns: Turn[]
  /** On all pages. */
  found: number
  earlier: number
  previous: number | null
  next: number | null
}

/** Its first turns tell a session's language, which then stays as the session grows. */
const TURNS_THAT_TELL_LANGUAGE = 200

const HAS_DOUBTFUL_WORD = sql`exists (
  select 1 from json_each(${turns.words}) where json_extract(value, '$.confidence') < ${DOUBTFUL_BELOW}
)`
const CONDITION_OF_KIND = {
  doubtful: or(sql`${entries.doubt} is not null`, and(not(turns.edited), HAS_DOUBTFUL_WORD)),
  untranslated: or(sql`${entries.turnId} is null`, IS_REJECTED),
  edited: or(sql`${turns.edited}`, eq(entries.origin, 'person')),
}

export function findTurns(
  database: Database,
  session: { id: string; turnCount: number },
  track: Track | undefined,
  query: TurnQuery,
): FoundTurns {
  const { limit } = query
  const positions = matchingPositions(database, session.id, track, query)
  const found = positions?.length ?? session.turnCount

  // Without a filter every position matches, so no list of them is read.
  const positionAt = (index: number): number => (positions ? (positions[index] ?? 0) : Math.max(0, index + 1))
  const countThrough = (last: number): number => positions?.filter((one) => one <= last).length ?? Math.min(last, found)

  const earlier = query.after === undefined ? Math.max(0, found - limit) : countThrough(query.after)
  const page = Array.from({ length: Math.min(limit, found - earlier) }, (_, index) => positionAt(earlier + index))
  const isOnPage = sql`${turns.position} in (select value from json_each(${JSON.stringify(page)}))`

  return {
    turns: database
      .select()
      .from(turns)
      .where(and(eq(turns.sessionId, session.id), isOnPage))
      .orderBy(turns.position)
      .all(),
    found,
    earlier,
    previous: earlier > 0 ? positionAt(earlier - limit - 1) : null,
    next: earlier + limit < found ? positionAt(earlier + limit - 1) : null,
  }
}

/** In reading order. Undefined when nothing is filtered. */
function matchingPositions(
  database: Database,
  sessionId: string,
  track: Track | undefined,
  { search, only }: TurnQuery,
): number[] | undefined {
  if (!search && !only) return undefined

  const isCurrentEntry = and(
    eq(entries.turnId, turns.id),
    eq(entries.trackId, track?.id ?? 0),
    eq(entries.revision, turns.revision),
  )

  return database
    .select({ position: turns.position })
    .from(turns)
    .leftJoin(entries, isCurrentEntry)
    .where(and(eq(turns.sessionId, sessionId), only && CONDITION_OF_KIND[only], search ? turnHolds(search) : undefined))
    .orderBy(turns.position)
    .all()
    .map(({ position }) => position)
}

/** For a turn that is joined with an entry. The text of a rejected entry is only a reason. */
export function turnHolds(search: string): SQL | undefined {
  return or(
    holdsPhrase(turns.text, search),
    holdsPhrase(turns.speaker, search),
    and(not(IS_REJECTED), holdsPhrase(entries.text, search)),
  )
}

/** The position of the turn that is being spoken at a moment of the session's one timeline, or was last before it. */
export function positionAtTime(
  database: Database,
  sessionId: string,
  recordings: readonly PlacedRecording[],
  atMs: number,
): number {
  const offsets = JSON.stringify(Object.fromEntries(recordings.map(({ id, offsetMs }) => [id, offsetMs])))
  const offset = sql`coalesce(json_extract(${offsets}, '$."' || ${turns.recordingId} || '"'), 0)`
  const last = database
    .select({ position: max(turns.position) })
    .from(turns)
    .where(and(eq(turns.sessionId, sessionId), sql`${turns.startMs} + ${offset} <= ${atMs}`))

  return last.get()?.position ?? 1
}

export function mainLanguage(database: Database, sessionId: string): string | null {
  const commonest = database
    .select({ language: turns.language })
    .from(turns)
    .where(and(eq(turns.sessionId, sessionId), lte(turns.position, TURNS_THAT_TELL_LANGUAGE)))
    .groupBy(turns.language)
    .orderBy(desc(count()), asc(sql`min(${turns.position})`))

  return commonest.get()?.language ?? null
}
