// What people have made of the turns that a new generation replaces: their corrections and their translations.
import { eq } from 'drizzle-orm'
import { DragomanError } from '../../../contracts/index.js'
import { addTo, groupBy } from '../../../core/collections.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { turnsOfRange } from '../../sessions/membership.js'
import { type NewTurn, spliceTurns } from '../../sessions/source.js'
import { liftTranslations, readEntries, tracksOf } from '../../tracks/tracks.js'
import type { Recording } from '../../transcripts/recordings.js'
import { type Turn, timedTextOf } from '../../transcripts/sessions.js'
import { type TimedText, versions } from '../../transcripts/tables.js'
import { addVersion, originOf, versionOfJob } from '../../transcripts/versions.js'
import type { TranscriptionJob } from '../jobs/rows.js'

/** The same words at another place in the recording are another turn. Engines differ by up to a chunk. */
const FARTHEST_MS = 30_000

/** Puts a job's turns in the place of its range's. A turn whose text stays the same keeps its translations. */
export function replaceTurns(
  workspace: Workspace,
  database: Database,
  job: TranscriptionJob,
  recording: Recording,
  fresh: readonly NewTurn[],
): void {
  const { at, turns } = turnsOfRange(database, recording, job.firstChunk)
  const predecessors = findPredecessors(turns, fresh)
  assertEditsKept(database, job, recording, turns, new Set(predecessors.values()))

  const putTranslationsDown = liftTranslations(database, recording.sessionId, [...predecessors.values()])
  const added = fresh.map((turn, index) => ({ ...turn, edited: predecessors.get(index)?.edited }))
  const made = spliceTurns(workspace, database, recording.sessionId, { at, remove: turns.length, added })

  putTranslationsDown([...predecessors.keys()].map((index) => made[index] as Turn))
}

/** Lets a job replace turns that a person has edited, by saving them, as they are now, in a version of their own. */
export function setEditsAside(database: Database, job: TranscriptionJob, recording: Recording, now: number): void {
  const { turns } = turnsOfRange(database, recording, job.firstChunk)
  const segments = withTranslations(database, recording, turns)
  if (!turns.some(({ edited }, index) => edited || segments[index]?.translations)) return

  const earlier = versionOfJob(database, job.id, 'edited')
  if (earlier) database.delete(versions).where(eq(versions.id, earlier.id)).run()

  addVersion(database, { ...originOf(job, now), kind: 'edited', parentId: turns[0]?.versionId, segments })
}

/** By the index of a fresh turn, the old one with its text. Of several such, each must be the other's nearest. */
function findPredecessors(old: readonly Turn[], fresh: readonly NewTurn[]): Map<number, Turn> {
  const oldByText = groupBy(old, ({ text }) => text)
  const freshByText = groupBy(fresh, ({ text }) => text)
  const predecessors = new Map<number, Turn>()

  for (const [index, turn] of fresh.entries()) {
    const candidate = nearest(turn, oldByText.get(turn.text))
    if (candidate && nearest(candidate, freshByText.get(turn.text)) === turn) predecessors.set(index, candidate)
  }
  return predecessors
}

function nearest<Other extends NewTurn>(turn: NewTurn, others: readonly Other[] = []): Other | undefined {
  const distance = (other: NewTurn): number => Math.abs((other.startMs ?? 0) - (turn.startMs ?? 0))
  return others.filter((other) => distance(other) <= FARTHEST_MS).sort((a, b) => distance(a) - distance(b))[0]
}

function assertEditsKept(
  database: Database,
  job: TranscriptionJob,
  recording: Recording,
  turns: readonly Turn[],
  kept: ReadonlySet<Turn>,
): void {
  const segments = withTranslations(database, recording, turns)
  const edits = turns.filter((turn, index) => !kept.has(turn) && (turn.edited || segments[index]?.translations)).length
  if (edits === 0) return

  const setAside = versionOfJob(database, job.id, 'edited')
  if (JSON.stringify(setAside?.segments) === JSON.stringify(segments)) return

  const message = `A person has corrected or translated ${edits} of the turns that this job would replace.`
  throw new DragomanError('EDIT_CONFLICT', message, {
    hint: `\`dragoman jobs retry ${job.id} --overwrite\` replaces them and keeps them as a version; \`jobs cancel\` leaves them.`,
  })
}

/** Only people's translations count, those of earlier revisions too. */
function withTranslations(database: Database, { sessionId }: Recording, turns: readonly Turn[]): TimedText[] {
  const byTurn = new Map<number, NonNullable<TimedText['translations']>>()

  for (const track of tracksOf(database, sessionId)) {
    for (const { turnId, origin, text } of readEntries(database, track, turns)) {
      if (origin === 'person') addTo(byTurn, turnId, { language: track.language, text })
    }
  }
  return turns.map((turn) => ({ ...timedTextOf(turn), translations: byTurn.get(turn.id) }))
}
