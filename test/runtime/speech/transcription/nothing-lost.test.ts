import { readFileSync, rmSync, truncateSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { wavOf } from '../../../../src/runtime/contracts/index.js'
import { editTranslation, exportSession, showSession } from '../../../../src/runtime/speech/sessions/operations.js'
import { restartTranscription, showJob } from '../../../../src/runtime/speech/transcription/operations/jobs.js'
import {
  exportRecording,
  repairRecording,
  showRecording,
} from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { marked, Studio, said } from '../../../support/transcription.js'

const turnsOf = async (studio: Studio, session = 'audio') =>
  (await studio.perform(showSession, { session, language: 'de' })).turns

test("a segment's words, language and speaker outlast a pause, and are timed like their turn in every export", async () => {
  const studio = new Studio([1, 2, 3])
  const words = [{ text: 'Hola.', start: 0.25, end: 0.75, confidence: 0.5 }]
  studio.engine.hook = (mark) => {
    if (mark === 3) throw new Error('The engine broke')
    return mark === 2 ? { segments: [{ ...words[0]!, words, language: 'es', speaker: 'B' }] } : undefined
  }
  const { id } = await studio.transcribe({ language: 'en' })
  studio.engine.hook = undefined
  await studio.retry(id)

  const turn = { language: 'es', speaker: 'B', words: [{ text: 'Hola.', startMs: 1250, endMs: 1750, confidence: 0.5 }] }
  const exported = [
    await studio.perform(exportSession, { session: 'audio', format: 'json' }),
    await studio.perform(exportRecording, { id: 'audio', format: 'json' }),
  ]
  expect(await turnsOf(studio)).toMatchObject([{ language: 'en', words: null }, turn, { speaker: null }])
  for (const { content } of exported) expect(JSON.parse(content).turns[1]).toMatchObject(turn)
})

test('an engine finishes a job that its earlier decoder began, with the chunks kept', async () => {
  const studio = new Studio([1, 2])
  studio.engine.failAt(2)
  const { id } = await studio.transcribe()

  studio.engine.decoder = 'counting 2'
  expect((await studio.retry(id)).reason?.code).toBe('DECODER_CHANGED')

  studio.engine.earlierDecoders = ['counting']
  expect([(await studio.retry(id)).status, studio.engine.received]).toEqual(['complete', [1, 2, 2]])
})

describe('transcribing again', () => {
  async function withTranslatedTurn() {
    const studio = new Studio([1, 2])
    const { id } = await studio.transcribe()
    const translate = async (text: string) =>
      studio.perform(editTranslation, {
        session: 'audio',
        turnId: (await turnsOf(studio))[1]!.id,
        language: 'de',
        text,
      })
    const restart = async () => (await studio.perform(restartTranscription, { id, wait: true })).job

    await translate('Stück zwei.')
    return { studio, translate, restart }
  }

  test("keeps a person's translation with a turn whose text is the same, though the turn moves", async () => {
    const { studio, restart } = await withTranslatedTurn()
    studio.engine.hook = (mark) => (mark === 1 ? { segments: [] } : undefined)

    expect((await restart()).status).toBe('complete')
    expect(await turnsOf(studio)).toMatchObject([{ translation: { text: 'Stück zwei.', origin: 'person' } }])
  })

  test('stops for one whose turn changes, and keeps its latest wording in a version when told to go on', async () => {
    const { studio, translate, restart } = await withTranslatedTurn()
    studio.engine.hook = (mark) => (mark === 2 ? { segments: [{ start: 0, end: 1, text: 'Other.' }] } : undefined)

    const job = await restart()
    expect([job.reason?.code, await studio.texts()]).toEqual(['EDIT_CONFLICT', said(1, 2)])

    await studio.retry(job.id, { overwrite: true, wait: false })
    await translate('Teil zwei.')
    expect((await studio.retry(job.id)).reason?.code).toBe('EDIT_CONFLICT')
    expect((await studio.retry(job.id, { overwrite: true })).status).toBe('complete')

    const { versions } = await studio.perform(showRecording, { id: 'audio' })
    const version = versions.find(({ kind }) => kind === 'edited')?.id
    const { content } = await studio.perform(exportRecording, { id: 'audio', format: 'json', version })
    expect(JSON.parse(content).turns[1].translations).toEqual([{ language: 'de', text: 'Teil zwei.' }])
  })
})

describe('a broken chunk', () => {
  /** An import of three chunks that is paused at the second, whose stored file is then cut short. */
  async function brokenImport() {
    const studio = new Studio()
    studio.write('talk.wav', wavOf(Int16Array.from([...marked(1, 30), ...marked(2, 30), ...marked(3, 2)])))
    studio.engine.failAt(2)

    const job = await studio.transcribe({ path: 'talk.wav' })
    const chunk = studio.path(studio.chunkPath(1, `.dragoman/state/audio/${job.recordingId}`))
    const whole = readFileSync(chunk)
    truncateSync(chunk, 1000)
    return { studio, job, chunk, whole }
  }

  test('of an import is cut from its file again by a retry, a restart or a repair', async () => {
    const { studio, job, chunk, whole } = await brokenImport()
    expect((await studio.retry(job.id)).status).toBe('complete')
    expect([await studio.texts(), studio.engine.received]).toEqual([said(1, 2, 3), [1, 2, 2, 3]])

    rmSync(chunk)
    expect((await studio.perform(restartTranscription, { id: job.id, wait: true })).job.status).toBe('complete')

    truncateSync(chunk, 1000)
    expect(await studio.perform(repairRecording, { id: 'talk' })).toMatchObject({ restored: 1, rescued: null })
    expect(readFileSync(chunk).equals(whole)).toBe(true)
  })

  test('is not taken from a file that has changed, and can be skipped', async () => {
    const { studio, job } = await brokenImport()
    studio.write('talk.wav', wavOf(marked(9, 62)))

    expect((await studio.retry(job.id)).reason).toMatchObject({
      code: 'CHUNK_BROKEN',
      hint: expect.stringContaining('--skip-broken'),
    })
    await studio.retry(job.id, { skipBroken: true })

    expect(await turnsOf(studio, 'talk')).toMatchObject([
      { text: 'Chunk 1.' },
      { text: '[audio missing]', startMs: 30_000, endMs: 60_000 },
      { text: 'Chunk 3.', startMs: 60_000 },
    ])
    expect((await studio.perform(showJob, { id: job.id })).chunks.map(({ skipped }) => skipped)).toEqual([
      false,
      true,
      false,
    ])
  })

  test('of a folder is skipped for as long as its header says, and stays as it is', async () => {
    const studio = new Studio()
    studio.addChunks([1, marked(2, 5), 3])
    truncateSync(studio.path(studio.chunkPath(1)), 1000)
    await studio.retry((await studio.transcribe()).id, { skipBroken: true })

    studio.addChunks([4], 3)
    await studio.transcribe()

    expect((await turnsOf(studio)).map(({ startMs }) => startMs)).toEqual([0, 1000, 6000, 7000])
    expect(readFileSync(studio.path(studio.chunkPath(1)))).toHaveLength(1000)
  })

  test('that was transcribed before it broke keeps its text when it is skipped', async () => {
    const studio = new Studio([1, 2])
    studio.engine.failAt(2)
    const { id } = await studio.transcribe()
    rmSync(studio.path(studio.chunkPath(0)))
    await studio.retry(id, { skipBroken: true })

    expect(await studio.texts()).toEqual(said(1, 2))
  })
})
