import { afterEach, describe, expect, it, vi } from 'vitest'
import { json } from '../../../src/plugins/formats/json/index.js'
import { catalogProject, numbered } from '../../support/catalogs.js'
import { accent } from '../../support/simulator.js'

const SOURCE = 'en/app.json'
const LOCK = '.dragoman/locks/en/app.json/de.lock'

/** Translated, and then reworded in one place. It is large enough for its plan to be kept until delivery. */
async function edited() {
  const messages = Object.fromEntries(numbered(60).map((text, index) => [`key${index}`, text]))
  const setUp = await catalogProject([], {
    settings: { targets: ['de', 'fr'], sources: { 'en/*': '{locale}/' } },
    files: { [SOURCE]: JSON.stringify(messages, null, 2) },
  })
  await setUp.run()
  setUp.project.edit(SOURCE, '"Message number 7"', '"Quite another sentence"')

  /** Runs, and has `change` made while the model is at work. */
  async function runDuring(change: () => void) {
    setUp.sim.options.answer = () => {
      setUp.sim.options.answer = undefined
      change()
      return undefined
    }
    return setUp.run({ locales: ['de'] })
  }
  return { ...setUp, runDuring, german: () => JSON.parse(setUp.project.read('de/app.json')) }
}

afterEach(() => vi.restoreAllMocks())

describe('one reworded string in a large file', () => {
  it('parses the source once, and each output once before its write and once after', async () => {
    const { run, german } = await edited()
    const parse = vi.spyOn(json, 'parse')
    await run()

    const paths = parse.mock.calls.map(([, { path }]) => path)
    expect(paths.sort()).toEqual(['de/app.json', 'de/app.json', SOURCE, 'fr/app.json', 'fr/app.json'])
    expect(german().key7).toBe(accent('Quite another sentence'))
  })

  it("keeps a person's edit of the output during the run", async () => {
    const { project, runDuring, german } = await edited()
    await runDuring(() => project.edit('de/app.json', accent('Message number 30'), 'Von Hand'))

    expect(german()).toMatchObject({ key7: accent('Quite another sentence'), key30: 'Von Hand' })
    expect(project.read(LOCK)).toContain(' person "Message number 30"')
  })

  it('does not write the translation of a source that has changed again', async () => {
    const { project, runDuring, german } = await edited()
    await runDuring(() => project.edit(SOURCE, 'Quite another sentence', 'And yet a third wording'))

    expect(german().key7).toBe(accent('Message number 7'))
  })

  it('keeps an approval that is recorded during the run', async () => {
    const { project, runDuring } = await edited()
    await runDuring(() => project.edit(LOCK, ' "Message number 30"', ' approved "Message number 30"'))

    expect(project.read(LOCK)).toContain(' approved "Message number 30"')
  })
})
