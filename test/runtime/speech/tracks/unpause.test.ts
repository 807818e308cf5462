import { describe, expect, it } from 'vitest'
import { ProviderError } from '../../../../src/runtime/contracts/index.js'
import {
  cancelSession,
  repairProvider,
  retrySession,
  translateSession,
} from '../../../../src/runtime/speech/sessions/operations.js'
import { unpauseWhereFixed } from '../../../../src/runtime/speech/tracks/automation/unpause.js'
import { barrier } from '../../../support/provider.js'
import { accent } from '../../../support/simulator.js'
import { AUTOMATIC, Desk } from './desk.js'

/** "talk" has failed once and waits, or is blocked, while its provider is well again. */
async function failed(status: number, metadata: object = {}, settings: object = {}) {
  const desk = await Desk.withTalk(metadata, settings)
  desk.answer({ status })
  await desk.append('Hello')
  desk.answer(undefined)
  return desk
}

describe('a settings edit', () => {
  it.each([
    { auto_translate: true },
    { translation_language: 'fr' },
    { translation_provider: 'openai' },
    { translation_model: 'other' },
    { local_only: true },
  ])('%j takes the work up again with the count at zero', async (edit) => {
    const desk = await failed(503)
    await desk.serve()
    await desk.settle()
    const lease = await desk.occupy()

    const { metadata } = await desk.set(edit)
    expect(metadata.translation_automation).toMatchObject({
      state: 'pending',
      attempts: 0,
      next_retry_at: null,
      reason: null,
    })

    await lease.release()
    await desk.settle()
    expect(await desk.translations()).toEqual([accent('Hello')])
    expect(await desk.statuses()).toEqual(['failed', 'completed'])
  })

  it('of tags, title, retention or presentation resets nothing, and nor does a value that stays the same', async () => {
    const desk = await failed(503)
    const waiting = await desk.automation()
    await desk.set({ tags: ['a'], title: 'T', retention_days: 3, presentation: 'source', translation_language: 'de' })

    expect(await desk.automation()).toEqual(waiting)
    expect(desk.provider.ledger.requests).toBe(1)
  })

  it('is not undone by the failure of a pass that began before it', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    const request = desk.holdRequest({ status: 401 })
    await desk.append('Hello')

    await request.reached
    await desk.set({ translation_model: 'other' })
    request.open()
    await desk.settle()

    expect(await desk.state()).toBe('completed')
    expect((await desk.show()).turns[0]?.translation?.model).toBe('openai/other')
  })

  it('that turns auto_translate on translates what is there already', async () => {
    const desk = await Desk.withTalk({ auto_translate: false })
    await desk.append('Hello')
    await desk.perform(retrySession)

    expect(await desk.translations()).toEqual([accent('Hello')])
  })

  it('is refused whole for a provider that does not exist, or that its model contradicts', async () => {
    const desk = await Desk.withTalk({ translation_provider: 'openai' })

    await expect(desk.set({ title: 'T', translation_provider: 'nobody' })).rejects.toMatchObject({
      code: 'MODEL_UNSUPPORTED',
    })
    await expect(desk.set({ translation_model: 'local' })).rejects.toMatchObject({ code: 'MODEL_AMBIGUOUS' })
    expect(await desk.show()).toMatchObject({ title: null, effective: { model: 'openai/sim' } })
  })
})

