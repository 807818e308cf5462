import { desc } from 'drizzle-orm'
import * as z from 'zod'
import { defineOperation, type Operation } from '../../../core/operation.js'
import { rescueTail } from '../../audio/salvage.js'
import { deleteRecording } from '../../sessions/deletion.js'
import { adoptVersion, moveRecording } from '../../sessions/membership.js'
import { afterSourceCommitted } from '../../tracks/source-hooks.js'
import {
  audioFolder,
  millisecondsOf,
  recordingsOf,
  requireRecording,
  transcribedSamples,
} from '../../transcripts/recordings.js'
import { TRANSCRIPT_FORMATS } from '../../transcripts/render.js'
import { requireSession } from '../../transcripts/sessions.js'
import { recordings } from '../../transcripts/tables.js'
import { versionsOf } from '../../transcripts/versions.js'
import { assertNotCapturing, finishRecording } from '../intake/record.js'
import { jobsOf, unfinishedJob } from '../jobs/rows.js'
import { restoreChunks } from '../stages/broken-chunks.js'
import { proceed, waitSchema } from './jobs.js'
import { renderRecording, textOfRecording } from './recording-export.js'
import { jobSchema, recordingSchema, viewJob, viewRecording } from './views.js'

const id = z.string().describe("The recording's id, or the name of a session that has no other")
const recordingResult = z.object({ recording: recordingSchema })

const versionSchema = z.object({
  id: z.number(),
  kind: z.enum(['raw', 'polished', 'edited']),
  jobId: z.string(),
  parentId: z.number().nullable(),
  firstChunk: z.number(),
  segments: z.number(),
  createdAt: z.iso.datetime(),
})

export const listRecordings = defineOperation({
  name: 'recordings.list',
  description: "Lists recordings: the newest first, or one session's in their order",
  writes: false,
  input: z.object({ session: z.string().optional(), limit: z.int().positive().default(50) }),
  result: z.object({ recordings: z.array(recordingSchema) }),

  async run(workspace, { session, limit }) {
    if (!workspace.hasDatabase() && session === undefined) return { recordings: [] }

    const database = await workspace.database()
    const rows =
      session === undefined
        ? database.select().from(recordings).orderBy(desc(recordings.createdAt)).limit(limit).all()
        : recordingsOf(database, requireSession(database, session).id).slice(0, limit)

    return { recordings: await Promise.all(rows.map((row) => viewRecording(workspace, database, row))) }
  },
})

export const showRecording = defineOperation({
  name: 'recordings.show',
  description: 'Shows a recording, with its jobs and the versions of its text',
  writes: false,
  input: z.object({ id }),
  result: recordingResult.extend({ jobs: z.array(jobSchema), versions: z.array(versionSchema) }),

  async run(workspace, input) {
    const database = await workspace.database()
    const recording = requireRecording(database, input.id)

    return {
      recording: await viewRecording(workspace, database, recording),
      jobs: await Promise.all(jobsOf(database, recording.id).map((job) => viewJob(workspace, database, job))),
      versions: versionsOf(database, recording.id).map((version) =>
        versionSchema.parse({
          ...version,
          segments: version.segments.length,
          createdAt: new Date(version.createdAt).toISOString(),
        }),
      ),
    }
  },
})

export const exportRecording = defineOperation({
  name: 'recordings.export',
  description: "Returns a recording's transcript as text, subtitles or JSON",
  writes: false,
  input: z.object({
    id,
    format: z.enum(TRANSCRIPT_FORMATS).default('txt'),
    version: z
      .union([z.enum(['current', 'raw', 'polished']), z.coerce.number<number | string>().int().positive()], {
        error: 'A version is current, raw, polished or a number',
      })
      .default('current'),
  }),
  result: z.object({
    content: z.string(),
    turns: z.number().describe('How many it holds'),
    durationMs: recordingSchema.shape.durationMs,
    unfinishedJob: jobSchema.nullable().describe('A job whose text is not in the transcript yet'),
  }),

  async run(workspace, { format, version, ...input }) {
    const database = await workspace.database()
    const recording = requireRecording(database, input.id)
    const job = unfinishedJob(database, recording.id)
    const turns = textOfRecording(database, recording, version)

    return {
      content: renderRecording(workspace, database, recording, format, turns),
      turns: turns.length,
      durationMs: millisecondsOf(transcribedSamples(database, recording.id)),
      unfinishedJob: job ? await viewJob(workspace, database, job) : null,
    }
  },
})

