import { getEventListeners } from 'node:events'
import { describe, expect, it, vi } from 'vitest'
import { appendToSession, cancelSession, repairProvider } from '../../../../src/runtime/speech/sessions/operations.js'
import { TranslationController } from '../../../../src/runtime/speech/tracks/controller/index.js'
import { resumeSessions } from '../../../../src/runtime/speech/tracks/resume.js'
import { Project } from '../../../support/project.js'
import { accent } from '../../../support/simulator.js'
import { until } from '../../../support/transcription.js'
import { AUTOMATIC, Desk, sentences } from './desk.js'

/** Sessions s1, s2 and so on, each with one turn, in one state. */
async function populate(desk: Desk, count: number, state: string) {
  await desk.execute(`
    pragma synchronous = off;
    with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${count})
    insert into sessions (id, name, tags, last_change, created_at, updated_at) select 's' || n, 's' || n, '[]', 1, 0, 0 from numbers;
    insert into turns (session_id, position, text, revision, change, created_at) select id, 1, 'Hello', 1, 1, 0 from sessions;
    insert into translation_automation (session_id, state, attempts) select id, '${state}', 0 from sessions;
  `)
}

describe('start-up', () => {
  it('goes on with unfinished records only', async () => {
    const desk = await Desk.open()
    await desk.create('unmarked', {})
    await desk.append('unmarked', 'unmarked')

    for (const state of ['pending', 'running', 'retry_wait', 'completed', 'blocked', 'disabled', 'cancelled']) {
      const { id } = await desk.create(state)
      await desk.commitTurns([state], state)
      await desk.execute(`update translation_automation set state = '${state}' where session_id = '${id}'`)
    }
    desk.configure({ sessions: AUTOMATIC })
    await desk.serve()
    await desk.settle()

    expect(desk.provider.strings().sort()).toEqual(['pending', 'retry_wait', 'running'])
  })

  it('waits for a deadline that is still ahead', async () => {
    const desk = await Desk.withTalk()
    desk.answer({ status: 429, headers: { 'retry-after': '200' } })
    await desk.append('Hello')
    desk.answer(undefined)
    const waiting = await desk.automation()

    await desk.restart()
    await desk.settle(100_000)
    expect(await desk.automation()).toEqual(waiting)

    await desk.settle(100_000)
    expect(await desk.translations()).toEqual([accent('Hello')])
  })

  it('applies the settings that are now in force', async () => {
    const desk = await Desk.open({ sessions: AUTOMATIC })
    await desk.create('talk', { auto_translate: true })
    await desk.create('follows', {})
    await desk.commitTurns(['Hello'])
    await desk.commitTurns(['Not wanted'], 'follows')

    desk.configure({ sessions: { translation_language: 'fr' } })
    await desk.serve()
    await desk.settle()

    expect((await desk.show()).tracks).toEqual([{ language: 'fr', translated: 1, rejected: 0 }])
    expect(await desk.automation('follows')).toMatchObject({ state: 'disabled', job_id: null })
  })

  it('counts an interrupted attempt toward the four', async () => {
    const desk = await Desk.withTalk()
    await desk.commitTurns(['Hello'])

    for (let attempts = 1; attempts <= 4; attempts++) {
      const request = desk.holdRequest()
      const controller = await desk.restart()
      await request.reached
      await controller.shutDown()
      request.open()
      expect(await desk.automation()).toMatchObject({ state: 'pending', attempts })
    }
    await desk.restart()
    await desk.settle()

    expect(await desk.automation()).toMatchObject({ state: 'blocked', reason: 'RETRY_EXHAUSTED' })
    expect(await desk.statuses()).toEqual(Array(4).fill('interrupted'))
  })

  it('takes over from a killed process, and sends again only the request that was cut off', async () => {
    const desk = await Desk.withTalk({}, { providers: { openai: { concurrency: 1 } } })
    await desk.commitTurns(sentences(15))
    desk.provider.options.answer = async () => {
      if (desk.provider.ledger.billed.length !== 2) return undefined
      await until(async () => (await desk.show()).tracks[0]?.translated === 8)
      command.kill('SIGKILL')
      return new Promise(() => {})
    }
    const command = desk.run('sessions', 'append', 'talk', 'This is sentence 16')
    await command
    expect(await desk.automation()).toMatchObject({ state: 'running', attempts: 1 })
    expect(await desk.statuses()).toEqual(['interrupted'])

    // The dead process's place among the requests in flight lapses.
    desk.clock.advance(60_000)
    const request = desk.holdRequest()
    await desk.serve()
    await request.reached
    expect((await desk.automation()).attempts).toBe(2)
    request.open()
    await desk.settle()

    const [, cutOff, ...again] = desk.provider.ledger.billed.map(({ texts }) => texts)
    expect(again).toEqual([cutOff])
    expect(await desk.translations()).toEqual(sentences(16).map(accent))
  })
})

