import { chmodSync, existsSync, readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { wavOf } from '../../../../src/runtime/contracts/index.js'
import { resumeTranscription } from '../../../../src/runtime/speech/transcription/jobs/resume.js'
import { simulator } from '../../../support/provider.js'
import { concatenate } from '../../../support/speech.js'
import { marked, Studio, said, until } from '../../../support/transcription.js'

describe.each(['before', 'after'])('a process that is killed just %s any commit', (side) => {
  test('loses no result, repeats none, and ends with the same stored outcome', async () => {
    const provider = await simulator({ answer: ({ texts }) => texts.map((text) => text.toUpperCase()) })
    const settings = { providers: { own: { base_url: provider.url } }, transcription: { polish: 'own/model' } }
    const stages = new Set<unknown>()

    for (let commit = 1; ; commit++) {
      const studio = new Studio().forCommands(settings)
      studio.write('talk.wav', wavOf(concatenate(marked(1, 30), marked(2))))
      studio.env.DIE_AT_COMMIT = `${commit} ${side}`
      const { signal, exitCode } = await studio.run('transcribe', 'talk.wav')
      if (exitCode === 0) break
      expect(signal).toBe('SIGKILL')

      const [job] = await studio.jobs()
      stages.add(job?.stage)
      studio.configure(settings)
      await resumeTranscription(studio.open())
      const finished = await studio.transcribe({ path: 'talk.wav' })

      expect(finished).toMatchObject({ id: job?.id ?? finished.id, stage: 'complete', sessionName: 'talk' })
      expect(studio.engine.received).toEqual([1, 2].slice(job?.chunksDone))
      expect(await studio.versions()).toEqual(['1 raw', '2 polished'])
      expect(await studio.query('select id, text, recording_id, session_id from turns')).toEqual(
        said(1, 2).map((text, at) => ({
          id: at + 1,
          text,
          recording_id: finished.recordingId,
          session_id: finished.sessionId,
        })),
      )
      expect(await studio.query('select title from sessions')).toEqual([{ title: 'Chunk 1. Chunk 2.' }])
      expect(readdirSync(studio.path('.dragoman/state/audio'))).toEqual([finished.recordingId])
    }

    expect([...stages]).toEqual([undefined, 'transcribing', 'publishing', 'polishing', 'incorporating', 'complete'])
  }, 300_000)
})

describe('the crash-loop guard', () => {
  /** A job whose owner has died in its second chunk. */
  async function crashed() {
    const studio = new Studio([1, 2, 3]).forCommands()
    studio.env.ENGINE_DIE_AT = '2'
    await studio.run('transcribe', 'audio')
    studio.configure({})
    return studio
  }

  async function recoverAndStopAt(studio: Studio, mark: number) {
    const stop = new AbortController()
    studio.engine.hook = (heard) => void (heard === mark && stop.abort(new Error('Cut off')))
    await expect(resumeTranscription(studio.open({ signal: stop.signal }))).rejects.toThrow('Cut off')
    studio.engine.hook = undefined
  }

  test('shows a dead owner at once, with a total that is incomplete', async () => {
    expect(await (await crashed()).jobs()).toMatchObject([
      { status: 'interrupted', chunksDone: 1, timingIncomplete: true },
    ])
  })

  test.each(['retry', 'transcribe'])('allows one resumption without progress, and then needs %s', async (command) => {
    const studio = await crashed()
    await recoverAndStopAt(studio, 2)
    const [job] = await resumeTranscription(studio.open())

    expect(job).toMatchObject({ status: 'paused', recoveries: 1, reason: { code: 'CRASH_LOOP' } })
    expect(await resumeTranscription(studio.open())).toEqual([])

    const asked =
      command === 'retry' ? await studio.retry(job!.id, { wait: false }) : await studio.transcribe({ wait: false })
    expect(asked).toMatchObject({ status: 'queued', recoveries: 0 })
    expect(await resumeTranscription(studio.open())).toMatchObject([{ status: 'complete', timingIncomplete: true }])
    expect(studio.engine.received).toEqual([2, 2, 3])
  })

  test('is reset by progress', async () => {
    const studio = await crashed()
    await recoverAndStopAt(studio, 3)

    expect(await resumeTranscription(studio.open())).toMatchObject([{ status: 'complete' }])
  })

  test('lets two recoveries at once do the work once', async () => {
    const studio = await crashed()
    const both = await Promise.all([resumeTranscription(studio.open()), resumeTranscription(studio.open())])

    expect([both.flat().length, studio.engine.received]).toEqual([1, [2, 3]])
  })
})

test('recovery with nothing to do makes no database', async () => {
  const studio = new Studio()

  expect(await resumeTranscription(studio.open())).toEqual([])
  expect(existsSync(studio.path('.dragoman'))).toBe(false)
})

test('the hold that keeps the machine awake ends with an owner that is killed', async () => {
  const studio = new Studio([1]).forCommands()
  // Stand-ins for the system's programs: they note when the command that they are given starts and ends.
  for (const program of ['systemd-inhibit', 'caffeinate']) {
    studio.write(`bin/${program}`, '#!/bin/sh\nfor last; do :; done\ntouch held\n"$last"\ntouch released\n')
    chmodSync(studio.path(`bin/${program}`), 0o755)
  }
  Object.assign(studio.env, {
    PATH: `${studio.path('bin')}:${studio.env.PATH}`,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${studio.path('bus')}`,
    ENGINE_HANG_AT: '1',
  })

  const child = studio.run('transcribe', 'audio')
  await until(() => studio.logged.length > 0 && existsSync(studio.path('held')))
  expect(existsSync(studio.path('released'))).toBe(false)

  child.kill('SIGKILL')
  expect(await until(() => existsSync(studio.path('released')))).toBe(true)
})
