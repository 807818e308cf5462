import { describe, expect, it } from 'vitest'
import { perform } from '../../../src/runtime/core/operation.js'
import { listUnits } from '../../../src/runtime/runs/review/operations.js'
import { catalog, catalogProject, SOURCE } from '../../support/catalogs.js'
import type { Project } from '../../support/project.js'
import { accent, type Exchange } from '../../support/simulator.js'

const WAIT = 'Wait 5 minutes'
const IN_WORDS = 'Warte fünf Minuten'

/** Gives these replies for `WAIT` in turn, and the last of them from then on. */
function answering(...replies: string[]) {
  const next = () => (replies.length > 1 ? replies.shift()! : replies[0]!)
  return { answer: ({ texts }: Exchange) => texts.map((text) => (text === WAIT ? next() : accent(text))) }
}

async function flagged(project: Project) {
  const { units } = await perform(project.workspace(), listUnits, { states: ['flagged'] })
  return units.map(({ translation, flag, reason }) => ({ translation, flag, reason }))
}

const FLAGGED = [
  { translation: IN_WORDS, flag: 'changed-number', reason: 'A number of the source is not in the translation.' },
]

describe('a doubtful reply', () => {
  it('is asked for again alone, with the reason', async () => {
    const provider = answering('Warte 8 Minuten', 'Warte 5 Minuten')
    const { sim, project, run, german } = await catalogProject(['Open', WAIT, 'Close'], { provider })
    await run()

    expect(sim.ledger.billed.map(({ texts }) => texts)).toEqual([['Open', WAIT, 'Close'], [WAIT]])
    expect(JSON.stringify(sim.ledger.billed[1]!.body)).toContain('the number 5 must stay')
    expect(german()[WAIT]).toEqual(['Warte 5 Minuten'])
    expect(await flagged(project)).toEqual([])
  })

  it('is written and flagged when it comes back, and is not paid for again', async () => {
    const { sim, project, run } = await catalogProject(['Open', WAIT], { provider: answering(IN_WORDS) })

    expect(await run()).toMatchObject({ status: 'completed' })
    expect(sim.ledger.billed).toHaveLength(2)

    await run()
    expect(sim.ledger.billed).toEqual([])
    expect(await flagged(project)).toEqual(FLAGGED)
  })

  it('keeps its flag when only its checkpoint outlives the run', async () => {
    const { sim, project, run } = await catalogProject(['Open', WAIT], { provider: answering(IN_WORDS) })
    project.git('init', '-q')
    project.commit()
    await run()
    project.git('clean', '-fdq', '-e', '.dragoman/state')
    expect(Object.keys(project.snapshot())).toEqual(['L10N.md', SOURCE])

    await run()
    expect(sim.ledger.billed).toEqual([])
    expect(await flagged(project)).toEqual(FLAGGED)
  })

  it('is taken after all when the later replies are unusable', async () => {
    const { project, run } = await catalogProject([WAIT], { provider: answering(IN_WORDS, '') })

    expect(await run()).toMatchObject({ status: 'completed' })
    expect(await flagged(project)).toEqual(FLAGGED)
  })

  it('is asked for at most three times, however its faults vary', async () => {
    const provider = answering(WAIT, '"Warte 5 Minuten"', IN_WORDS, 'Warte 5 Minuten')
    const { project, run } = await catalogProject([WAIT], { provider })
    await run()

    expect(await flagged(project)).toEqual(FLAGGED)
  })

  it('may be the translation of the earlier source', async () => {
    const provider = answering('Warte 5 Tage', 'Warte 5 Minuten')
    const files = { 'en.json': '{"a": "Wait 5 days"}', 'de.json': '{"a": "Warte 5 Tage"}' }
    const settings = { sources: { 'en.json': '{locale}.json' } }
    const { project, run } = await catalogProject([], { provider, files, settings })
    await run()
    project.edit('en.json', 'days', 'minutes')
    await run()

    expect(project.read('de.json')).toContain('Warte 5 Minuten')
  })
})

it('a rejection is told just before the items, and left out of the last try', async () => {
  const { sim, run } = await catalogProject([WAIT], { provider: answering('', '', 'Warte 5 Minuten') })
  await run()

  const told = sim.ledger.billed.map(({ body }) => body.messages.at(-2)!.content.includes('was rejected'))
  expect(told).toEqual([false, true, false])
})

it("a model's text follows the habits of the project's people", async () => {
  const people = [
    { id: 'Open "a"', text: '„a“ öffnen' },
    { id: 'Close "b"', text: '„b“ schließen' },
  ]
  const files = { 'po/de/app.po': catalog(people) }
  const { run, german } = await catalogProject([...people.map(({ id }) => id), 'Save "it"'], { files })
  await run()

  expect(german()['Save "it"']).toEqual(['Sávé „ít“'])
})
