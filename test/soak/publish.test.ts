import { expect, it } from 'vitest'
import { wavOf } from '../../src/runtime/contracts/index.js'
import { BRANCH, config, hosted, SOURCE } from '../runtime/publishing/hosted.js'
import { catalog, msgfmtErrors, numbered } from '../support/catalogs.js'
import { Project } from '../support/project.js'
import { COUNTING_ENGINE, marked } from '../support/transcription.js'
import { committed, faultyProvider, KILLS, killWithin, TIMEOUT_MS } from './harness.js'

const AT_ONCE = 4
const FILES = {
  'L10N.md': config({
    targets: ['de', 'pl'],
    plugins: [COUNTING_ENGINE],
    providers: { openai: { concurrency: AT_ONCE } },
    validation: ['true'],
    sources: {
      'po/*.pot': 'po/{locale}/',
      'docs/*.md': 'i18n/{locale}/',
      'web/en.json': 'web/{locale}.json',
      'media/*.wav': 'media/{locale}/{basename}.vtt',
    },
  }),
  [SOURCE]: catalog([...numbered(120, 'For %(who)s').map((id) => ({ id, comments: ['#, python-format'] })), 'Quit']),
  'po/de/app.po': catalog([{ id: 'Quit', text: 'Von Hand' }]),
  'docs/guide.md': `${numbered(40, 'Paragraph').join('\n\n')}\n`,
  'web/en.json': JSON.stringify(
    Object.fromEntries(numbered(60, 'Label').map((text, index) => [`key${index}`, text])),
    null,
    2,
  ),
  'media/talk.wav': wavOf(marked(7, 65)),
}

it(
  'translate --publish ends on the branch of a clean run, however often it is killed',
  async () => {
    const steady = Object.assign(faultyProvider(), { isFaulty: false })
    const clean = await hosted(FILES, { answer: steady.answer })
    const { durationMs, exitCode } = await clean.user.run('translate', '--publish')
    const cleanTree = clean.remote.git('rev-parse', `${BRANCH}^{tree}`)
    expect([exitCode, clean.onBranch('media/pl/talk.vtt')]).toEqual([0, expect.stringContaining('Polish')])

    for (let kills = 0; kills < KILLS; ) {
      const provider = faultyProvider()
      const { user, remote, sim } = await hosted(FILES, { answer: provider.answer })
      const before = user.snapshot()
      let saved = new Set<string>()

      for (let isDone = false; !isDone; ) {
        Object.assign(provider, { asked: [], given: [] })
        const child = user.run('translate', '--publish')
        const wasKilled = kills < KILLS && (await killWithin(child, durationMs * 0.8))
        if (!wasKilled) expect(await child).toMatchObject({ exitCode: 0 })
        kills += Number(wasKilled)
        isDone = !wasKilled

        const now = new Set(committed(user, 'select text from checkpoints'))
        expect(
          provider.asked.filter((text) => saved.has(text)),
          'paid for again',
        ).toEqual([])
        expect(
          [...saved].filter((text) => !now.has(text)),
          'lost',
        ).toEqual([])
        expect(provider.given.filter((text) => !now.has(text)).length, 'more than was in flight').toBeLessThanOrEqual(
          AT_ONCE * 8,
        )
        saved = now
      }

      expect(remote.git('rev-parse', `${BRANCH}^{tree}`)).toBe(cleanTree)
      expect(user.snapshot()).toEqual(before)
      for (const commit of remote.git('rev-list', `main..${BRANCH}`).split('\n')) {
        const german = remote.git('show', `${commit}:po/de/app.po`)
        expect([german.includes('Von Hand'), msgfmtErrors(new Project({ 'de.po': german }).path('de.po'))]).toEqual([
          true,
          '',
        ])
      }
      await sim.close()
    }
  },
  TIMEOUT_MS,
)
