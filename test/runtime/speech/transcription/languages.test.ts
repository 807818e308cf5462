import { expect, test, vi } from 'vitest'
import { formatTurns } from '../../../../src/cli/print-sessions.js'
import { silentReporter } from '../../../../src/runtime/core/reporter.js'
import { showSession } from '../../../../src/runtime/speech/sessions/operations.js'
import { exportRecording } from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { Studio } from '../../../support/transcription.js'

const SPOKEN = [
  { text: 'Welcome.', language: 'en' },
  { text: 'Gracias.', language: 'es' },
  { text: 'Empecemos.', language: 'es' },
]

/** A talk in Spanish with an introduction in English. */
function introducedTalk() {
  const studio = new Studio([0, 1, 2])

  studio.engine.hook = (mark, { language, detectsLanguage }) => {
    const { text, language: heard } = SPOKEN[mark]!
    const isFixed = language !== undefined && !detectsLanguage
    return {
      segments: [{ start: 0, end: 1, text, language: isFixed ? undefined : heard }],
      language: language ?? heard,
    }
  }
  return studio
}

test('a recording is in the language that is spoken longest, and other turns name their own', async () => {
  const studio = introducedTalk()
  const info = vi.fn()
  const job = await studio.transcribe({}, studio.open({ reporter: { ...silentReporter, info } }))

  const exported = JSON.parse((await studio.perform(exportRecording, { id: job.recordingId, format: 'json' })).content)
  const page = await studio.perform(showSession, { session: job.sessionId })

  expect(info).toHaveBeenCalledWith('The language is Spanish (es), with passages in English (en).')
  expect(exported).toMatchObject({ language: 'es', turns: SPOKEN })
  expect(formatTurns(page.turns, page, null)).toMatch(/\[en\].* Welcome\.\n.*\[es\].* Gracias\./)
})

test('choosing the detected language transcribes again, once, if passages were read in another', async () => {
  const studio = introducedTalk()
  await studio.transcribe()
  await studio.transcribe({ language: 'es' })
  const { sessionId } = await studio.transcribe({ language: 'es' })
  const { turns } = await studio.perform(showSession, { session: sessionId })

  expect(studio.engine.received).toEqual([0, 1, 2, 0, 1, 2])
  expect(turns.map(({ language }) => language)).toEqual(['es', 'es', 'es'])
})
