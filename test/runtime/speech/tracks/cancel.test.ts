import { describe, expect, it } from 'vitest'
import { cancelSession, translateSession } from '../../../../src/runtime/speech/sessions/operations.js'
import { runAutomaticJob } from '../../../../src/runtime/speech/tracks/automation/job.js'
import { accent } from '../../../support/simulator.js'
import { until } from '../../../support/transcription.js'
import { Desk, sentences } from './desk.js'

const ONE_AT_A_TIME = { providers: { openai: { concurrency: 1 } } }

/** "talk" waits for a retry that only the database knows of. */
async function waiting() {
  const desk = await Desk.withTalk()
  desk.answer({ status: 503 })
  await desk.append('Hello')
  desk.answer(undefined)
  return { desk, jobId: (await desk.automation()).job_id }
}

describe('cancelling', () => {
  it('a running job aborts the request that is out, sends nothing more, and drops the marks it had gathered', async () => {
    const desk = await Desk.withTalk({}, ONE_AT_A_TIME)
    await desk.serve()
    const request = desk.holdRequest()
    await desk.append(sentences(24))
    await request.reached
    await desk.append('Gathered')

    await desk.perform(cancelSession, { jobId: (await desk.automation()).job_id })
    await until(() => desk.provider.ledger.abandoned === 1)
    await desk.settle(600_000)

    expect(await desk.state()).toBe('cancelled')
    expect(await desk.jobs()).toMatchObject([{ status: 'cancelled', translated: 0 }])
    expect(desk.provider.ledger.requests).toBe(1)
  })

  it('is not what a retry does to a running job, whose reply is still saved', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    const request = desk.holdRequest()
    await desk.append('Hello')
    await request.reached

    await desk.set({ auto_translate: true })
    await desk.tick()
    request.open()
    await desk.settle()

    expect(await desk.translations()).toEqual([accent('Hello')])
    expect(desk.provider.ledger).toMatchObject({ requests: 1, abandoned: 0 })
  })

  it('work that waits for a slot drops it', async () => {
    const desk = await Desk.withTalk()
    await desk.create('other')
    await desk.serve({ slots: 1 })
    const request = desk.holdRequest()
    await desk.append('Holds the slot', 'other')
    await request.reached
    await desk.append('Waits')
    await desk.tick()

    await desk.perform(cancelSession)
    request.open()
    await desk.settle()

    expect(await desk.state()).toBe('cancelled')
    expect(desk.provider.strings()).toEqual(['Holds the slot'])
  })

  it("a job that waits out the provider's cooldown frees its slot at once", async () => {
    const desk = await Desk.withTalk()
    await desk.create('other')
    desk.answer({ status: 429, headers: { 'retry-after': '200' } })
    await desk.append('Throttled', 'other')
    await desk.serve()
    await desk.append('Hello')
    await until(async () => (await desk.state()) === 'running')

    await desk.perform(cancelSession, {}, desk.another())
    await desk.settle()

    expect(await desk.statuses()).toEqual(['cancelled'])
    expect(desk.provider.ledger.requests).toBe(1)
  })

  it.each([
    ['new source', (desk: Desk) => desk.append('More')],
    ['a settings edit', (desk: Desk) => desk.set({ translation_model: 'other' })],
  ])('lets %s start afresh, which the late failure of the old job cannot touch', async (_, act) => {
    const desk = await Desk.withTalk()
    await desk.serve()
    const request = desk.holdRequest({ status: 401 })
    await desk.append('Hello')
    await request.reached

    await desk.perform(cancelSession)
    await act(desk)
    request.open()
    await desk.settle()

    expect(await desk.automation()).toMatchObject({ state: 'completed', attempts: 0 })
    expect(await desk.statuses()).toEqual(['cancelled', 'completed'])
    expect((await desk.translations())[0]).toBe(accent('Hello'))
  })

  it('by auto_translate=false stops the pass before its next batch, and prevents future ones', async () => {
    const desk = await Desk.withTalk({}, ONE_AT_A_TIME)
    await desk.serve()
    const request = desk.holdRequest()
    await desk.append(sentences(24))
    await request.reached

    await desk.set({ auto_translate: false })
    request.open()
    await desk.append('More')
    await desk.set({ translation_language: 'fr' })
    await desk.settle()

    expect(await desk.state()).toBe('disabled')
    expect(desk.provider.ledger.requests).toBe(1)
  })

  it('the latest failed job cancels its retry, even one held only in the database, and the job stays failed', async () => {
    const { desk, jobId } = await waiting()
    expect((await desk.perform(cancelSession, { jobId })).cancelled).toBe(true)
    await desk.serve()
    await desk.settle(600_000)

    expect(await desk.automation()).toMatchObject({ state: 'cancelled', next_retry_at: null, job_id: jobId })
    expect(await desk.statuses()).toEqual(['failed'])
  })

  it('an older job never touches a newer one, or work that a settings edit took up afresh', async () => {
    const { desk, jobId } = await waiting()
    await desk.serve()
    const lease = await desk.occupy()
    await desk.set({ auto_translate: true })
    expect((await desk.perform(cancelSession, { jobId })).cancelled).toBe(false)

    desk.answer({ status: 503 })
    await lease.release()
    await desk.settle()
    expect((await desk.perform(cancelSession, { jobId })).cancelled).toBe(false)
    expect(await desk.state()).toBe('retry_wait')
  })

  it('while a retry is being admitted applies when the admission has not been decided', async () => {
    const { desk, jobId } = await waiting()
    desk.clock.advance(30_000)
    const reservation = await desk.occupy()
    await desk.perform(cancelSession, { jobId })

    const options = { signal: desk.runtime.signal, download: false }
    expect(await runAutomaticJob(desk.runtime, (await desk.show()).id, reservation, options)).toBeUndefined()
    expect(await desk.state()).toBe('cancelled')
  })

  it('while a retry is being admitted applies when the admission is refused', async () => {
    const { desk, jobId } = await waiting()
    desk.clock.advance(30_000)
    const lease = await desk.occupy()
    await desk.serve()
    await desk.tick()

    await desk.perform(cancelSession, { jobId })
    await lease.release()
    await desk.settle()

    expect(await desk.state()).toBe('cancelled')
    expect(await desk.statuses()).toEqual(['failed'])
  })

  it('while a retry is being admitted does not touch the new job once that was accepted', async () => {
    const { desk, jobId } = await waiting()
    await desk.serve()
    const request = desk.holdRequest()
    desk.clock.advance(30_000)
    await request.reached

    expect((await desk.perform(cancelSession, { jobId })).cancelled).toBe(false)
    request.open()
    await desk.settle()

    expect(await desk.statuses()).toEqual(['failed', 'completed'])
  })

  it('a manual job, queued or running, leaves automation alone', async () => {
    const { desk } = await waiting()
    const before = await desk.automation()
    const request = desk.holdRequest()
    const running = desk.perform(translateSession)
    await request.reached
    const queued = desk.perform(translateSession, { language: 'fr' })
    await until(async () => (await desk.jobs()).length === 3)

    for (const { id } of (await desk.jobs()).slice(1)) await desk.perform(cancelSession, { jobId: id })
    expect((await queued).job.status).toBe('cancelled')
    request.open()

    expect((await running).job.status).toBe('cancelled')
    expect(await desk.automation()).toEqual(before)
    expect(desk.provider.ledger.requests).toBe(2)
  })

  it("ends a manual job that is sitting out its provider's hint, and frees the session", async () => {
    const desk = await Desk.withTalk({ auto_translate: false })
    await desk.append('Hello')
    desk.answer({ status: 429, headers: { 'retry-after': '300' } })
    const running = desk.perform(translateSession)
    await until(() => desk.clock.sleeps > 3 && desk.provider.ledger.requests === 1)

    await desk.perform(cancelSession, {}, desk.another())

    expect((await running).job.status).toBe('cancelled')
    expect(await desk.occupy()).toBeDefined()
  })

  it("refuses another session's job", async () => {
    const { desk, jobId } = await waiting()
    await desk.create('other')

    await expect(desk.perform(cancelSession, { session: 'other', jobId })).rejects.toMatchObject({
      code: 'JOB_NOT_FOUND',
    })
  })
})
