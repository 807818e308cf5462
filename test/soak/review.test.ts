import { expect, it } from 'vitest'
import { reviewing } from '../runtime/runs/review/desk.js'
import { catalog, msgfmtErrors } from '../support/catalogs.js'
import { KILLS, killWithin, random, TIMEOUT_MS } from './harness.js'

const KILL_AT_STEP = new URL('../support/kill-at-step.mjs', import.meta.url).href
/** An action replaces at most the archive, the lockfile, the output and the lockfile again. */
const MOST_STEPS = 4
const ACTIONS = ['edit', 'redo', 'approve', 'restore', 'translate'] as const
const SOURCES = { 'de/app.json': 'en/app.json', 'de/app.po': 'en/app.pot', 'de/app.md': 'en/app.md' }

const FILES = {
  'en/app.json': { door: 'Open door number 1.', window: 'Shut window number 2.' },
  'de/app.json': { door: 'Von Hand Nummer 1.' },
  'en/app.pot': catalog(['Feed cat number 3.', 'Walk dog number 4.']),
  'de/app.po': catalog([{ id: 'Feed cat number 3.', text: 'Von Hand Nummer 3.' }]),
  'en/app.md': 'Water plant number 5.\n\nSweep floor number 6.\n',
  'de/app.md': 'Von Hand Nummer 5.\n\nVon Hand Nummer 6.\n',
}

const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)]!

it(
  "no person's text leaves both the output and the archive, wherever a review action or a run is killed",
  async () => {
    const sources = { 'en/*.pot': '{locale}/{basename}.po', 'en/*.{json,md}': '{locale}/' }
    const desk = await reviewing(FILES, { sources })
    const { project, sim } = desk
    let serial = 10
    // No two texts are alike, so that one cannot stand in for another that is lost.
    sim.options.answer = ({ texts }) => texts.map(() => `Vom Modell Nummer ${serial++}.`)

    /** What a person has written or approved, once it has reached the output. */
    const theirs = new Set<string>()
    const { durationMs } = await project.run('review', 'approve', '--key', 'door')

    async function assertNothingLost(step: string) {
      const { units, problems } = await desk.list()
      const kept = Object.entries(project.snapshot())
        .filter(([path]) => path in SOURCES || /^\.dragoman\/archive\/.*\.jsonl$/.test(path))
        .map(([, content]) => content)
        .join('\n')
      const handWritten = units.filter(({ translation }) => String(translation).startsWith('Von Hand'))

      expect([problems, msgfmtErrors(project.path('de/app.po'))], step).toEqual([[], ''])
      expect(
        [...theirs].filter((text) => !kept.includes(text)),
        `lost in ${step}`,
      ).toEqual([])
      expect(
        handWritten.filter(({ author }) => author !== 'person'),
        `disowned in ${step}`,
      ).toEqual([])

      for (const { translation } of [...handWritten, ...units.filter(({ state }) => state === 'approved')])
        theirs.add(String(translation))
      return units
    }

    let units = await assertNothingLost('the first run')
    expect(theirs.size).toBeGreaterThanOrEqual(4)

    for (let kills = 0, round = 0; kills < KILLS; round++) {
      const action = ACTIONS[round % ACTIONS.length]!
      const apt = units.filter(({ state }) => (action === 'approve') !== (state === 'approved'))
      const { file, key, source } = pick(apt.length > 0 ? apt : units)
      const text = action === 'edit' ? ['--text', `Von Hand Nummer ${serial++}.`] : []
      const args = action === 'translate' ? [action] : ['review', action, file, '--key', key, ...text]

      if (action === 'restore') await desk.edit({ paths: [file], keys: [key], text: `Von Hand Nummer ${serial++}.` })
      if (action === 'translate') {
        project.edit(
          SOURCES[file as keyof typeof SOURCES],
          String(source),
          String(source).replace(/\d+/, `${serial++}`),
        )
      }
      await assertNothingLost('the change before it')

      // Most of a command's time is its start, so most kills are aimed between two writes.
      const isTimed = random() < 0.25
      const step = 1 + Math.floor(random() * (action === 'approve' ? 1 : MOST_STEPS))
      project.env.NODE_OPTIONS = isTimed ? undefined : `--import ${KILL_AT_STEP}`
      project.env.KILL_AT_STEP = String(step)

      const child = project.run(...args)
      if (isTimed) await killWithin(child, durationMs * 1.5)
      kills += Number((await child).signal === 'SIGKILL')
      units = await assertNothingLost(`round ${round}: ${args.join(' ')}`)

      // Otherwise the next action meets whatever this one has left.
      if (action === 'translate' || random() < 0.3) {
        await desk.settle()
        units = await assertNothingLost(`the run after round ${round}`)
      }
    }

    await desk.settle()
    await assertNothingLost('the last run')
  },
  TIMEOUT_MS,
)
