import { type BigIntStats, realpathSync, statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { desc, eq } from 'drizzle-orm'
import { UsageError } from '../../../contracts/index.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { newId } from '../../transcripts/ids.js'
import { addRecording, type Recording } from '../../transcripts/recordings.js'
import { findSession } from '../../transcripts/sessions.js'
import { recordings } from '../../transcripts/tables.js'
import { currentJob } from '../jobs/rows.js'
import { inheritLocalOnly } from './privacy.js'

export interface MediaInput {
  /** Its real path. */
  path: string
  stats: BigIntStats
}

export function locateInput(workspace: Workspace, given: string): MediaInput {
  const stats = statSync(resolve(workspace.cwd, given), { bigint: true, throwIfNoEntry: false })
  if (stats?.isFile() || stats?.isDirectory())
    return { path: realpathSync.native(resolve(workspace.cwd, given)), stats }

  const message = stats ? 'It is neither a file nor a folder.' : 'There is no such file or folder.'
  throw new UsageError('INPUT_NOT_FOUND', message, {
    file: given,
    hint: 'Give an audio or video file, or a folder of chunks. `dragoman record --stdin` reads from a pipe.',
  })
}

/** The input's recording in the session that is named. With none named, its newest in any. */
export function knownRecording(database: Database, sourceKey: string, session?: string): Recording | undefined {
  const twins = database
    .select()
    .from(recordings)
    .where(eq(recordings.sourceKey, sourceKey))
    .orderBy(desc(recordings.createdAt))
  const sessionId = session === undefined ? undefined : findSession(database, session)?.id

  return twins.all().find((recording) => session === undefined || recording.sessionId === sessionId)
}

/** Call it in the transaction that adds the recording's first job. */
export function addFolderRecording(
  workspace: Workspace,
  database: Database,
  path: string,
  session?: string,
): Recording {
  const recording = { id: newId('rec'), kind: 'folder' as const, source: path, sourceKey: path }
  const added = addRecording(database, recording, { session, suggestedName: basename(path) }, workspace.clock.now())

  inheritLocalOnly(workspace, database, added.sessionId, path)
  return added
}

/** The job of the same input in another session, whose results need not be paid for again. */
export function donorFor(database: Database, sourceKey: string): string | undefined {
  const twin = knownRecording(database, sourceKey)
  return twin && currentJob(database, twin.id)?.id
}
