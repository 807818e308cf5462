import { afterEach, describe, expect, it, vi } from 'vitest'
import { xcstrings } from '../../../src/plugins/formats/apple/xcstrings.js'
import { catalogProject } from '../../support/catalogs.js'
import { accent } from '../../support/simulator.js'

const KILLER = new URL('../../support/kill-at-step.mjs', import.meta.url).href
const CATALOG = 'App/Localizable.xcstrings'

const unit = (value: string) => ({ stringUnit: { state: 'translated', value } })
const STRINGS = {
  open: { localizations: { en: unit('Open the old door'), fr: unit('Ouvrez la vieille porte') } },
  kites: { localizations: { en: { variations: { plural: { one: unit('One kite'), other: unit('%lld kites') } } } } },
  Quit: {},
}

function projectIn(targets: string[]) {
  return catalogProject([], {
    settings: { targets, sources: { [CATALOG]: CATALOG } },
    files: { [CATALOG]: JSON.stringify({ sourceLanguage: 'en', strings: STRINGS, version: '1.0' }, null, 2) },
  })
}

afterEach(() => vi.restoreAllMocks())

describe('a file that holds all locales', () => {
  it('is parsed, written and read back once, and ends as it does one locale at a time', async () => {
    const locales = ['pl', 'de', 'fr', 'pt-BR']
    const inTurn = await projectIn(locales)
    for (const locale of locales) await inTurn.run({ locales: [locale] })

    const { run, project } = await projectIn(locales)
    const [parse, writeLocales] = [vi.spyOn(xcstrings, 'parse'), vi.spyOn(xcstrings, 'writeLocales')]
    const { files } = await run()
    await run()

    expect([parse.mock.calls.length, writeLocales.mock.calls.length]).toEqual([2, 1])
    expect(files.map(({ outcome }) => outcome)).toEqual(locales.map(() => 'written'))
    expect(project.snapshot()).toEqual(inTurn.project.snapshot())
  })

  it('gets the other locales when one has no translations', async () => {
    const { sim, run, project } = await projectIn(['de', 'pl', 'it'])
    sim.options.answer = ({ body, texts }) =>
      body.messages[0]?.content.includes('Polish') ? texts.map(() => '') : undefined
    const { exitCode } = await run()

    expect(exitCode).toBe(1)
    expect(Object.keys(JSON.parse(project.read(CATALOG)).strings.Quit.localizations)).toEqual(['de', 'it'])
  })

  it("loses neither a reply nor a person's text, at whichever write the run is killed", async () => {
    async function edited() {
      const setUp = await projectIn(['de', 'fr'])
      await setUp.run()
      setUp.project.edit(CATALOG, 'Open the old door', 'Close every window')
      return setUp
    }

    const clean = await edited()
    await clean.run()
    expect(clean.project.read(CATALOG)).toContain(accent('Close every window'))
    expect(clean.project.read(`.dragoman/archive/${CATALOG}/fr.jsonl`)).toContain('Ouvrez')

    let step = 1
    for (; ; step++) {
      const { sim, project, run } = await edited()
      const env = project.env
      project.env = { ...env, NODE_OPTIONS: `--import ${KILLER}`, KILL_AT_STEP: String(step) }
      if ((await project.run('translate')).signal !== 'SIGKILL') break

      project.env = env
      await run()
      expect([step, sim.strings(), project.snapshot()]).toEqual([step, [], clean.project.snapshot()])
    }
    // The archive, two interim lockfiles, the catalog, and two lockfiles.
    expect(step).toBeGreaterThan(6)
  })
})