export const adoptRecordingText = defineOperation({
  name: 'recordings.adopt',
  description: "Gives a recording's turns the polished text, or the raw text again. A person's edits stay",
  writes: true,
  input: z.object({ id, version: z.enum(['polished', 'raw']).default('polished') }),
  result: z.object({ changed: z.number(), keptEdits: z.number() }),

  async run(workspace, input) {
    const database = await workspace.database()
    const recording = requireRecording(database, input.id)
    // This throws if there is no such text.
    textOfRecording(database, recording, input.version)

    const adopted = adoptVersion(workspace, database, recording.id, input.version)
    if (adopted.changed > 0) await afterSourceCommitted(workspace, recording.sessionId)
    return adopted
  },
})

export const moveToSession = defineOperation({
  name: 'recordings.move',
  description: 'Moves a recording, with its turns, to the end of another session',
  writes: true,
  input: z.object({ id, session: z.string().describe('It is made if need be') }),
  result: recordingResult,

  async run(workspace, input) {
    const database = await workspace.database()
    const { from, to } = moveRecording(workspace, database, input.id, input.session)

    for (const sessionId of new Set([to.sessionId, from.sessionId])) await afterSourceCommitted(workspace, sessionId)
    return { recording: await viewRecording(workspace, database, to) }
  },
})

export const repairRecording = defineOperation({
  name: 'recordings.repair',
  description: "Rescues the end of a capture that was cut off, or cuts an import's broken chunks from its file again",
  writes: true,
  input: z.object({ id }),
  result: recordingResult.extend({
    rescued: z.object({ chunk: z.string(), original: z.string(), audioMs: z.number() }).nullable(),
    restored: z.number().describe('Chunks that were cut from the imported file again'),
  }),

  async run(workspace, input) {
    const database = await workspace.database()
    const recording = requireRecording(database, input.id)
    await assertNotCapturing(workspace, recording.id)
    const restored = await restoreChunks(workspace, database, recording, workspace.signal)
    const rescue = await rescueTail(audioFolder(workspace, recording), recording.sound?.channels)

    return {
      recording: await viewRecording(workspace, database, recording),
      restored,
      rescued: rescue
        ? { chunk: rescue.chunk, original: rescue.original, audioMs: millisecondsOf(rescue.samples) }
        : null,
    }
  },
})

export const finishOpenRecording = defineOperation({
  name: 'recordings.finish',
  description: 'Seals an open recording with the chunks that it has, and completes its transcript',
  writes: true,
  input: z.object({ id, wait: waitSchema }),
  result: z.object({ job: jobSchema }),

  async run(workspace, input) {
    const recording = requireRecording(await workspace.database(), input.id)
    return proceed(workspace, await finishRecording(workspace, recording), input.wait)
  },
})

export const removeRecording = defineOperation({
  name: 'recordings.delete',
  description: "Deletes a recording with its turns, versions, jobs and stored audio. The user's own files stay",
  writes: true,
  input: z.object({ id }),
  result: z.object({ id: z.string(), sessionId: z.string() }),

  async run(workspace, input) {
    const deleted = await deleteRecording(workspace, input.id)

    await afterSourceCommitted(workspace, deleted.sessionId)
    return { id: deleted.id, sessionId: deleted.sessionId }
  },
})

export const recordingOperations: readonly Operation[] = [
  listRecordings,
  showRecording,
  exportRecording,
  adoptRecordingText,
  moveToSession,
  repairRecording,
  finishOpenRecording,
  removeRecording,
]
