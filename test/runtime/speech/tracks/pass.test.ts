import { describe, expect, it } from 'vitest'
import {
  appendToSession,
  editTranslation,
  removeSession,
  translateSession,
} from '../../../../src/runtime/speech/sessions/operations.js'
import { appendTurns, spliceTurns } from '../../../../src/runtime/speech/sessions/source.js'
import { liftTranslations } from '../../../../src/runtime/speech/tracks/tracks.js'
import { readTurns } from '../../../../src/runtime/speech/transcripts/sessions.js'
import { barrier } from '../../../support/provider.js'
import { accent } from '../../../support/simulator.js'
import { until } from '../../../support/transcription.js'
import { Desk, sentences } from './desk.js'

const MANUAL = { auto_translate: false }

describe('a pass', () => {
  it('translates a long session page by page in bounded requests, and sends nothing twice', async () => {
    const desk = await Desk.withTalk(MANUAL)
    await desk.append(sentences(600))
    await desk.perform(translateSession)

    expect(await desk.translations()).toEqual(sentences(600).map(accent))
    expect(Math.max(...desk.provider.ledger.billed.map(({ texts }) => texts.length))).toBe(8)

    await desk.append('One more')
    const { job, session } = await desk.perform(translateSession)

    expect(desk.provider.strings().sort()).toEqual([...sentences(600), 'One more'].sort())
    expect(job).toMatchObject({ kind: 'manual', status: 'completed', translated: 1 })
    expect(session.tracks).toEqual([{ language: 'de', translated: 601, rejected: 0 }])
  })

  it('keeps the replies that came before a failure, and asks only for the rest', async () => {
    const desk = await Desk.withTalk({}, { providers: { openai: { concurrency: 1 } } })
    desk.provider.options.answer = () => (desk.provider.ledger.billed.length === 2 ? { status: 503 } : undefined)
    await desk.append(sentences(16))
    const saved = (await desk.show()).turns.filter(({ translation }) => translation).map(({ text }) => text)
    expect(saved).toHaveLength(8)

    desk.answer(undefined)
    desk.provider.reset()
    await desk.perform(translateSession)

    expect([...saved, ...desk.provider.strings()].sort()).toEqual(sentences(16).sort())
  })

  it('asks again for a turn that has lost a variable, and leaves a per cent sign as it is', async () => {
    const desk = await Desk.withTalk(MANUAL)
    const turns = ['Greet %(who)s first', 'Prices fell by 5% since May']
    desk.provider.options.answer = ({ texts }) =>
      texts.length > 1 ? texts.map((text) => accent(text).replace('%(who)s', '')) : undefined
    await desk.append(turns)
    await desk.perform(translateSession)

    expect(await desk.translations()).toEqual(turns.map(accent))
    expect(desk.provider.strings()).toEqual([...turns, turns[0]])
  })

  it('keeps a doubtful translation with its doubt', async () => {
    const desk = await Desk.withTalk()
    desk.answer(['Wir liefern in zwölf Tagen.'])
    await desk.append('We ship in 12 days.')

    expect((await desk.show()).turns).toMatchObject([
      { translation: { text: 'Wir liefern in zwölf Tagen.', doubt: expect.stringContaining('number') } },
    ])
    expect(desk.provider.strings()).toHaveLength(2)
  })

  it('binds a translation to its revision, and leaves the source alone', async () => {
    const desk = await Desk.withTalk()
    await desk.append(['We ship on Friday', 'Thanks'])
    await desk.correct(1, 'We ship on Monday')

    expect((await desk.show()).turns).toMatchObject([
      { text: 'We ship on Monday', revision: 2, translation: { text: accent('We ship on Monday'), revision: 2 } },
      { text: 'Thanks', revision: 1, translation: { revision: 1, origin: 'model', model: 'openai/sim' } },
    ])
    expect(desk.provider.strings()).toEqual(['We ship on Friday', 'Thanks', 'We ship on Monday'])
  })

  it('drops a reply for a revision that was corrected while the request was out', async () => {
    const desk = await Desk.withTalk(MANUAL)
    await desk.append(['Old words', 'Other words'])
    const request = desk.holdRequest()
    const pass = desk.perform(translateSession)

    await request.reached
    await desk.correct(1, 'New words')
    request.open()
    await pass

    expect(await desk.translations()).toEqual([null, accent('Other words')])
    expect(await desk.query('select text from track_entries')).toHaveLength(1)

    await desk.perform(translateSession)
    expect(await desk.translations()).toEqual(['New words', 'Other words'].map(accent))
  })

  it('catches up with a correction that came between its snapshot and its request', async () => {
    const desk = await Desk.withTalk({ translation_model: 'hosted/large' })
    const snapshot = barrier()
    desk.hosted.onConnect = () => snapshot.wait()
    await desk.serve()
    await desk.append('Old words')

    await snapshot.reached
    await desk.correct(1, 'New words')
    snapshot.open()
    await desk.settle()

    expect((await desk.show()).turns).toMatchObject([{ translation: { text: accent('New words'), revision: 2 } }])
    expect(await desk.state()).toBe('completed')
  })

  it("never overwrites a person's entry, even one made while the request was out", async () => {
    const desk = await Desk.withTalk(MANUAL)
    await desk.append(['First', 'Second', 'Third'])
    await desk.correct(1, 'Erstens', 'de')
    const request = desk.holdRequest()
    const pass = desk.perform(translateSession)

    await request.reached
    await desk.correct(2, 'Zweitens', 'de')
    request.open()
    await pass

    expect(await desk.translations()).toEqual(['Erstens', 'Zweitens', accent('Third')])
    expect(desk.provider.strings()).toEqual(['Second', 'Third'])
  })

  it("keeps a person's entry for an earlier revision, and shows it to the model", async () => {
    const desk = await Desk.withTalk()
    const { turns } = await desk.append('We ship on Friday')
    await desk.correct(1, 'Wir liefern am Freitag', 'de')
    await desk.correct(1, 'We ship on Monday')

    expect((await desk.show()).turns[0]).toMatchObject({
      translation: { origin: 'model', revision: 2 },
      earlierEdit: { text: 'Wir liefern am Freitag', revision: 1 },
    })
    expect(desk.provider.ledger.billed[1]?.items).toEqual([
      { text: 'We ship on Monday', earlier: 'Wir liefern am Freitag' },
    ])

    const stale = { turnId: turns[0]?.id, language: 'de', text: 'Zu spät', revision: 1 }
    await expect(desk.perform(editTranslation, stale)).rejects.toMatchObject({ code: 'STALE_EDIT' })
  })

  it('does not select its language after the user has chosen another', async () => {
    const desk = await Desk.open()
    await desk.create('talk', {})
    await desk.append('Hello')
    const request = desk.holdRequest()
    const pass = desk.perform(translateSession, { language: 'fr' })

    await request.reached
    await desk.set({ translation_language: 'pl' })
    request.open()

    expect((await pass).session.selectedLanguage).toBe('pl')
    expect(await desk.translations('talk', 'fr')).toEqual([accent('Hello')])
  })

  it('waits for an automatic pass of the same session, and the reverse', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    const automatic = desk.holdRequest()
    await desk.append('First')
    await automatic.reached

    const pass = desk.perform(translateSession, { language: 'fr' })
    await until(async () => (await desk.jobs()).length === 2)
    await desk.tick()
    expect(await desk.statuses()).toEqual(['running', 'queued'])

    const manual = desk.holdRequest()
    automatic.open()
    await manual.reached
    await desk.append('Second')
    await desk.tick()
    expect(await desk.state()).toBe('pending')

    manual.open()
    await pass
    await desk.settle()
    expect(await desk.translations()).toEqual(['First', 'Second'].map(accent))
    expect(desk.provider.ledger.peakInFlight).toBe(1)
  })

  it('goes on past a turn that the model cannot translate, and pays for that again only when asked', async () => {
    const desk = await Desk.withTalk()
    desk.provider.options.poison = 'cursed'
    await desk.append(['A cursed line', 'A plain line'])
    desk.provider.reset()
    const { session } = await desk.append('Another line')

    expect(desk.provider.strings()).toEqual(['Another line'])
    expect(session.tracks).toEqual([{ language: 'de', translated: 2, rejected: 1 }])
    expect((await desk.show()).turns[0]).toMatchObject({ translation: null, rejection: 'the translation is empty' })
    expect(desk.warnings).toEqual([expect.stringContaining('No translation passed the checks')])

    desk.provider.options.poison = ''
    await desk.perform(translateSession)
    expect(await desk.translations()).toEqual(['A cursed line', 'A plain line', 'Another line'].map(accent))
  })

  it("translates from a turn's own language, copies what is in the target already, and sends no times", async () => {
    const desk = await Desk.withTalk()
    const turns = [
      { text: 'Guten Tag', language: 'de' },
      { text: 'Buenos dias', language: 'es', speaker: 'Host', startMs: 61_234, endMs: 65_432 },
      { text: 'Gracias' },
    ]
    await desk.perform(appendToSession, { turns })
    const sent = JSON.stringify(desk.provider.ledger.billed.map(({ body }) => body.messages))

    expect(await desk.translations()).toEqual(['Guten Tag', accent('Buenos dias'), accent('Gracias')])
    expect(desk.provider.ledger.requests).toBe(1)
    expect(sent).toContain('from Spanish to German')
    expect(sent).not.toMatch(/\d|Host|Guten/)
  })

  it('shows the turn before with its translation', async () => {
    const desk = await Desk.withTalk()
    await desk.perform(appendToSession, { turns: [{ text: 'The lamp is broken.' }] })
    await desk.translations()
    await desk.perform(appendToSession, { turns: [{ text: 'Can you mend it?' }] })
    await desk.translations()

    expect(desk.provider.ledger.billed.at(-1)!.body.messages.slice(-3, -1)).toEqual([
      { role: 'user', content: '["The lamp is broken."]' },
      { role: 'assistant', content: JSON.stringify({ t: [accent('The lamp is broken.')] }) },
    ])
  })

  it('does not take a turn of unknown language for English when English is the target', async () => {
    const desk = await Desk.withTalk({ translation_language: 'en' })
    await desk.append('Guten Tag')

    expect(desk.provider.ledger.billed[0]?.body.messages[0]?.content).toContain('Translate each item to English')
  })

  it("uses the project's guidance and glossary, and the overlay of its language", async () => {
    const desk = await Desk.withTalk()
    desk.configure({ glossary: { terms: { ship: { de: 'ausliefern' } } } }, 'Be brief.')
    desk.write('L10N/de.md', '---\nmodel: openai/german\n---\nSay du.')
    await desk.append('We ship')

    expect(JSON.stringify(desk.provider.ledger.billed[0]?.body)).toMatch(/"german".*Be brief.*Say du.*ausliefern/)
  })

  it('cannot bring back a session that was deleted while its request was out, and leaves no text', async () => {
    const desk = await Desk.withTalk()
    await desk.serve()
    await desk.append('A first secret')
    await desk.settle()
    const request = desk.holdRequest()
    await desk.append('A second secret')

    await request.reached
    await desk.perform(removeSession)
    request.open()
    await desk.settle()

    for (const table of ['tracks', 'track_entries', 'checkpoints', 'translation_jobs', 'translation_automation']) {
      expect(await desk.query(`select * from ${table}`), table).toEqual([])
    }
    expect(desk.warnings).toEqual([])
  })

  it('takes up a rejected turn that a retry reopened while the pass was running', async () => {
    const desk = await Desk.withTalk(MANUAL, { batch: { strings: 1 } })
    const slow = barrier()
    desk.provider.options.poison = 'cursed'
    desk.provider.options.answer = ({ texts }) => (texts[0] === 'A slow line' ? slow.wait() : undefined)
    await desk.serve()
    await desk.append(['A cursed line', 'A slow line'])
    const pass = desk.perform(translateSession)
    await until(async () => (await desk.show()).tracks[0]?.rejected)

    desk.provider.options.poison = ''
    await desk.set({ auto_translate: true })
    slow.open()
    await pass
    await desk.settle()

    expect(await desk.translations()).toEqual(['A cursed line', 'A slow line'].map(accent))
  })

  it('saves nothing once another process has taken its lease', async () => {
    const desk = await Desk.withTalk(MANUAL)
    await desk.append('Hello')
    const request = desk.holdRequest()
    const pass = desk.perform(translateSession)

    await request.reached
    await desk.execute("update leases set token = 'of another process'")
    request.open()

    await expect(pass).rejects.toMatchObject({ code: 'LEASE_LOST' })
    expect(await desk.translations()).toEqual([null])
  })
})

describe('turns that move to another session', () => {
  it("take their translations along, a person's among them, and none is paid for again", async () => {
    const desk = await Desk.withTalk()
    const other = await desk.create('other')
    await desk.append(['Frist', 'Second'])
    await desk.correct(1, 'First')
    await desk.correct(2, 'Zweitens', 'de')
    desk.provider.reset()

    const { id } = await desk.show()
    const database = await desk.runtime.database()
    const moving = readTurns(database, id)
    const putDown = liftTranslations(database, id, moving)
    spliceTurns(desk.runtime, database, id, { at: 1, remove: 2, added: [] })
    putDown(
      appendTurns(
        desk.runtime,
        database,
        other.id,
        moving.map(({ text }) => ({ text })),
      ),
    )
    await desk.append('Third', 'other')

    expect(await desk.translations('other')).toEqual([accent('First'), 'Zweitens', accent('Third')])
    expect(desk.provider.strings()).toEqual(['Third'])
  })
})
