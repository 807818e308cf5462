import { describe, expect, it } from 'vitest'
import { transact } from '../../../../src/runtime/core/store/sqlite/database.js'
import { appendToSession, exportSession, listSessions } from '../../../../src/runtime/speech/sessions/operations.js'
import { appendTurns } from '../../../../src/runtime/speech/sessions/source.js'
import { accent } from '../../../support/simulator.js'
import { until } from '../../../support/transcription.js'
import { AUTOMATIC, Desk, sentences } from './desk.js'

/** From the end of the latest job to the deadline. */
async function waitOf(desk: Desk) {
  const { metadata, jobs } = await desk.show()
  return Date.parse(metadata.translation_automation!.next_retry_at!) - Date.parse(jobs[0]!.finishedAt!)
}

describe('a pending mark', () => {
  it('outlasts a database that fails after the commit, and the append does not count as failed', async () => {
    const desk = await Desk.withTalk()
    await desk.execute("create trigger broken before insert on leases begin select raise(abort, 'No room'); end")

    expect(await desk.append('Hello')).toMatchObject({ session: { turnCount: 1 } })
    expect([await desk.state(), desk.warnings]).toEqual(['pending', [expect.stringMatching(/is saved.*No room/)]])
  })

  it("is part of the source's own transaction", async () => {
    const desk = await Desk.withTalk()
    const database = await desk.runtime.database()
    const { id } = await desk.show()
    const rolledBack = () => {
      appendTurns(desk.runtime, database, id, [{ text: 'Lost' }])
      throw new Error('Rolled back')
    }

    expect(() => transact(database, rolledBack)).toThrow('Rolled back')
    expect(await desk.state()).toBe('completed')

    await desk.commitTurns(['Kept'])
    expect(await desk.automation()).toEqual({
      state: 'pending',
      attempts: 0,
      max_attempts: 4,
      next_retry_at: null,
      reason: null,
      job_id: null,
    })
  })

  it('follows the workspace default unless the session has its own setting', async () => {
    const desk = await Desk.open({ sessions: AUTOMATIC })
    await desk.create('follows', {})
    await desk.create('own', { auto_translate: false })
    await desk.append('One', 'follows')
    await desk.append('Two', 'own')
    expect(desk.provider.strings()).toEqual(['One'])

    await desk.set({ auto_translate: null }, 'own')
    expect(await desk.translations('own')).toEqual([accent('Two')])
  })

  it('is not made with auto_translate off, which is the default', async () => {
    const desk = await Desk.open()
    await desk.create('talk', { translation_language: 'de' })
    await desk.append('Hello')

    expect(await desk.automation()).toBeNull()
    expect(desk.provider.ledger.requests).toBe(0)
  })

  it('does not make a turn fail while L10N.md is broken, and is taken up once that is mended', async () => {
    const desk = await Desk.open({ sessions: AUTOMATIC })
    await desk.create('talk', {})
    await desk.serve()
    desk.write('L10N.md', '---\nsessions: [\n---\n')
    await desk.append('Hello')
    await desk.settle(1000)
    expect(await desk.automation()).toMatchObject({ state: 'blocked', reason: 'TRANSLATION_CONFIG_ERROR' })

    desk.configure({ sessions: AUTOMATIC })
    await desk.settle(1000)
    expect(await desk.translations()).toEqual([accent('Hello')])
  })

  it('coalesces with others into one pass, and repeats no event', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    const request = desk.holdRequest()
    await desk.append('First')
    await request.reached

    for (const text of sentences(5)) await desk.append(text)
    request.open()
    await desk.settle()

    expect(desk.provider.ledger.billed.map(({ texts }) => texts)).toEqual([['First'], sentences(5)])
    expect(await desk.jobs()).toMatchObject([{ status: 'completed', passes: 2, translated: 6 }])
    expect(desk.announced).toEqual(['pending', 'running', 'completed'])
  })

  it('waits for a free slot with no prompting and no repeated event, while capture goes on', async () => {
    const desk = await Desk.withTalk()
    await desk.create('other')
    await desk.serve({ slots: 1 })
    const request = desk.holdRequest()
    await desk.append('Holds the slot', 'other')
    await request.reached

    for (const text of sentences(3)) {
      await desk.append(text)
      await desk.tick(1000)
    }
    expect(await desk.automation()).toMatchObject({ state: 'pending', job_id: null })
    expect(desk.announced).toEqual(['pending', 'running', 'pending'])

    request.open()
    await desk.settle()
    expect(await desk.translations()).toEqual(sentences(3).map(accent))
  })
})