describe('the controller', () => {
  it.each(['pending', 'blocked'])(
    'holds at most 128 of 140 %s sessions in memory, and finishes them all',
    async (state) => {
      const desk = await Desk.open({ model: 'pseudo', sessions: AUTOMATIC })
      await populate(desk, 140, state)
      const controller = await desk.serve()
      const held = [controller.held]
      controller.subscribe(() => held.push(controller.held))

      if (state === 'blocked') await desk.perform(repairProvider, { provider: 'pseudo' })
      await desk.settle()

      expect(Math.max(...held)).toBeGreaterThan(4)
      expect(Math.max(...held)).toBeLessThanOrEqual(128)
      expect(await desk.query('select state, count(*) as n from translation_automation group by 1')).toEqual([
        { state: 'completed', n: 140 },
      ])
    },
  )

  it.each([
    ['hang', () => new Promise<never>(() => {})],
    ['are told to wait', () => ({ status: 429, headers: { 'retry-after': '300' } })],
  ])('holds no session up behind a dozen that %s', async (_, answer) => {
    const desk = await Desk.open({ sessions: AUTOMATIC })
    desk.provider.options.answer = answer
    await populate(desk, 12, 'pending')
    await desk.create('talk', { translation_model: 'hosted/large' })
    await desk.serve()
    await until(async () => {
      await desk.tick(1000)
      return (await desk.query("select 1 from translation_automation where state = 'pending'")).length === 0
    })

    await desk.append('Hello')
    await until(async () => (await desk.state()) === 'completed')
    expect(await desk.translations()).toEqual([accent('Hello')])
  })

  it('leaves no listener on the signals of its passes', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    const added = vi.spyOn(AbortSignal.prototype, 'addEventListener')
    await desk.append('Hello')
    await desk.settle()

    const signals = new Set(added.mock.contexts as AbortSignal[])
    added.mockRestore()
    // A request's own signal has a handler, and is freed with the request.
    expect([...signals].filter((signal) => getEventListeners(signal, 'abort').length > 0 && !signal.onabort)).toEqual(
      [],
    )
    expect(signals.size).toBeGreaterThan(2)
  })

  it('scans by index, without reading turns or idle sessions', async () => {
    const desk = await Desk.open({ sessions: AUTOMATIC })
    await populate(desk, 300, 'completed')
    const { $client } = await desk.runtime.database()
    const prepare = vi.spyOn($client, 'prepare')
    await desk.serve()
    await desk.settle()

    const statements = [...new Set(prepare.mock.calls.map(([source]) => source))]
    const plans = statements
      .filter((source) => source.includes('from "translation_automation"'))
      .map((source) => $client.prepare(`explain query plan ${source}`).get(source.match(/\?/g)?.map(() => 1)))

    expect(statements.join()).not.toContain('"turns"')
    expect(plans).toHaveLength(3)
    for (const plan of plans)
      expect(plan).toMatchObject({ detail: expect.stringMatching(/INDEX automation_(unfinished|owned)/) })
  })

  it('keeps one timer, however many sessions wait', async () => {
    const desk = await Desk.open({ sessions: AUTOMATIC })
    await populate(desk, 200, 'retry_wait')
    await desk.execute(`update translation_automation set next_retry_at = ${desk.clock.now() + 300_000} + rowid`)

    const timers = { now: 0, most: 0 }
    const sleep = desk.clock.sleep.bind(desk.clock)
    desk.clock.sleep = (ms, signal) => {
      timers.most = Math.max(timers.most, ++timers.now)
      return sleep(ms, signal).finally(() => timers.now--)
    }
    const controller = await desk.serve()
    await desk.settle(1000)
    await controller.shutDown()

    expect(timers).toEqual({ now: 0, most: 1 })
  })

  it('shares the work with a second service, and nothing is sent twice', async () => {
    const desk = await Desk.open({ sessions: AUTOMATIC })
    await populate(desk, 20, 'pending')
    const second = await TranslationController.start(desk.another())
    await desk.serve()
    await until(
      async () => (await desk.query("select 1 from translation_automation where state != 'completed'")).length === 0,
    )
    await second.shutDown()

    expect(desk.provider.ledger.requests).toBe(20)
  })

  it("announces another process's changes, and outlives a listener that throws", async () => {
    const desk = await Desk.withTalk()
    const controller = await desk.serve()
    controller.subscribe(() => {
      throw new Error('A broken view')
    })
    await desk.perform(appendToSession, { turns: [{ text: 'Hello' }] }, desk.another())
    await until(() => desk.announced.includes('completed'))

    expect(desk.announced).toEqual(['pending', 'running', 'completed'])
    expect(desk.warnings).toEqual(['Automatic translation: A broken view'])
  })

  it('goes on by itself after the database has failed for a while', async () => {
    const desk = await Desk.withTalk()
    await desk.execute(
      "create trigger full before insert on translation_jobs begin select raise(abort, 'No space'); end",
    )
    await desk.serve()
    await desk.append('Hello')
    await until(() => desk.warnings.length > 0)
    expect(await desk.automation()).toMatchObject({ state: 'pending', attempts: 0 })

    await desk.execute('drop trigger full')
    await desk.settle(1000)
    expect(await desk.translations()).toEqual([accent('Hello')])
  })

  it('shuts down with interrupted work pending, cancelled work cancelled, and no lease or client left', async () => {
    const desk = await Desk.withTalk()
    await desk.create('dropped')
    await desk.create('hosted', { ...AUTOMATIC, translation_model: 'hosted/large' })
    const controller = await desk.serve()
    await desk.append('Hello', 'hosted')
    await desk.settle()

    desk.provider.options.answer = () => new Promise(() => {})
    await desk.append('Hello')
    await desk.append('Hello', 'dropped')
    await until(() => desk.provider.ledger.billed.length === 2)
    await desk.perform(cancelSession, { session: 'dropped' })
    await controller.shutDown()

    expect([await desk.state(), await desk.state('dropped')]).toEqual(['pending', 'cancelled'])
    expect([await desk.statuses(), await desk.statuses('dropped')]).toEqual([['interrupted'], ['cancelled']])
    expect(await desk.query('select name from leases')).toEqual([])
    expect([controller.held, desk.hosted.requests.length, desk.hosted.open]).toEqual([0, 1, 0])
  })
})

