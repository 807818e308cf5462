import { stripVTControlCharacters } from 'node:util'
import { describe, expect, it } from 'vitest'
import { fitToScreen, LiveView, takeSnapshot } from '../../src/cli/watch-sessions.js'
import { exportSession } from '../../src/runtime/speech/sessions/operations.js'
import { AUTOMATIC, Desk, sentences } from '../runtime/speech/tracks/desk.js'
import { Project } from '../support/project.js'
import { simulator } from '../support/provider.js'
import { accent } from '../support/simulator.js'
import { marked, Studio, until } from '../support/transcription.js'

function piped(project: Project, input: string | Buffer, ...args: string[]) {
  const command = project.run(...args)
  command.stdin.end(input)
  return command
}

describe('the sessions commands', () => {
  it('work with no L10N.md and no git, with the model of the key that is set', async () => {
    const project = new Project({}, (await simulator()).env)
    const sessions = (...args: string[]) => project.run('sessions', ...args)

    await sessions('create', 'standup')
    await sessions('set', 'standup', 'auto_translate=true', 'translation_language=de', 'tags=team, weekly', 'title=a=b')
    await sessions('append', 'standup', 'We ship on Friday.')

    expect(await project.json('sessions', 'show', 'standup')).toMatchObject({
      title: 'a=b',
      tags: ['team', 'weekly'],
      metadata: { auto_translate: true, translation_automation: { state: 'completed', attempts: 0, max_attempts: 4 } },
      turns: [{ text: 'We ship on Friday.', translation: { text: accent('We ship on Friday.') } }],
    })
    expect((await sessions('export', 'standup', '--language', 'de', '--format', 'txt')).stdout).toBe(
      accent('We ship on Friday.'),
    )
    expect((await sessions('list', '--tag', 'weekly')).stdout).toMatch(/standup +1 +de 1\/1 +completed/)

    await sessions('delete', 'standup')
    expect((await sessions('list')).stdout).toBe('No sessions yet.')
  })

  it('correct a turn or its translation by its number', async () => {
    const desk = await Desk.withTalk()
    await desk.append(['One', 'Two'])
    await desk.run('sessions', 'correct', 'talk', '1', 'First')
    await desk.run('sessions', 'correct', 'talk', '2', 'Zwei', '--language', 'de')
    const stale = await desk.json('sessions', 'correct', 'talk', '1', 'Late', '--revision', '1')

    expect(stale.error.code).toBe('STALE_EDIT')
    expect((await desk.run('sessions', 'show', 'talk')).stdout).toContain(
      ` 1  First\nde  ${accent('First')}\n 2  Two\nde  Zwei (edited)`,
    )
  })

  it.each([
    ['a BOM, CRLF and blank lines', Buffer.from('\uFEFFOne\r\n\r\n  Zwölf \r\n')],
    ['UTF-16', Buffer.from('\uFEFFOne\r\nZwölf', 'utf16le')],
  ])('append a turn for each line of standard input, with %s', async (_, input) => {
    const desk = await Desk.withTalk({ auto_translate: false })
    await piped(desk, input, 'sessions', 'append', 'talk')

    expect((await desk.show()).turns.map(({ text }) => text)).toEqual(['One', 'Zwölf'])
  })

  it.each([
    [['show', 'nobody'], 'There is no session "nobody"'],
    [['create', 'talk'], 'already a session'],
    [['set', 'talk', 'translation_automation={}'], 'written only by Dragoman'],
    [['set', 'talk', 'auto_translat=true'], 'There is no setting "auto_translat"'],
    [['set', 'talk', 'local_only=maybe'], 'error: local_only: must be'],
    [['set', 'talk', 'translation_language=xx'], 'not a known language'],
    [['append', 'talk', ' '], 'error: text: needs some text'],
    [['correct', 'talk', '9', 'Text'], 'There is no turn 9'],
  ])('refuse %j, and change nothing', async (args, message) => {
    const desk = await Desk.withTalk()
    const before = await desk.show()
    const { exitCode, stderr } = await desk.run('sessions', ...args)

    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)])
    expect(await desk.show()).toEqual(before)
  })

  it('save a turn whose translation fails, and cancel or repair it', async () => {
    const desk = await Desk.withTalk()
    desk.answer({ status: 503 })
    const { exitCode, stderr } = await desk.run('sessions', 'append', 'talk', 'Hello')
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining((await desk.automation()).next_retry_at!)])

    expect(await desk.json('sessions', 'cancel', 'talk')).toMatchObject({ cancelled: true })
    await desk.append('Again')
    desk.answer(undefined)

    expect(await desk.json('providers', 'repair', 'openai')).toMatchObject({ woken: 1, exitCode: 0 })
    expect(await desk.translations()).toEqual(['Hello', 'Again'].map(accent))
  })

  it('leave the turn saved and its translation pending when interrupted', async () => {
    const desk = await Desk.withTalk()
    const request = desk.holdRequest()
    const command = desk.run('sessions', 'append', 'talk', 'Hello')
    await request.reached
    command.kill('SIGINT')

    expect(await command).toMatchObject({ exitCode: 130, stderr: expect.stringContaining('The change is saved') })
    expect(await desk.show()).toMatchObject({
      turnCount: 1,
      metadata: { translation_automation: { state: 'pending' } },
    })
  })

  it('translate by hand, and fail when a turn is left out', async () => {
    const desk = await Desk.withTalk({ auto_translate: false })
    await desk.append(['A plain line', 'A cursed line'])
    desk.provider.options.poison = 'cursed'

    expect(await desk.json('sessions', 'translate', 'talk', '-l', 'fr')).toMatchObject({
      exitCode: 1,
      job: { translated: 1, rejected: 1 },
    })
    expect(await desk.run('sessions', 'export', 'talk', '-l', 'fr')).toMatchObject({
      exitCode: 1,
      stdout: `${accent('A plain line')}\nA cursed line`,
      stderr: expect.stringContaining('1 turn is not translated'),
    })
    await expect(desk.perform(exportSession, { language: 'pl' })).rejects.toMatchObject({ code: 'TRANSLATION_MISSING' })
  })

  it('print escape sequences in a transcript as text', async () => {
    const desk = await Desk.withTalk({ title: 'T\x1b[2J', auto_translate: false })
    await desk.append('Red \x1b[31m <b>bold</b>')

    for (const args of [['show', 'talk'], ['watch', 'talk', '--once'], ['list']]) {
      const { stdout } = await desk.run('sessions', ...args)
      expect(stdout).toContain('T\uFFFD[2J')
      expect(stdout).not.toContain('\x1b')
    }
  })
})