describe('repairing a provider', () => {
  it('by command wakes its unfinished and blocked sessions, and no others', async () => {
    const desk = await Desk.open()
    const sessions = {
      completed: AUTOMATIC,
      unmarked: {},
      names: { ...AUTOMATIC, translation_provider: 'openai' },
      inherits: AUTOMATIC,
      elsewhere: { ...AUTOMATIC, translation_model: 'hosted/large' },
      disabled: AUTOMATIC,
      cancelled: AUTOMATIC,
    }
    desk.hosted.onRequest = () => Promise.reject(new ProviderError('PROVIDER_AUTH', 'No'))
    for (const [name, metadata] of Object.entries(sessions)) {
      await desk.create(name, metadata)
      await desk.append(`Said in ${name}`, name)
      desk.answer({ status: name === 'names' ? 503 : 402 })
    }
    await desk.set({ auto_translate: false }, 'disabled')
    await desk.perform(cancelSession, { session: 'cancelled' })
    desk.answer(undefined)
    desk.provider.reset()

    expect(await desk.perform(repairProvider, { provider: 'openai' })).toMatchObject({ woken: 2 })
    expect(desk.provider.strings().sort()).toEqual(['Said in inherits', 'Said in names'])
    expect(await Promise.all(Object.keys(sessions).map((name) => desk.state(name)))).toEqual([
      'completed',
      undefined,
      'completed',
      'completed',
      'blocked',
      'disabled',
      'cancelled',
    ])
    await expect(desk.perform(repairProvider, { provider: 'opnai' })).rejects.toMatchObject({
      code: 'PROVIDER_UNKNOWN',
    })
  })

  it('with a new key wakes a blocked session at start-up, where the same key does not', async () => {
    const desk = await failed(401)
    await desk.restart()
    await desk.settle()
    expect(await desk.statuses()).toEqual(['failed'])

    await desk.restart({ env: { ...desk.env, OPENAI_API_KEY: 'sk-a-new-key' } })
    await desk.settle()
    expect(await desk.translations()).toEqual([accent('Hello')])
  })

  it('with a key that changes the implicit choice wakes the sessions that made it', async () => {
    const desk = await failed(401, {}, { model: undefined })
    await desk.restart({ env: { ...desk.env, HOSTED_KEY: 'key' } })
    await desk.settle()

    expect((await desk.show()).turns[0]?.translation?.model).toBe('hosted/large')
  })

  it('in L10N.md wakes its sessions, where an edit of another provider or of retention does not', async () => {
    const desk = await failed(404)
    await desk.serve()
    desk.configure({ providers: { deepl: { rpm: 5 } }, sessions: { retention_days: 9 }, targets: ['ja'] })
    await desk.settle(1000)
    expect(await desk.statuses()).toEqual(['failed'])

    desk.configure({ providers: { openai: { options: { temperature: 0 } } } })
    await desk.settle(1000)
    expect(await desk.state()).toBe('completed')
  })

  it('while a pass is failing under the old configuration is not missed', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    const request = desk.holdRequest({ status: 404 })
    await desk.append('Hello')

    await request.reached
    desk.configure({ model: 'openai/mended' })
    await desk.tick(1000)
    request.open()
    await desk.settle()

    expect((await desk.show()).turns[0]?.translation?.model).toBe('openai/mended')
  })
})

describe('an edit of a workspace default', () => {
  it('wakes the sessions that inherit it, and not those that override it or have nothing owned', async () => {
    const desk = await failed(404)
    desk.answer({ status: 404 })
    await desk.create('own', { ...AUTOMATIC, translation_model: 'openai/sim' })
    await desk.append('Own', 'own')
    await desk.create('unmarked', {})
    await desk.append('Unmarked', 'unmarked')
    desk.answer(undefined)
    await desk.serve()

    desk.configure({ sessions: { ...AUTOMATIC, translation_model: 'mended' } })
    await desk.settle(1000)

    expect([await desk.state(), await desk.state('own'), await desk.state('unmarked')]).toEqual([
      'completed',
      'blocked',
      undefined,
    ])
    expect(await desk.statuses('own')).toEqual(['failed'])
  })

  it('that turns auto_translate off disables waiting work, which stays so when it is turned on again', async () => {
    const desk = await failed(503, { auto_translate: null }, { sessions: AUTOMATIC })
    await desk.serve()
    desk.configure({})
    await desk.settle(1000)
    desk.configure({ sessions: AUTOMATIC })
    await desk.settle(60_000)

    expect(await desk.state()).toBe('disabled')
    expect(desk.provider.ledger.requests).toBe(1)
  })
})

describe('a page that was read earlier', () => {
  /** Holds a repair scan between its read of the blocked session "talk" and its write. */
  async function heldScan(settings: object) {
    const desk = await Desk.withTalk(
      { auto_translate: null, translation_model: 'hosted/large' },
      { sessions: AUTOMATIC },
    )
    desk.hosted.onRequest = () => Promise.reject(new ProviderError('PROVIDER_AUTH', 'No'))
    await desk.append('Hello')
    desk.hosted.onRequest = undefined
    desk.configure(settings)

    const gate = barrier()
    desk.hosted.onConnect = () => gate.wait()
    const scan = unpauseWhereFixed(desk.runtime, await desk.runtime.database())
    await gate.reached
    desk.hosted.onConnect = undefined

    return { desk, finish: () => Promise.all([scan, gate.open()]) }
  }

  it('cannot revive what was cancelled since', async () => {
    const { desk, finish } = await heldScan({ sessions: AUTOMATIC, providers: { hosted: { rpm: 60 } } })
    await desk.perform(cancelSession)
    await finish()

    expect(await desk.state()).toBe('cancelled')
  })

  it('cannot publish `disabled` over a newer enable', async () => {
    const { desk, finish } = await heldScan({})
    await desk.set({ auto_translate: true })
    await finish()

    expect(await desk.state()).toBe('completed')
  })
})

describe('`sessions translate`', () => {
  it.each([503, 401])(
    'works after an automatic %i, and leaves the budget as it is, whatever its own result',
    async (status) => {
      const desk = await failed(status)
      const before = await desk.automation()

      desk.answer({ status: 403 })
      await expect(desk.perform(translateSession)).rejects.toMatchObject({ code: 'PROVIDER_AUTH' })
      desk.answer(undefined)
      await desk.perform(translateSession)

      expect(await desk.translations()).toEqual([accent('Hello')])
      expect(await desk.automation()).toEqual(before)
      expect(await desk.statuses()).toEqual(['failed', 'failed', 'completed'])
    },
  )
})