describe('recovery', () => {
  it('runs what is due, once, and leaves the rest', async () => {
    const desk = await Desk.withTalk()
    desk.answer({ status: 503 })
    await desk.append('Hello')
    desk.answer(undefined)
    expect(await resumeSessions(desk.runtime)).toEqual({ jobs: [], problems: [] })

    desk.clock.advance(30_000)
    const both = await Promise.all([resumeSessions(desk.runtime), resumeSessions(desk.another())])

    expect(both.flatMap(({ jobs }) => jobs)).toMatchObject([{ status: 'completed', translated: 1 }])
    expect(desk.provider.ledger.requests).toBe(2)
  })

  it('makes no database where there is none', async () => {
    const workspace = new Project().workspace()

    expect(await resumeSessions(workspace)).toEqual({ jobs: [], problems: [] })
    expect(workspace.hasDatabase()).toBe(false)
  })

  it('downloads no model: it names the command, and the work stays pending with its attempts', async () => {
    const desk = await Desk.withTalk({ translation_model: 'local' })
    await desk.commitTurns(['Hello'])
    const { jobs } = await resumeSessions(
      desk.another({ env: { ...desk.env, DRAGOMAN_CACHE_DIR: desk.path('cache') } }),
    )

    expect(jobs[0]?.error).toMatchObject({ code: 'MODEL_NOT_DOWNLOADED', hint: expect.stringContaining('models pull') })
    expect(await desk.automation()).toMatchObject({ state: 'pending', attempts: 0, reason: 'MODEL_NOT_DOWNLOADED' })
  })
})
