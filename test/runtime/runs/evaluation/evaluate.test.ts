import { existsSync, rmSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import type * as z from 'zod'
import { builtin } from '../../../../src/plugins/builtin.js'
import type { Plugin } from '../../../../src/runtime/contracts/index.js'
import { perform } from '../../../../src/runtime/core/operation.js'
import { estimateEvaluation, runEvaluation } from '../../../../src/runtime/runs/evaluation/operations.js'
import { startTranslation } from '../../../../src/runtime/runs/operations.js'
import { l10n, Project } from '../../../support/project.js'
import { simulator } from '../../../support/provider.js'
import { accent, type Exchange, type SimulatorOptions } from '../../../support/simulator.js'

const MESSAGES: Record<string, [english: string, german: string]> = {
  kite: ['Kite', 'Drachen'],
  add: ['Add a kite to the basket', 'Lege einen Drachen in den Korb'],
  remove: ['Remove a kite from the basket', 'Nimm einen Drachen aus dem Korb'],
  empty: ['Your basket is empty.', 'Dein Korb ist leer.'],
  wind: ['The wind is too strong today.', 'Der Wind ist heute zu stark.'],
  string: ['Choose a string for {{name}}', 'Wähle eine Schnur für {{name}}'],
  pay: ['Pay now', 'Jetzt bezahlen'],
  thanks: ['Thank you for your order.', 'Danke für deine Bestellung.'],
}
const GERMAN_OF = new Map(Object.values(MESSAGES))

const side = (index: 0 | 1, without: string[] = []) =>
  Object.fromEntries(
    Object.entries(MESSAGES).flatMap(([key, texts]) => (without.includes(key) ? [] : [[key, texts[index]]])),
  )
const json = (messages: object) => `${JSON.stringify(messages, null, 2)}\n`

async function shop(files: Record<string, string> = {}, settings = {}, provider: Partial<SimulatorOptions> = {}) {
  const sim = await simulator(provider)
  const config = {
    source_language: 'en',
    targets: ['de'],
    model: 'openai/sim',
    sources: { 'en/**/*.json': '{locale}/{relpath}' },
    ...settings,
  }
  const project = new Project(
    { 'L10N.md': l10n(config), 'en/app.json': json(side(0)), 'de/app.json': json(side(1)), ...files },
    sim.env,
  )

  return {
    sim,
    project,
    sent: () => sim.ledger.billed.map(({ body }) => JSON.stringify(body)).sort(),
    translate: () => perform(project.workspace(), startTranslation, {}),

    evaluate(input: z.input<typeof runEvaluation.input> = {}, plugins: Plugin[] = []) {
      sim.reset()
      return perform(project.workspace({ plugins: [...plugins, builtin] }), runEvaluation, input)
    },
  }
}

const keysOf = ({ scores }: { scores: { units: { key: string }[] }[] }) => scores[0]!.units.map(({ key }) => key)
const likePeople = ({ texts }: Exchange) => texts.map((text) => GERMAN_OF.get(text) ?? accent(text))

describe('the sample', () => {
  it('is the same for a seed, and a larger one includes it', async () => {
    const { evaluate } = await shop()
    const three = keysOf(await evaluate({ sample: 3 }))

    expect(three).toHaveLength(3)
    expect(keysOf(await evaluate({ sample: 3 }))).toEqual(three)
    expect(keysOf(await evaluate({ sample: 5 }))).toEqual(expect.arrayContaining(three))
    expect(keysOf(await evaluate({ sample: 3, seed: 2 }))).not.toEqual(three)
  })

  it("has no model's text, no copy and nothing stale, and nothing else is asked for", async () => {
    const { project, sim, translate, evaluate } = await shop({
      'de/app.json': json({ ...side(1, ['wind']), kite: 'Kite' }),
    })
    await translate()
    project.write('en/app.json', json({ ...side(0), pay: 'Pay later', more: 'Nobody has translated this.' }))

    expect(keysOf(await evaluate())).toEqual(['add', 'remove', 'empty', 'string', 'thanks'])
    expect(sim.strings()).toHaveLength(5)
  })

  it('comes from the given paths and locales, and a locale without one is named', async () => {
    const files = { 'en/help.json': json({ ask: 'Ask us' }), 'de/help.json': json({ ask: 'Frag uns' }) }
    const { project, evaluate } = await shop(files, { targets: ['de', 'fr'] })
    const warnings: string[] = []
    const reporter = { progress() {}, info() {}, warn: (text: string) => void warnings.push(text) }

    expect(keysOf(await perform(project.workspace({ reporter }), runEvaluation, { paths: ['en/help.json'] }))).toEqual([
      'ask',
    ])
    expect(warnings).toEqual(['No translations by people were found for fr.'])
    await expect(evaluate({ locales: ['fr'] })).rejects.toMatchObject({ code: 'NO_REFERENCES' })
  })
})

describe('what the model is shown', () => {
  it('is what a run would show it if the sample had never been translated', async () => {
    const { project, sim, sent, translate, evaluate } = await shop()
    const hidden = keysOf(await evaluate({ sample: 4 }))
    const byEval = sent()

    project.write('de/app.json', json(side(1, hidden)))
    sim.reset()
    await translate()

    expect(byEval).toEqual(sent())
    expect(byEval.join()).toContain('Korb')
  })

  it('has no hidden text, wherever else the project keeps it', async () => {
    const inFile = (name: string, messages: Record<string, [string, string]>) => ({
      [`en/${name}.json`]: json(Object.fromEntries(Object.entries(messages).map(([key, [text]]) => [key, text]))),
      [`de/${name}.json`]: json(Object.fromEntries(Object.entries(messages).map(([key, [, text]]) => [key, text]))),
    })
    const { add, remove, empty, wind, thanks } = MESSAGES as Record<string, [string, string]>
    const stays: [string, string] = ['Good morning', 'Guten Morgen']
    const { project, sim, sent, translate, evaluate } = await shop({
      ...inFile('twins', { same: add!, shouted: ['PAY NOW', 'Jetzt bezahlen'] }),
      ...inFile('archived', { remove: remove!, stays }),
      ...inFile('orphaned', { empty: empty!, stays }),
      ...inFile('reworded', { wind: wind! }),
      ...inFile('deleted', { thanks: thanks! }),
    })
    await translate()
    project.write('en/archived.json', json({ stays: stays[0] }))
    await translate()
    project.write('en/orphaned.json', json({ stays: stays[0] }))
    project.write('en/reworded.json', json({ wind: 'The rain is too strong today.' }))
    rmSync(project.path('en/deleted.json'))

    const { scores } = await evaluate({ paths: ['en/app.json'] })

    expect(Object.keys(project.snapshot()).join()).toContain('.dragoman/archive/')
    expect(sim.strings().sort()).toEqual([...GERMAN_OF.keys()].sort())
    expect(scores[0]).toMatchObject({ exact: 0, units: { length: GERMAN_OF.size } })
    for (const german of GERMAN_OF.values()) expect(sent().join()).not.toContain(german)
  })

  it("has none of the locale's translations when the locale is to seem new", async () => {
    const { sent, evaluate } = await shop()

    expect(keysOf(await evaluate({ sample: 4, newLocale: true }))).toHaveLength(4)
    expect(sent().join()).not.toMatch(/Drachen|Korb|Wind |Schnur|bezahlen|Bestellung/)
  })

  it('has, for a new locale, the terms that labels outside the sample settle', async () => {
    const steps = Array.from({ length: 48 }, (_, step) => step)
    const english = { term: 'Spindle', other: 'Weather', ...steps.map((step) => `Turn the spindle ${step} times.`) }
    const german = { ...steps.map((step) => `Dreh die Spindel ${step} Mal.`) }
    const { sim, sent, evaluate } = await shop({ 'en/app.json': json(english), 'de/app.json': json(german) })

    expect(keysOf(await evaluate({ sample: 1, newLocale: true }))).toHaveLength(1)
    expect(sim.strings()).toEqual(['Spindle', expect.stringContaining('Turn the spindle')])
    expect(sent().join()).toContain(accent('Spindle'))
  })

  it('is a paragraph of a page without its translation', async () => {
    const { sent, evaluate } = await shop(
      {
        'en/guide.md': '# Flying a kite\n\nHold the `string` with both hands.\n\n```sh\nfly\n```\n',
        'de/guide.md': '# Drachen steigen lassen\n\nHalte die `string` mit beiden Händen.\n\n```sh\nfly\n```\n',
      },
      { sources: { 'en/*.md': '{locale}/{relpath}' } },
    )

    expect((await evaluate()).scores[0]!.units).toMatchObject([
      { reference: 'Drachen steigen lassen', translation: accent('Flying a kite') },
      { translation: accent('Hold the `string` with both hands.') },
    ])
    expect(sent().join()).not.toMatch(/Drachen|Händen/)
  })
})

it("changes no file, and neither leaves checkpoints nor takes a run's", async () => {
  const { project, sim, translate, evaluate } = await shop()
  const before = project.snapshot()
  await evaluate()

  expect(project.snapshot()).toEqual(before)
  expect(existsSync(project.path('.dragoman'))).toBe(false)

  project.write('de/app.json', '{}\n')
  sim.reset()
  await translate()
  expect(sim.strings()).toEqual(expect.arrayContaining([...GERMAN_OF.keys()]))

  project.write('de/app.json', json(side(1)))
  await evaluate()
  expect(sim.strings()).toHaveLength(GERMAN_OF.size)
})

describe('the scores', () => {
  it('compare each model with the first, on the same units', async () => {
    const { sim, evaluate } = await shop(
      {},
      { providers: { openai: { price: { input: 1, output: 2 } } } },
      { answer: (exchange) => (exchange.body.model === 'good' ? likePeople(exchange) : undefined) },
    )
    const { scores, differences, exitCode } = await evaluate({ models: ['openai/poor', 'openai/good'] })
    const [poor, good] = scores as [(typeof scores)[0], (typeof scores)[0]]

    expect(exitCode).toBe(0)
    expect(poor).toMatchObject({ model: 'openai/poor', locale: 'de', exact: 0 })
    expect(good).toMatchObject({ exact: 8, rejected: 0, failed: 0, chrf: { value: 100, low: 100, high: 100 } })
    expect(poor.usage.inputTokens + good.usage.inputTokens).toBe(sim.ledger.inputTokens)
    expect(good.usage.cost).toBeCloseTo((good.usage.inputTokens + 2 * good.usage.outputTokens) / 1e6, 9)
    expect(differences).toMatchObject([
      { model: 'openai/good', baseline: 'openai/poor', units: 8, chrf: { value: 100 - poor.chrf.value } },
    ])
  })

  it('count a unit that the model fails on as empty', async () => {
    const answer = (exchange: Exchange) => likePeople(exchange).map((text) => text.replace('{{name}}', 'dich'))
    const { evaluate } = await shop({}, {}, { answer })
    const [score] = (await evaluate()).scores

    expect(score).toMatchObject({ exact: 7, failed: 1 })
    expect(score!.rejected).toBeGreaterThan(1)
    expect(score!.chrf.value).toBeLessThan(90)
    expect(score!.units.find(({ key }) => key === 'string')).toMatchObject({ translation: '', chrf: 0 })
  })

  it('leave out a file that cannot be read, and name it', async () => {
    const { evaluate } = await shop({ 'en/help.json': json({ ask: 'Ask us' }), 'de/help.json': '{ "ask": ' })

    expect(await evaluate()).toMatchObject({
      exitCode: 1,
      problems: [{ file: 'de/help.json' }],
      scores: [{ units: { length: 8 } }],
    })
  })
})

describe('limits', () => {
  it('one budget holds for all models, and what was finished is scored', async () => {
    const { sim, evaluate } = await shop()
    const { usage } = (await evaluate()).scores[0]!
    const maxTokens = Math.round(1.5 * (usage.inputTokens + usage.outputTokens))

    expect(await evaluate({ models: ['openai/one', 'openai/two'], maxTokens })).toMatchObject({
      exitCode: 1,
      reason: { code: 'TOKEN_BUDGET_REACHED', message: `The budget of ${maxTokens} tokens is spent.` },
      scores: [{ model: 'openai/one' }],
      differences: [],
    })
    expect(sim.ledger.inputTokens + sim.ledger.outputTokens).toBeLessThanOrEqual(maxTokens)
  })

  it('local_only refuses a hosted model before any model is asked, and keeps private text from it', async () => {
    const requests: string[] = []
    const provider = {
      endpoint: new URL('https://models.example'),
      async translate({ messages, items }: { messages: unknown; items: readonly { text: string }[] }) {
        requests.push(JSON.stringify(messages))
        return { strings: items.map(({ text }) => accent(text)) }
      },
    }
    const hosted = {
      providers: [{ name: 'hosted', example: 'hosted', load: async () => ({ connect: () => provider }) }],
    }
    const { sim, evaluate } = await shop({
      'en/staff/L10N.md': l10n({ local_only: true }),
      'en/staff/notes.json': json({ add: 'Add a secret kite to the basket' }),
      'de/staff/notes.json': json({ add: 'Lege einen geheimen Drachen in den Korb' }),
    })

    await expect(evaluate({ models: ['openai/sim', 'hosted'] }, [hosted])).rejects.toMatchObject({ code: 'LOCAL_ONLY' })
    expect([sim.ledger.requests, requests]).toEqual([0, []])

    expect(keysOf(await evaluate({ models: ['hosted'], paths: ['en/app.json'] }, [hosted]))).toHaveLength(8)
    expect(requests.join()).not.toMatch(/secret|geheim/)
  })

  it('an estimate sends nothing, and counts the requests that are then made', async () => {
    const { project, sim, evaluate } = await shop()
    const input = { models: ['openai/one', 'openai/two'], sample: 5 }
    const { total, locales } = await perform(project.workspace(), estimateEvaluation, input)

    expect(sim.ledger.requests).toBe(0)
    expect(locales.map(({ model }) => model)).toEqual(input.models)

    await evaluate(input)
    expect(total).toMatchObject({ units: 10, requests: sim.ledger.requests })
    expect(total.inputTokens / sim.ledger.inputTokens).toBeCloseTo(1, 1)
  })
})

it('the command prints the worst texts safely, a table and a verdict', async () => {
  const { project } = await shop(
    { 'de/app.json': json({ ...side(1), pay: 'Zur \u001b[31mKasse' }) },
    {},
    { answer: (exchange) => (exchange.body.model === 'good' ? likePeople(exchange) : undefined) },
  )
  const { stdout, exitCode } = await project.run('eval', '-m', 'openai/poor', '-m', 'openai/good', '--worst', '1')

  expect(exitCode).toBe(0)
  expect(stdout).toMatch(/source {2}Pay now\n +person {2}Zur \uFFFD\[31mKasse\n +model {3}Jetzt bezahlen/)
  expect(stdout).toMatch(/^de +openai\/good +8 +9\d\.\d \([\d.]+ to 100\.0\) +7 +0 +0 /m)
  expect(stdout).toMatch(/^de: openai\/good is better than openai\/poor: \+[\d.]+ \(\+.*\) chrF on 8 units\.$/m)
})
