import { expect, test } from 'vitest'
import type { EngineOptions } from '../../../../src/runtime/contracts/index.js'
import { resumeTranscription } from '../../../../src/runtime/speech/transcription/jobs/resume.js'
import { Studio } from '../../../support/transcription.js'
import { startHub } from '../../translator/models/hub.js'

test("recovery downloads a job's model only after a person has allowed that", async () => {
  const hub = await startHub()
  const studio = new Studio([1])
  Object.assign(studio.env, hub.env, { HOME: studio.root, DRAGOMAN_CACHE_DIR: studio.path('cache') })
  studio.engine.hook = async () => {
    const { models, signal } = studio.engine.opened.at(-1) as EngineOptions
    await models.ensure(hub.spec, signal)
    return undefined
  }

  const { id } = await studio.transcribe({ wait: false })
  expect(await resumeTranscription(studio.open())).toMatchObject([{ reason: { code: 'MODEL_NOT_DOWNLOADED' } }])
  expect(hub.requests).toEqual([])

  await studio.retry(id, { wait: false, download: true })
  expect(await resumeTranscription(studio.open())).toMatchObject([{ status: 'complete', waiting: null }])
})
