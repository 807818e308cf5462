import * as z from 'zod'
import { defineOperation } from '../../../core/operation.js'
import { transact } from '../../../core/store/sqlite/database.js'
import { readSurroundings } from '../../tracks/automation/unpause.js'
import { metadataWriteSchema, namesModel, writeMetadata } from '../../tracks/metadata.js'
import { afterSourceCommitted } from '../../tracks/source-hooks.js'
import { sessionSchema } from '../../tracks/views.js'
import { createSession, requireSession } from '../../transcripts/sessions.js'
import { deleteSession } from '../deletion.js'
import { currentView, openSession, sessionInput } from './shared.js'

export const newSession = defineOperation({
  name: 'sessions.create',
  description: 'Makes an empty session',
  writes: true,
  input: z.strictObject({ name: z.string(), metadata: metadataWriteSchema.default({}) }),
  result: sessionSchema,

  async run(workspace, { name, metadata }) {
    const database = await workspace.database()
    const surroundings = namesModel(metadata) ? await readSurroundings(workspace) : undefined

    const id = transact(database, () => {
      const session = createSession(database, { name }, workspace.clock.now())
      writeMetadata(workspace, database, session.id, metadata, surroundings)
      return session.id
    })
    return currentView(workspace, id)
  },
})

export const setSession = defineOperation({
  name: 'sessions.set',
  description: "Changes a session's title, tags or settings. Editing a translation setting takes its work up again",
  writes: true,
  input: z.strictObject({ session: sessionInput, metadata: metadataWriteSchema }),
  result: sessionSchema,

  async run(workspace, { metadata, ...input }) {
    const { database, session } = await openSession(workspace, input.session)
    const surroundings = namesModel(metadata) ? await readSurroundings(workspace) : undefined

    const isEdited = transact(database, () =>
      writeMetadata(workspace, database, requireSession(database, session.id).id, metadata, surroundings),
    )
    if (isEdited) await afterSourceCommitted(workspace, session.id)
    return currentView(workspace, session.id)
  },
})

export const removeSession = defineOperation({
  name: 'sessions.delete',
  description: 'Deletes a session with its turns, translations, recordings and stored audio',
  writes: true,
  input: z.object({ session: sessionInput }),
  result: z.object({ id: z.string(), name: z.string() }),

  async run(workspace, input) {
    const { session } = await openSession(workspace, input.session)
    const { id, name } = await deleteSession(workspace, session.id)
    return { id, name }
  },
})
