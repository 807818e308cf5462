import { rmSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { perform } from '../../../src/runtime/core/operation.js'
import { estimateRun } from '../../../src/runtime/runs/estimate.js'
import { catalog, catalogProject, type Entry, GERMAN, SETTINGS, SOURCE } from '../../support/catalogs.js'
import { l10n } from '../../support/project.js'
import { accent, type Exchange } from '../../support/simulator.js'

/** The earlier exchanges of a request, each as its translations by their sources. */
function turnsOf({ body: { messages } }: Exchange) {
  return messages.flatMap(({ role, content }, index) => {
    if (role !== 'assistant') return []

    const items: (string | { text: string })[] = JSON.parse(messages[index - 1]!.content)
    const sources = items.map((item) => (typeof item === 'string' ? item : item.text))
    return [Object.fromEntries(sources.map((source, at) => [source, JSON.parse(content).t[at]]))]
  })
}

const examplesIn = (exchange: Exchange) => Object.assign({}, ...turnsOf(exchange))
const textOf = (billed: Exchange[]) => JSON.stringify(billed.map(({ body }) => body.messages))

function translated(name: string, texts: Record<string, string>, locale = 'de', folder = 'po') {
  const entries = Object.entries(texts).map(([id, text]): Entry => ({ id, text }))
  return {
    [`${folder}/${name}.pot`]: catalog(Object.keys(texts)),
    [`${folder}/${locale}/${name}.po`]: catalog(entries),
  }
}

describe('examples', () => {
  const shelf = translated('shelf', { 'Empty the shelves': 'Regale leeren', 'Print a receipt': 'Beleg drucken' })

  it('come as an earlier exchange, also for a single word and from another file', async () => {
    const { sim, run } = await catalogProject(['Receipts'], { files: shelf })
    await run()

    expect(sim.ledger.billed[0]!.body.messages.slice(1)).toEqual([
      { role: 'user', content: '["Print a receipt"]' },
      { role: 'assistant', content: '{"t":["Beleg drucken"]}' },
      { role: 'user', content: '["Receipts"]' },
    ])
  })

  it('come from every settled file, and follow an edit to one', async () => {
    const others = Array.from({ length: 101 }, (_, index) => translated(`a${index}`, { Quit: 'Beenden' }))
    const { sim, project, run } = await catalogProject([], { files: Object.assign({}, shelf, ...others) })
    await run()

    project.write(SOURCE, catalog(['Receipts']))
    await run()
    expect(examplesIn(sim.ledger.billed[0]!)).toEqual({ 'Print a receipt': 'Beleg drucken' })

    project.edit('po/de/shelf.po', 'Beleg', 'Quittung')
    project.write(SOURCE, catalog(['Lost receipt']))
    await run()
    expect(examplesIn(sim.ledger.billed[0]!)).toEqual({ 'Print a receipt': 'Quittung drucken' })
  })

  it("put a person's before a model's", async () => {
    const { sim, project, run } = await catalogProject(['Receipt'])
    await run()
    for (const [path, text] of Object.entries(shelf)) project.write(path, text)
    project.write('po/new.pot', catalog(['Receipts']))
    await run()

    expect(Object.keys(examplesIn(sim.ledger.billed[0]!))[0]).toBe('Print a receipt')
  })

  it('are never drafts, stale texts, copies, or texts of another variant', async () => {
    const { sim, project, run } = await catalogProject([], {
      settings: { targets: ['de', 'de_CH'], sources: { ...SETTINGS.sources, 'en.json': '{locale}.json' } },
      files: {
        ...translated('swiss', { 'Swiss receipt': 'Schweizer Beleg' }, 'de_CH'),
        ...translated('copy', { 'Receipt ID': 'Receipt ID' }),
        'en.json': '{"a": "Old receipt"}',
        'de.json': '{"a": "Alter Beleg"}',
      },
    })
    await run({ locales: ['de'], paths: ['en.json'] })
    project.write('en.json', '{"a": "Ancient receipt"}')
    project.write('po/draft.pot', catalog(['Draft receipt']))
    project.write('po/de/draft.po', catalog([{ id: 'Draft receipt', text: 'Belegentwurf', comments: ['#, fuzzy'] }]))
    project.write(SOURCE, catalog(['Receipts']))
    await run({ locales: ['de'], paths: [SOURCE] })

    expect(sim.ledger.billed.map(turnsOf)).toEqual([[]])
  })

  it('from under local_only stay there, whether they are cached or not', async () => {
    const secret = translated('plan', { 'Your secret receipt': 'Dein geheimer Beleg' }, 'de', 'private')
    const { sim, project, run } = await catalogProject(['Receipts'], {
      files: {
        ...secret,
        'private/L10N.md': l10n({ local_only: true, sources: { '*.pot': '{locale}/{basename}.po' } }),
      },
    })
    await run()
    expect(sim.ledger.billed.map(turnsOf)).toEqual([[]])

    project.write(SOURCE, catalog(['Lost receipt']))
    await run()
    expect(sim.ledger.billed.map(turnsOf)).toEqual([[]])

    project.write('private/more.pot', catalog(['Torn receipt']))
    await run()
    expect(textOf(sim.ledger.billed)).toContain('Dein geheimer Beleg')
  })

  it('are found in a source language without spaces', async () => {
    const { sim, run } = await catalogProject(['領収書を送信する'], {
      settings: { source_language: 'ja' },
      files: translated('shop', { 領収書の印刷: 'Beleg drucken', 棚卸し: 'Inventur' }),
    })
    await run()

    expect(examplesIn(sim.ledger.billed[0]!)).toEqual({ 領収書の印刷: 'Beleg drucken' })
  })

  it('keep to a budget', async () => {
    const words = ['anvil', 'barrel', 'candle', 'dagger', 'easel', 'funnel', 'goblet', 'hammer']
    const long = words.map((word) => [`${word} ${'and so on '.repeat(12)}`, `${word} ${'und so fort '.repeat(12)}`])
    const { sim, run } = await catalogProject(words, { files: translated('long', Object.fromEntries(long)) })
    await run()

    const { length } = Object.entries(examplesIn(sim.ledger.billed[0]!)).flat().join('')
    expect(length).toBeGreaterThan(0)
    expect(length).toBeLessThan(600)
  })

  it('start with the usual form of address, the same in every request', async () => {
    const { sim, run } = await catalogProject(['Anvil', 'Barrel'], {
      settings: { batch: { strings: 1 } },
      files: translated('mixed', {
        'Do you want to go?': 'Wollen Sie gehen?',
        'You can stop now': 'Du kannst jetzt aufhören',
        'You can pay later': 'Du kannst später zahlen',
        'You have mail in your box': 'Du hast Post in deinem Fach',
        'You are in your group': 'Du bist in deinem Team',
      }),
    })
    await run()

    const [first, second] = sim.ledger.billed.map(({ body }) => body.messages.slice(0, 3))
    expect(first).toEqual(second)
    expect(first![2]!.content).toMatch(/Du kannst/)
    expect(first![2]!.content).not.toContain('Sie')
  })

  it('include the plural forms that a person wrote', async () => {
    const kites = { id: '%d kite', plural: '%d kites', comments: ['#, c-format'] }
    const begun = catalog([{ ...kites, text: ['%d Drachen', ''] }], { 'Plural-Forms': 'nplurals=2; plural=n != 1;' })
    const { sim, run } = await catalogProject([kites], { files: { [GERMAN]: begun } })
    await run()

    expect(sim.strings()).toEqual(['%d kites'])
    expect(examplesIn(sim.ledger.billed[0]!)).toEqual({ '%d kite': '%d Drachen' })
  })

  it('make neither a translation nor a checkpoint stale when they change', async () => {
    const { sim, project, run } = await catalogProject(['Receipts'], { files: shelf })
    await run()
    project.edit('po/de/shelf.po', 'Beleg', 'Quittung')
    await run()
    expect(sim.strings()).toEqual([])

    rmSync(project.path(GERMAN))
    rmSync(project.path('.dragoman/locks/po/app.pot'), { recursive: true })
    await run()
    expect(sim.strings()).toEqual([])
    expect(project.read(GERMAN)).toContain(accent('Receipts'))
  })
})

describe('a page', () => {
  const page = '---\ntitle: Kite care\n---\n\nDry it with `towel` first.\n\nThen fold it.\n'
  const settings = { sources: { 'en/*.md': '{locale}/{basename}.md' } }

  it('gives its title, and the text before with its translation', async () => {
    const { sim, project, run } = await catalogProject([], { settings, files: { 'en/care.md': page } })
    await run()
    project.edit('en/care.md', 'Then fold it.', 'Never roll anything up.')
    await run()

    expect(textOf(sim.ledger.billed)).toContain('Kite care')
    expect(examplesIn(sim.ledger.billed[0]!)).toEqual({
      'Dry it with <m1/> first.': accent('Dry it with <m1/> first.'),
    })
  })
})

it('repeats the task after hints that no example follows', async () => {
  const { sim, run } = await catalogProject(['Open Kitebox'], { settings: { glossary: { keep: ['Kitebox'] } } })
  await run()

  expect(sim.ledger.billed[0]!.body.messages[1]!.content).toMatch(/Kitebox.*\nTranslate these items to German:$/)
})

describe('reference_locales', () => {
  const files = translated('app', { Open: 'Ouvert' }, 'fr')

  it("shows what people made of a label, and never a model's text", async () => {
    const { sim, project, run } = await catalogProject([], {
      settings: { targets: ['de', 'fr'], reference_locales: ['fr'] },
      files,
    })
    project.write(SOURCE, catalog(['Open', 'Shut']))
    await run({ locales: ['fr'] })
    await run()

    expect(textOf(sim.ledger.billed)).toContain('Ouvert')
    expect(textOf(sim.ledger.billed)).not.toContain(accent('Shut'))
  })

  it('must name targets', async () => {
    const { run } = await catalogProject(['Open'], { settings: { reference_locales: ['it'] } })
    await expect(run()).rejects.toMatchObject({ code: 'REFERENCE_LOCALE_UNKNOWN' })
  })
})

describe('terms', () => {
  const uses = Array.from({ length: 48 }, (_, index) => `Open ${index} of the ${index % 2 ? 'ledgers' : 'vaults'}`)
  const messages = [...uses, 'Ledger', 'Vault', 'Quit']
  const terms = { Ledger: accent('Ledger'), Vault: accent('Vault') }

  it('of a new locale are translated first, once, and shown to the rest', async () => {
    const { sim, run } = await catalogProject(messages)
    await run()

    const [first, ...rest] = sim.ledger.billed
    expect(first!.texts).toEqual(['Ledger', 'Vault'])
    expect(sim.strings().sort()).toEqual([...messages].sort())
    for (const exchange of rest.filter(({ texts }) => texts.length > 1)) expect(examplesIn(exchange)).toEqual(terms)
  })

  it.each([
    ['in one run', []],
    ['after a stop', [{ maxTokens: 400 }]],
  ])('are not shown when they are flagged, %s', async (_, stops) => {
    const { sim, run } = await catalogProject(messages)
    sim.options.answer = ({ texts }) => texts.map((text) => (text === 'Vault' ? 'Хранилище' : accent(text)))
    for (const stop of stops) {
      await run(stop)
      expect(sim.strings().filter((text) => text === 'Vault')).toHaveLength(2)
    }
    await run()

    expect(Object.assign({}, ...sim.ledger.billed.map(examplesIn))).toMatchObject({ Ledger: terms.Ledger })
    expect(textOf(sim.ledger.billed)).not.toContain('Хранилище')
  })

  it('are counted by a dry run', async () => {
    const { sim, project, run } = await catalogProject(messages)
    const { total } = await perform(project.workspace(), estimateRun, {})
    const { usage } = await run()

    expect(total.requests).toBe(sim.ledger.billed.length)
    expect(Math.abs(total.inputTokens / usage.inputTokens - 1)).toBeLessThan(0.03)
  })

  it('are not paid for again after a stop', async () => {
    const { sim, run } = await catalogProject(messages)
    await run({ maxTokens: 150 })
    expect(sim.strings()).toEqual(['Ledger', 'Vault'])

    await run()
    expect(sim.strings()).not.toContain('Ledger')
    expect(examplesIn(sim.ledger.billed.find(({ texts }) => texts.length > 1)!)).toEqual(terms)
  })
})