describe('an automatic job', () => {
  it('gives up its slot after four passes in a row, even if its session comes first by id', async () => {
    const desk = await Desk.open()
    const [talk, other] = [(await desk.create('a')).id, (await desk.create('b')).id].sort()
    await desk.serve({ slots: 1 })
    desk.provider.options.answer = async () => {
      const { length } = desk.provider.ledger.billed
      if (length === 1) await desk.append('Waiting', other)
      if (length <= 4) await desk.append(`Turn ${length + 1}`, talk)
      return undefined
    }
    await desk.append('Turn 1', talk)
    await desk.settle()

    expect(desk.provider.strings()).toEqual(['Turn 1', 'Turn 2', 'Turn 3', 'Turn 4', 'Waiting', 'Turn 5'])
    expect((await desk.jobs(talk)).map(({ passes }) => passes)).toEqual([4, 1])
  })

  it('is run by the command when no service is running, and left to the service when one is', async () => {
    const desk = await Desk.withTalk()
    expect((await desk.append('Alone')).turns[0]?.translation?.text).toBe(accent('Alone'))

    await desk.serve()
    const request = desk.holdRequest()
    const { turns } = await desk.perform(appendToSession, { turns: [{ text: 'Served' }] }, desk.another())
    expect(turns[0]?.translation).toBeNull()

    await request.reached
    request.open()
    await desk.settle()
    expect(await desk.translations()).toEqual(['Alone', 'Served'].map(accent))
  })

  it('translates every turn once when several commands append at once', async () => {
    const desk = await Desk.withTalk()
    await Promise.all(sentences(6).map((text) => desk.perform(appendToSession, { turns: [{ text }] }, desk.another())))

    expect(desk.provider.strings().sort()).toEqual(sentences(6))
    expect(await desk.state()).toBe('completed')
  })

  it('shows the same state in every read and in the JSON export, and nobody else may write it', async () => {
    const desk = await Desk.withTalk()
    desk.answer({ status: 503 })
    const { session } = await desk.append('Hello')
    const { metadata } = session
    expect(metadata.translation_error?.message).toContain('503')

    expect((await desk.show()).metadata).toEqual(metadata)
    expect((await desk.perform(listSessions)).sessions[0]?.metadata).toEqual(metadata)
    expect(JSON.parse((await desk.perform(exportSession, { format: 'json' })).content).metadata).toEqual(metadata)

    for (const value of [null, { state: 'completed' }]) {
      await expect(desk.set({ title: 'New', translation_automation: value })).rejects.toThrow(
        'written only by Dragoman',
      )
    }
    expect(await desk.show()).toMatchObject({ title: null, metadata })
  })
})

