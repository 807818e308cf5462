import { describe, expect, it } from 'vitest'
import { builtin } from '../../../../src/plugins/builtin.js'
import { perform } from '../../../../src/runtime/core/operation.js'
import {
  newSession,
  repairProvider,
  retrySession,
  setSession,
  translateSession,
} from '../../../../src/runtime/speech/sessions/operations.js'
import { resumeSessions } from '../../../../src/runtime/speech/tracks/resume.js'
import { barrier } from '../../../support/provider.js'
import { accent } from '../../../support/simulator.js'
import { Studio } from '../../../support/transcription.js'
import { AUTOMATIC, Desk, HostedProvider, sentences } from './desk.js'

const HOSTED = { model: 'hosted/large', providers: { hosted: { concurrency: 1 } } }

it('a mistyped or removed provider does not hand the text to the default one', async () => {
  const desk = await Desk.open()
  desk.configure({ ...HOSTED, providers: { box: { base_url: desk.provider.env.OPENAI_BASE_URL } } })
  await desk.create('talk', { ...AUTOMATIC, translation_model: 'box/small' })
  await expect(desk.set({ translation_model: 'bocks/small' })).rejects.toMatchObject({ code: 'MODEL_UNSUPPORTED' })

  desk.configure(HOSTED)
  await desk.append('Private')

  expect(await desk.automation()).toMatchObject({ state: 'blocked', reason: 'TRANSLATION_CONFIG_ERROR' })
  expect(desk.hosted.requests).toEqual([])
})

describe('with local_only', () => {
  it.each([
    ['on the session', { local_only: true }, {}],
    ['as the default for sessions', {}, { sessions: { local_only: true } }],
    [
      'at the root, which a session cannot turn off',
      { local_only: false },
      { local_only: true, sessions: { local_only: false } },
    ],
  ])('%s, no route of translation reaches a hosted provider', async (_, metadata, settings) => {
    const desk = await Desk.withTalk(metadata, { ...HOSTED, ...settings })
    const refusal = { code: 'LOCAL_ONLY' }

    await desk.append('Private')
    await desk.correct(1, 'Still private')
    await desk.perform(retrySession)
    await desk.perform(repairProvider, { provider: 'hosted' })
    await expect(desk.perform(translateSession)).rejects.toMatchObject(refusal)
    await expect(desk.perform(translateSession, { model: 'hosted/other', language: 'fr' })).rejects.toMatchObject(
      refusal,
    )
    await desk.execute("update translation_automation set state = 'pending'")
    await resumeSessions(desk.runtime)
    await desk.execute("update translation_automation set state = 'running'")
    await desk.serve()
    await desk.settle()

    expect(await desk.automation()).toMatchObject({ state: 'blocked', reason: 'TRANSLATION_PRIVACY_ERROR' })
    expect(desk.hosted.requests).toEqual([])
  })

  it('a provider on loopback is used', async () => {
    const desk = await Desk.withTalk({ local_only: true })
    await desk.append('Private')

    expect(await desk.translations()).toEqual([accent('Private')])
  })

  it.each([
    ['an automatic pass, by the session', true, (desk: Desk) => desk.set({ local_only: true })],
    ['an automatic pass, by L10N.md', true, (desk: Desk) => desk.configure({ ...HOSTED, local_only: true })],
    ['a manual pass, by the session', false, (desk: Desk) => desk.set({ local_only: true })],
    ['a manual pass, by L10N.md', false, (desk: Desk) => desk.configure({ ...HOSTED, local_only: true })],
  ])('turned on during %s, the next batch is not sent', async (_, isAutomatic, turnOn) => {
    const desk = await Desk.withTalk({ auto_translate: isAutomatic }, HOSTED)
    const request = barrier()
    desk.hosted.onRequest = () => request.wait()
    await desk.serve()
    await desk.append(sentences(24))
    const manual = isAutomatic ? undefined : desk.perform(translateSession).catch(() => {})

    await request.reached
    await turnOn(desk)
    request.open()
    await manual
    await desk.settle()

    expect(desk.hosted.requests).toHaveLength(1)
    expect((await desk.jobs()).at(-1)?.error?.code).toBe('LOCAL_ONLY')
    expect((await desk.show()).tracks[0]?.translated).toBe(8)
  })

  it('turned on while the provider is being opened, nothing is sent', async () => {
    const desk = await Desk.withTalk({}, HOSTED)
    const opening = barrier()
    await desk.serve()
    desk.hosted.onConnect = () => opening.wait()
    await desk.append('Private')

    await opening.reached
    await desk.set({ local_only: true })
    opening.open()
    await desk.settle()

    expect(desk.hosted.requests).toEqual([])
    expect(await desk.state()).toBe('blocked')
  })
})

describe("a session's own local_only", () => {
  async function privateStudio(settings: object) {
    const studio = new Studio([1, 2])
    const hosted = new HostedProvider()
    studio.configure(settings)
    const workspace = studio.open({ plugins: [studio.engine.plugin, { providers: [hosted.entry] }, builtin] })
    await perform(workspace, newSession, { name: 'talk', metadata: { ...AUTOMATIC, local_only: true } })

    return { studio, hosted, workspace, transcribe: () => studio.transcribe({ session: 'talk' }, workspace) }
  }

  it('keeps its audio from a hosted engine', async () => {
    const { studio, transcribe } = await privateStudio({})
    studio.engine.endpoint = new URL('https://hosted.invalid')

    expect((await transcribe()).reason?.code).toBe('LOCAL_ONLY')
    expect(studio.engine.requests).toEqual([])
  })

  it('turned on during a transcription, keeps the next chunk from a hosted engine', async () => {
    const { studio, workspace, transcribe } = await privateStudio({ model: 'pseudo' })
    const setLocalOnly = (local_only: boolean) =>
      perform(workspace, setSession, { session: 'talk', metadata: { local_only } })
    studio.engine.endpoint = new URL('https://hosted.invalid')
    await setLocalOnly(false)
    const first = studio.engine.holdAt(1)
    const job = transcribe()

    await first.reached
    await setLocalOnly(true)
    first.open()

    expect((await job).reason?.code).toBe('LOCAL_ONLY')
    expect(studio.engine.received).toEqual([1])
  })

  it.each([{ polish: true }, { title_model: 'hosted/large' }, {}])(
    'keeps its transcript from a hosted model, with %j',
    async (transcription) => {
      const { studio, hosted, transcribe } = await privateStudio({ model: 'hosted/large', transcription })
      await transcribe()

      expect(studio.engine.received).toEqual([1, 2])
      expect(hosted.requests).toEqual([])
    },
  )
})
