import { existsSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { listSessions, setSession } from '../../../../src/runtime/speech/sessions/operations.js'
import { applyRetention } from '../../../../src/runtime/speech/sessions/retention.js'
import { hurriedClock } from '../../../support/clock.js'
import { Studio } from '../../../support/transcription.js'
import { Desk } from '../tracks/desk.js'

const DAY_MS = 24 * 3600 * 1000

describe('retention', () => {
  it('keeps everything unless a period is set', async () => {
    const desk = await Desk.withTalk()
    desk.clock.advance(5000 * DAY_MS)

    expect(await applyRetention(desk.runtime)).toEqual({ deleted: [] })
  })

  it("deletes by the session's own period, or else the default, counted from its last change", async () => {
    const desk = await Desk.open({ sessions: { retention_days: 10 } })
    await desk.create('follows', {})
    await desk.create('short', { retention_days: 0.5 })
    await desk.create('long', { retention_days: 20 })
    await desk.create('kept', { retention_days: 'forever' })
    await desk.create('appended', {})
    await desk.create('talk', {})
    await desk.append('Hello')

    desk.clock.advance(9 * DAY_MS)
    await desk.append('Hello', 'appended')
    await desk.correct(1, 'Hallo', 'de')
    expect(await applyRetention(desk.runtime)).toEqual({ deleted: ['short'] })

    desk.clock.advance(2 * DAY_MS)
    expect(await applyRetention(desk.runtime)).toEqual({ deleted: ['follows'] })

    desk.clock.advance(1000 * DAY_MS)
    await applyRetention(desk.runtime)
    expect((await desk.perform(listSessions)).sessions.map(({ name }) => name)).toEqual(['kept'])
  })

  it('deletes nothing while L10N.md cannot be read', async () => {
    const desk = await Desk.withTalk({ retention_days: 1 })
    desk.clock.advance(2 * DAY_MS)
    desk.write('L10N.md', '---\nsessions: [\n---\n')

    await expect(applyRetention(desk.runtime)).rejects.toMatchObject({ file: 'L10N.md' })
    expect((await desk.show()).name).toBe('talk')
  })

  it("spares a session that is being transcribed, and leaves the user's own audio", async () => {
    const studio = new Studio([1])
    const clock = hurriedClock()
    const later = studio.open({ clock })
    const chunk = studio.engine.holdAt(1)
    const job = studio.transcribe({ session: 'talk' })
    await chunk.reached
    await studio.perform(setSession, { session: 'talk', metadata: { retention_days: 1 } })

    clock.advance(2 * DAY_MS)
    expect(await applyRetention(later)).toEqual({ deleted: [] })

    chunk.open()
    await job
    expect(await applyRetention(later)).toEqual({ deleted: ['talk'] })
    expect(existsSync(studio.path(studio.chunkPath(0)))).toBe(true)
  })

  it("forgets old translation jobs, but not a session's latest", async () => {
    const desk = await Desk.withTalk()
    await desk.append('First')
    await desk.append('Second')
    desk.clock.advance(31 * DAY_MS)
    await applyRetention(desk.runtime)

    expect((await desk.jobs()).map(({ id }) => id)).toEqual([(await desk.automation()).job_id])
  })
})
