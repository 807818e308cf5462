import { readdirSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { wavOf } from '../../../../src/runtime/contracts/index.js'
import { deleteSession } from '../../../../src/runtime/speech/sessions/deletion.js'
import { appendTurns, correctTurn, spliceTurns } from '../../../../src/runtime/speech/sessions/source.js'
import { moveToSession, removeRecording } from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { timelineOf } from '../../../../src/runtime/speech/transcripts/recordings.js'
import {
  countTurns,
  createSession,
  readTurns,
  requireSession,
} from '../../../../src/runtime/speech/transcripts/sessions.js'
import { marked, Studio, said } from '../../../support/transcription.js'

async function setUp() {
  const workspace = new Studio().open()
  const database = await workspace.database()
  return { workspace, database, id: createSession(database, { name: 'standup' }, 0).id }
}

test('turns behave as a list, and the change counter finds exactly what is new', async () => {
  const { workspace, database } = await setUp()
  let serial = 0

  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), fc.nat(), fc.nat(3), fc.nat(3)), { maxLength: 8 }), (steps) => {
      const { id } = createSession(database, { name: `session ${++serial}` }, 0)
      const model: string[] = []

      for (const [corrects, place, removals, additions] of steps) {
        const after = requireSession(database, id).lastChange
        const at = place % (model.length + 1)
        const turn = corrects ? readTurns(database, id, { after: at, limit: 1 })[0] : undefined
        const texts = Array.from({ length: turn ? 1 : additions }, () => `Text ${++serial}`)
        const remove = model.splice(at, turn ? 1 : removals, ...texts).length

        if (turn) correctTurn(workspace, database, id, { turnId: turn.id, text: texts[0]! })
        else spliceTurns(workspace, database, id, { at: at + 1, remove, added: texts.map((text) => ({ text })) })

        const changed = readTurns(database, id).filter(({ change }) => change > after)
        expect(changed.map(({ text }) => text)).toEqual(texts)
        expect(readTurns(database, id).map(({ position, text }) => [position, text])).toEqual(
          model.map((text, index) => [index + 1, text]),
        )
        expect(countTurns(database, id)).toBe(model.length)
      }
    }),
    { numRuns: 30 },
  )
})

test('a stale edit is refused, and the same text makes no revision', async () => {
  const { workspace, database, id } = await setUp()
  const [turn] = appendTurns(workspace, database, id, [{ text: 'Friday.' }])
  const correct = (text: string, revision?: number) =>
    correctTurn(workspace, database, id, { turnId: turn!.id, text, revision })

  expect(correct('Monday.', 1)).toMatchObject({ revision: 2, edited: true })
  expect(correct('Monday.').revision).toBe(2)
  expect(() => correct('Sunday.', 1)).toThrow(expect.objectContaining({ code: 'STALE_EDIT' }))
  expect(() => correct(' \n')).toThrow(expect.objectContaining({ code: 'TURN_EMPTY' }))
  expect(() => correct('x'.repeat(2 ** 20 + 1))).toThrow(expect.objectContaining({ code: 'TURN_TOO_LARGE' }))
})

test('a recording takes its turns along when it moves, and its audio when it is deleted', async () => {
  const studio = new Studio([1, 2])
  studio.write('talk.wav', wavOf(marked(3)))
  const talk = await studio.transcribe({ path: 'talk.wav' })
  const folder = await studio.transcribe()
  const database = await studio.open().database()

  await studio.perform(moveToSession, { id: talk.recordingId, session: 'audio' })
  expect(await studio.texts()).toEqual(said(1, 2, 3))
  expect(timelineOf(database, folder.sessionId).map(({ offsetMs }) => offsetMs)).toEqual([0, 2000])

  await studio.perform(removeRecording, { id: folder.recordingId })
  expect(await studio.query('select position, text from turns')).toEqual([{ position: 1, text: 'Chunk 3.' }])
  expect(readdirSync(studio.path('audio'))).toHaveLength(2)

  await deleteSession(studio.open(), 'audio')
  expect([await studio.jobs(), readdirSync(studio.path('.dragoman/state/audio'))]).toEqual([[], []])
})

test('a session that is named after a file has its accents as they are typed', async () => {
  const studio = new Studio()
  studio.write('Cafe\u0301.wav', wavOf(marked(1)))

  expect((await studio.transcribe({ path: 'Cafe\u0301.wav' })).sessionName).toBe('Caf\u00e9')
})