describe('a failed pass', () => {
  it('is retried after 30, 60 and 120 seconds, with one request each time, and then blocks', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    desk.answer({ status: 503 })
    await desk.append('Hello')
    await desk.settle()

    for (const [index, wait] of [30_000, 60_000, 120_000].entries()) {
      const waiting = { state: 'retry_wait', attempts: index + 1, reason: 'TRANSLATION_PROVIDER_ERROR' }
      expect(await desk.automation()).toMatchObject(waiting)
      expect(await waitOf(desk)).toBe(wait)

      await desk.settle(wait / 2)
      expect(desk.provider.ledger.requests).toBe(index + 1)
      await desk.settle(wait / 2)
    }

    await desk.append('More')
    await desk.settle(3_600_000)
    expect(await desk.automation()).toMatchObject({
      state: 'blocked',
      reason: 'RETRY_EXHAUSTED',
      attempts: 4,
      next_retry_at: null,
    })
    expect(await desk.statuses()).toEqual(['failed', 'failed', 'failed', 'failed'])
    expect(desk.provider.ledger.requests).toBe(4)
  })

  it.each([
    [408, {}, 30_000],
    [429, { 'retry-after': '2' }, 30_000],
    [429, { 'retry-after': '100' }, 100_000],
    [500, { 'retry-after': '9000' }, 300_000],
  ])('waits after a %i with %j for %i ms', async (status, headers, wait) => {
    const desk = await Desk.withTalk()
    desk.answer({ status, headers })
    await desk.append('Hello')

    expect(await waitOf(desk)).toBe(wait)
    expect(desk.warnings).toEqual([expect.stringContaining('`dragoman serve` or `dragoman recover`')])
  })

  it("takes a retry by hand at once, and still sends nothing before the provider's hint is over", async () => {
    const desk = await Desk.withTalk()
    desk.answer({ status: 429, headers: { 'retry-after': '200' } })
    await desk.append('Hello')
    desk.answer(undefined)
    await desk.serve()

    await desk.set({ auto_translate: true })
    await until(async () => (await desk.state()) === 'running')
    await desk.tick(10_000)
    expect(await desk.automation()).toMatchObject({ state: 'running', attempts: 1, next_retry_at: null })
    expect(desk.provider.ledger.requests).toBe(1)

    for (let waits = 0; waits < 10; waits++) await desk.tick(20_000)
    await until(async () => (await desk.state()) === 'completed')
    expect(desk.provider.ledger.requests).toBe(2)
  })

  it('waits after a broken connection and after a deadline', async () => {
    const desk = await Desk.withTalk({}, { providers: { openai: { timeout: 0.2 } } })
    const request = desk.holdRequest()
    await desk.append('Hello')
    request.open()
    expect(await desk.state()).toBe('retry_wait')

    desk.provider.options.resets = 1
    await desk.create('other')
    await desk.append('Hello', 'other')
    expect(await desk.state('other')).toBe('retry_wait')
  })

  it('counts once, however many requests failed, and new source keeps its deadline', async () => {
    const desk = await Desk.withTalk()
    desk.answer({ status: 503 })
    await desk.append(sentences(40))
    const waiting = await desk.automation()
    await desk.append('More')

    expect(waiting.attempts).toBe(1)
    expect(await desk.automation()).toEqual(waiting)
  })

  it('starts a new count after a success within the same job', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    desk.answer({ status: 503 })
    await desk.append('First')
    await desk.settle()
    await desk.settle(30_000)

    const third = desk.holdRequest()
    desk.clock.advance(60_000)
    await third.reached
    expect((await desk.automation()).attempts).toBe(3)

    await desk.append('Second')
    desk.answer({ status: 503 })
    third.open()
    await desk.settle()

    expect((await desk.automation()).attempts).toBe(1)
    expect(await waitOf(desk)).toBe(30_000)
    expect((await desk.jobs()).at(-1)).toMatchObject({ status: 'failed', passes: 2, translated: 1 })
  })

  it.each([
    ['TRANSLATION_AUTH_ERROR', {}, 401],
    ['TRANSLATION_CONFIG_ERROR', {}, 404],
    ['TRANSLATION_PROVIDER_REFUSED', {}, 402],
    ['TRANSLATION_CONFIG_ERROR', { translation_language: null }, 200],
    ['TRANSLATION_PRIVACY_ERROR', { translation_model: 'hosted/large', local_only: true }, 200],
  ])('blocks with %s for %j and a %i, whatever time and source follow', async (reason, metadata, status) => {
    const desk = await Desk.withTalk(metadata)
    await desk.serve()
    desk.answer({ status })
    await desk.append('Hello')
    await desk.settle()
    await desk.append('More')
    await desk.settle(3_600_000)

    expect(await desk.automation()).toMatchObject({ state: 'blocked', reason, next_retry_at: null })
    expect(await desk.statuses()).toEqual(['failed'])
  })

  it('stores no key, even one that the provider echoes', async () => {
    const desk = await Desk.withTalk()
    const key = desk.provider.env.OPENAI_API_KEY
    desk.answer({ status: 401, body: { error: { message: `Bad key ${key}` } } })
    await desk.append('Hello')

    expect(await desk.state()).toBe('blocked')
    expect((await desk.runtime.database()).$client.serialize().includes(key)).toBe(false)
  })
})
