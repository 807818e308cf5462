import { expect, it } from 'vitest'
import { SAMPLE_RATE, wavOf } from '../../src/runtime/contracts/index.js'
import { marked, Studio } from '../support/transcription.js'
import { committed, KILLS, killWithin, TIMEOUT_MS } from './harness.js'

const CHUNKS = 12

function studioWithTalk() {
  const samples = new Int16Array(CHUNKS * 30 * SAMPLE_RATE)
  for (let index = 0; index < CHUNKS; index++) samples.set(marked(index + 1, 30), index * 30 * SAMPLE_RATE)

  const studio = new Studio().forCommands()
  studio.write('talk.wav', wavOf(samples))
  studio.env.ENGINE_DELAY_MS = '40'
  return studio
}

it(
  'transcribe ends with the subtitles of a clean run, however often it is killed',
  async () => {
    const command = ['transcribe', 'talk.wav', '--output', 'talk.srt']
    const clean = studioWithTalk()
    const { durationMs } = await clean.run(...command)
    expect(new Set(clean.logged).size).toBe(CHUNKS)

    for (let kills = 0; kills < KILLS; ) {
      const studio = studioWithTalk()
      let saved: string[] = []

      for (let isDone = false; !isDone; ) {
        const heardBefore = studio.logged.length
        const child = studio.run(...command)
        const wasKilled = kills < KILLS && (await killWithin(child, durationMs * 0.8))
        if (!wasKilled) expect(await child).toMatchObject({ exitCode: 0 })
        kills += Number(wasKilled)
        isDone = !wasKilled

        const heard = studio.logged.slice(heardBefore).map((mark) => `Chunk ${mark}.`)
        const now = committed(studio, 'select text from transcription_chunks where text is not null')
        expect(
          heard.filter((text) => saved.includes(text)),
          'inferred again',
        ).toEqual([])
        expect(now, 'lost').toEqual(expect.arrayContaining([...saved, ...heard.slice(0, -1)]))
        saved = now
      }

      expect([studio.read('talk.srt'), await studio.texts(), await studio.versions()]).toEqual([
        clean.read('talk.srt'),
        await clean.texts(),
        await clean.versions(),
      ])
    }
  },
  TIMEOUT_MS,
)
