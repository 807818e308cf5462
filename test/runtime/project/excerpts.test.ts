// A run that reads only the blocks around an edit must leave what a run that reads everything leaves.
import '../../histories/without-flushes.js'
import { rmSync } from 'node:fs'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { json } from '../../../src/plugins/formats/json/index.js'
import { Inspector } from '../../../src/runtime/project/planning/inspect.js'
import { Dice } from '../../histories/dice.js'
import { catalogProject } from '../../support/catalogs.js'
import { accent } from '../../support/simulator.js'
import { edited, manyMessages, PRINTERS } from './excerpt-sources.js'

const SEED = Number(process.env.SEED ?? 1)
const STEPS = Number(process.env.RUNS ?? 8)

async function translated(path: string, text: string, settings: object = {}) {
  const setUp = await catalogProject([], {
    settings: { targets: ['de', 'pl'], sources: { 'en/*': '{locale}/' }, batch: { strings: 100 }, ...settings },
    files: { [path]: text },
  })
  await setUp.run()
  return setUp
}

afterEach(() => vi.restoreAllMocks())

it.each(Object.entries(PRINTERS))('%s: random edits end as they do with no cache', async (name, { file, print }) => {
  const path = `en/${file}`
  const versions = [manyMessages()]
  const [warm, cold] = [await translated(path, print(versions[0]!)), await translated(path, print(versions[0]!))]
  const examine = vi.spyOn(Inspector.prototype, 'examine')

  for (const { project, run } of [warm, cold]) {
    // People have written some of the German.
    const german = `de/${file.replace('.pot', '.po')}`
    project.write(german, project.read(german).replace(/(\d*[05]) (ís héré|\\u00eds h\\u00e9r\\u00e9)/g, '$1 von Hand'))
    await run()
  }

  let onExcerpts = 0
  for (let step = 0; step < STEPS; step++) {
    const dice = new Dice(SEED + name.length * file.length, step)
    const last = versions.at(-1)!
    let next = (dice.oneIn(6) && versions.at(-2)) || last
    // Not every format shows every edit.
    for (let count = 0; print(next) === print(last) || dice.oneIn(4); count++)
      next = edited(next, dice, `new${step}x${count}`)
    versions.push(next)

    for (const { project } of [warm, cold]) project.write(path, print(next))
    rmSync(cold.project.path('.dragoman/state/settled'), { recursive: true, force: true })

    const requests = [warm, cold].map(({ sim }) => {
      const bodies: string[] = []
      sim.options.answer = ({ body }) => void bodies.push(JSON.stringify(body))
      return bodies
    })

    examine.mockClear()
    const results = [await warm.run(), await cold.run()].map(({ coverage, files, problems, reviews, units }) => ({
      coverage,
      files,
      problems,
      reviews,
      units,
    }))
    if (examine.mock.calls.some(([{ rest }]) => rest)) onExcerpts++

    expect(warm.project.snapshot()).toEqual(cold.project.snapshot())
    expect(results[0]).toEqual(results[1])
    expect(requests[0]!.sort()).toEqual(requests[1]!.sort())
  }
  expect(onExcerpts).toBeGreaterThanOrEqual(0.75 * STEPS)
})