describe('an export', () => {
  it("plays a session's recordings one after another, in one language or two", async () => {
    const studio = new Studio()
    const provider = await simulator()
    Object.assign(studio.env, provider.env)
    studio.configure({ model: 'openai/sim', sessions: AUTOMATIC })
    studio.addChunks([marked(1, 2)])
    studio.addChunks([marked(2, 3)], 0, 'more')
    await studio.transcribe({ session: 'talk' })
    await studio.transcribe({ session: 'talk', path: 'more' })
    const exported = async (input: object) =>
      (await studio.perform(exportSession, { session: 'talk', ...input })).content

    expect(await exported({})).toBe('Chunk 1.\nChunk 2.\n')
    expect(await exported({ bilingual: true })).toBe('Chunk 1.\nChúnk 1.\n\nChunk 2.\nChúnk 2.\n\n')
    expect(await exported({ format: 'srt', language: 'DE' })).toBe(
      '1\n00:00:00,000 --> 00:00:02,000\nChúnk 1.\n\n2\n00:00:02,000 --> 00:00:05,000\nChúnk 2.\n\n',
    )
    expect(JSON.parse(await exported({ format: 'json' })).turns[1]).toMatchObject({
      startMs: 2000,
      text: 'Chunk 2.',
      translation: 'Chúnk 2.',
    })

    await studio.run('sessions', 'export', 'talk', '--bilingual', '--output', 'talk.vtt')
    expect(studio.read('talk.vtt')).toContain('00:00:02.000 --> 00:00:05.000\nChunk 2.\nChúnk 2.\n')
    expect(provider.ledger.billed.map(({ items }) => items)).toEqual([[{ text: 'Chunk 1.' }], [{ text: 'Chunk 2.' }]])
  })
})

describe('`sessions watch`', () => {
  it('follows a session live, shows the stored deadline, and retries nothing itself', async () => {
    const desk = await Desk.withTalk()
    const watch = desk.run('sessions', 'watch', 'talk')
    let shown = ''
    watch.stdout.on('data', (chunk) => {
      shown += chunk
    })
    await until(() => shown.includes('No turns yet'))

    desk.answer({ status: 503 })
    await desk.append('Hello')
    const { next_retry_at } = await desk.automation()
    await until(() =>
      shown.includes(`retry_wait (TRANSLATION_PROVIDER_ERROR), attempt 1 of 4\nNext try    ${next_retry_at}`),
    )

    await desk.execute('update translation_automation set next_retry_at = 0')
    await until(() => shown.includes('Next try    1970'))
    await desk.correct(1, 'Hallo', 'de')
    await until(() => shown.includes('Hallo (edited)'))
    watch.kill('SIGINT')

    expect((await watch).exitCode).toBe(0)
    expect(desk.provider.ledger.requests).toBe(1)
  })

  it('covers transcription jobs and repository runs', async () => {
    const studio = new Studio([1, 2])
    studio.configure({
      source_language: 'en',
      targets: ['de'],
      model: 'pseudo',
      sources: { 'en.json': '{locale}.json' },
    })
    studio.write('en.json', '{ "hello": "Hello" }\n')
    const job = await studio.transcribe({ session: 'talk' })
    const { runId } = await studio.json('translate')
    const { stdout } = await studio.run('sessions', 'watch', '--once')

    expect(stdout).toMatch(new RegExp(`talk +2 .*${job.id} .*2/2 .*${runId} `, 's'))
    expect(await studio.json('sessions', 'watch')).toMatchObject({
      sessions: [{ name: 'talk' }],
      jobs: [{ id: job.id }],
      runs: [{ id: runId }],
    })
  })

  it('redraws a terminal in place with a countdown and the latest turns, and gives it back', async () => {
    const desk = await Desk.withTalk()
    desk.answer({ status: 503 })
    await desk.append(sentences(30))
    const snapshot = await takeSnapshot(desk.runtime, 'talk')
    const deadline = Date.parse((await desk.automation()).next_retry_at!)

    const written: string[] = []
    const terminal = { isTTY: true, rows: 24, columns: 120, write: (text: string) => written.push(text) }
    const view = new LiveView(terminal as unknown as NodeJS.WriteStream, 'xterm')
    for (const left of [12_000, 11_500, 11_000]) view.show(snapshot, deadline - left)
    view.close()

    const [first = '', second, last] = written
    expect(written).toHaveLength(3)
    expect(stripVTControlCharacters(first)).toMatch(/in 12 s.*sentence 30/s)
    expect(first.split('\n').length).toBeLessThan(24)
    expect(second).toContain('in 11 s')
    expect(last).toContain('\x1b[?1049l')
  })

  it('counts wrapped and wide lines when it fits a screen', () => {
    const tail = ['old', '日本語日本語', 'new'].join('\n')
    expect(fitToScreen({ head: 'head', tail }, 5, 10)).toEqual(['head', '', '日本語日本語', 'new'])
  })
})
