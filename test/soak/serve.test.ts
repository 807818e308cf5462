import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { Project } from '../support/project.js'
import { simulator } from '../support/provider.js'
import { serve } from '../support/service.js'
import { accent } from '../support/simulator.js'
import { until } from '../support/transcription.js'
import { committed, faultyProvider, KILLS, random, TIMEOUT_MS } from './harness.js'

const session = 'talk'
const TRANSLATIONS = 'select text from track_entries'

it(
  'serve loses no turn, translation or edit, however often it is killed',
  async () => {
    const provider = faultyProvider()
    const project = new Project({}, (await simulator({ answer: provider.answer })).env)
    const acknowledged: string[] = []
    const edits = new Map<number, string>()
    let saved = new Set<string>()
    let spoken = 0

    /** Talks and edits until the service is gone. */
    async function useUntilKilled({ api }: Awaited<ReturnType<typeof serve>>) {
      // Each kill counts as a failed attempt, so a person would have to press Retry now and then.
      await api('sessions/retry', { session })

      for (;;) {
        const texts = Array.from({ length: 3 }, () => `For %(who)s turn ${++spoken}`)
        const [{ id }] = (await api('sessions/append', { session, turns: texts.map((text) => ({ text })) })).turns
        acknowledged.push(...texts)

        if (random() < 0.3) {
          edits.set(id, 'unconfirmed')
          await api('sessions/editTranslation', { session, turnId: id, language: 'de', text: 'Von Hand' })
          edits.set(id, 'Von Hand')
        }
        await sleep(random() * 60)
      }
    }

    await project.run('sessions', 'create', session)
    await project.run('sessions', 'set', session, 'auto_translate=true', 'translation_language=de')

    for (let kills = 0; kills < KILLS; kills++) {
      provider.asked = []
      const service = await serve(project)
      const inUse = useUntilKilled(service).catch((error) => error)
      await sleep(random() * 600)
      await service.stop('SIGKILL')
      expect(String(await inUse)).toMatch(/fetch failed|terminated/)

      const now = new Set(committed(project, TRANSLATIONS))
      expect(
        provider.asked.filter((text) => saved.has(text)),
        'paid for again',
      ).toEqual([])
      expect(
        [...saved].filter((text) => !now.has(text)),
        'lost',
      ).toEqual([])
      saved = now
    }

    provider.isFaulty = false
    const { api } = await serve(project)
    await api('sessions/retry', { session })
    await until(
      async () =>
        (await api(`sessions/show?session=${session}&limit=0`)).metadata.translation_automation.state === 'completed',
    )

    const turns = []
    for (let after = 0; after !== null; ) {
      const page = await api('sessions/show', { session, after, limit: 1000 })
      turns.push(...page.turns)
      after = page.next
    }

    const texts = new Set(turns.map(({ text }) => text))
    expect([texts.size, acknowledged.filter((text) => !texts.has(text))]).toEqual([turns.length, []])
    for (const { id, text, translation } of turns) {
      const byModel = `${accent(text)} German`
      expect(edits.get(id) === 'unconfirmed' ? [byModel, 'Von Hand'] : [edits.get(id) ?? byModel]).toContain(
        translation?.text,
      )
    }
  },
  TIMEOUT_MS,
)