describe('what only a distant entry shows', () => {
  const lines = (entry: (index: number) => string) => Array.from({ length: 250 }, (_, index) => entry(index)).join('')
  const SOURCE = lines((index) => `k${index} = Source text ${index}\n`)

  /** Adopts a German file, edits the source, and gives the German after a run on its excerpt. */
  async function germanAfter(extension: string, source: string, german: string, from: string, to: string) {
    const { project, run } = await catalogProject([], {
      settings: { sources: { 'en/*': '{locale}/' } },
      files: { [`en/app.${extension}`]: source, [`de/app.${extension}`]: german },
    })
    await run()
    project.edit(`en/app.${extension}`, from, to)

    const examine = vi.spyOn(Inspector.prototype, 'examine')
    await run()
    expect(examine.mock.calls.some(([{ rest }]) => rest)).toBe(true)
    return project.read(`de/app.${extension}`)
  }

  it('that a properties file may hold accents', async () => {
    const german = lines((index) => `k${index} = ${index === 40 ? 'Größe' : 'Satz'} ${index}\n`)

    expect(await germanAfter('properties', SOURCE, german, 'Source text 100', 'Open a door')).toContain(
      accent('Open a door'),
    )
  })

  it('how entries are usually spaced', async () => {
    const german = lines((index) => `k${index} = Satz ${index}\n${index > 90 && index < 110 ? '\n' : ''}`)

    expect(await germanAfter('ftl', SOURCE, german, 'k101 =', 'new = Open a door\nk101 =')).toContain('Satz 100\nnew =')
  })

  it('that a term is still in use', async () => {
    const term = '-brand = Acme Shop\n'
    const german = term + lines((index) => `k${index} = Satz ${index}${index === 150 ? ' von { -brand }' : ''}\n`)

    expect(await germanAfter('ftl', term + SOURCE, german, term, '')).toBe(german)
  })
})

describe('one reworded string among many', () => {
  const SOURCE = 'en/app.json'

  async function reworded(settings?: object) {
    const setUp = await translated(SOURCE, PRINTERS.json!.print(manyMessages()), settings)
    setUp.project.edit(SOURCE, 'Message number 70 is here', 'Quite another sentence')

    return { ...setUp, german: () => JSON.parse(setUp.project.read('de/app.json')) }
  }

  it('parses no whole output, run after run', async () => {
    const { project, run, german } = await reworded()
    const parse = vi.spyOn(json, 'parse')
    await run()
    project.edit(SOURCE, 'Message number 200 is here', 'And one more sentence')
    await run()

    const ofOutputs = parse.mock.calls.filter(([, { path }]) => path !== SOURCE)
    expect(Math.max(...ofOutputs.map(([text]) => text.length))).toBeLessThan(project.read('de/app.json').length / 10)
    expect(german()).toMatchObject({ key70: accent('Quite another sentence'), key200: accent('And one more sentence') })
  })

  it('shows the model a related translation from far away in the file', async () => {
    const { project, run, sim } = await reworded({ targets: ['de'] })
    await run()
    project.edit(SOURCE, 'Message number 200 is here', 'Yet another sentence')
    const bodies: unknown[] = []
    sim.options.answer = ({ body }) => void bodies.push(body)
    await run()

    expect(JSON.stringify(bodies)).toContain(accent('Quite another sentence'))
  })

  it.each(['before', 'during'])("keeps a person's edit of the output %s the run", async (when) => {
    const { project, run, sim, german } = await reworded({ targets: ['de'] })
    const correct = () => void project.edit('de/app.json', accent('Message number 130 is here'), 'Von Hand')

    if (when === 'before') correct()
    else sim.options.answer = correct
    await run()

    expect(german()).toMatchObject({ key70: accent('Quite another sentence'), key130: 'Von Hand' })
    expect(project.read('.dragoman/locks/en/app.json/de.lock')).toContain(' person "Message number 130 is here"')
  })

  it('keeps the line ends and byte order mark of the output', async () => {
    const { project, run } = await translated(SOURCE, PRINTERS.json!.print(manyMessages()), { targets: ['de'] })
    const saved = `\uFEFF${project.read('de/app.json').replaceAll('\n', '\r\n')}`
    project.write('de/app.json', saved)
    await run()
    project.edit(SOURCE, 'Message number 70 is here', 'Quite another sentence')
    await run()

    expect(project.read('de/app.json')).toBe(
      saved.replace(accent('Message number 70 is here'), accent('Quite another sentence')),
    )
  })

  it("has the project's command judge the whole output", async () => {
    const script = 'process.exit(Object.keys(require("./de/app.json")).length === 260 ? 0 : 1)'
    const { run, german } = await reworded({ targets: ['de'], validation: [process.execPath, '-e', script] })

    expect(await run()).toMatchObject({ exitCode: 0, problems: [] })
    expect(german().key70).toBe(accent('Quite another sentence'))
  })
})
