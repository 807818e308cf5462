// What a run does about each thing that can have happened to a unit since the last one.
import { chmodSync, renameSync, rmSync, statSync } from 'node:fs'
import { execaSync } from 'execa'
import { describe, expect, it } from 'vitest'
import { changedLines } from '../../plugins/formats/contract.js'
import {
  catalog,
  catalogProject,
  GERMAN,
  GERMAN_LOCK,
  msgfmtErrors,
  numbered,
  SETTINGS,
  SOURCE,
  translationsIn,
} from '../../support/catalogs.js'
import { hurriedClock } from '../../support/clock.js'
import { l10n } from '../../support/project.js'

const codes = (problems: { code: string }[]) => problems.map(({ code }) => code)
const keyed = (texts: Record<string, string>) => catalog(Object.entries(texts).map(([id, text]) => ({ id, text })))

/** A project whose messages have keys, so that a text can change under its key. */
async function translatedKeys(texts: Record<string, string>, settings = {}) {
  const setUp = await catalogProject([], { settings, files: { [SOURCE]: keyed(texts) } })
  await setUp.run()
  return setUp
}

describe('with nothing to do', () => {
  it.each([true, false])(
    'a run needs no key, asks nothing and changes no byte (state folder kept: %s)',
    async (keepsState) => {
      const { sim, project, run } = await catalogProject(numbered(9))
      await run()
      const before = project.snapshot()
      if (!keepsState) rmSync(project.path('.dragoman/state'), { recursive: true })
      project.env.OPENAI_API_KEY = undefined

      const clock = hurriedClock()
      clock.advance(86_400_000)
      expect(await run({}, { clock })).toMatchObject({
        exitCode: 0,
        files: [],
        coverage: [{ units: 9, translated: 9 }],
      })
      expect([sim.ledger.requests, project.snapshot(), project.workspace().hasDatabase()]).toEqual([
        0,
        before,
        keepsState,
      ])
    },
  )

  it("people's translations are adopted with no key, and the check passes", async () => {
    const german = catalog([
      { id: 'Open', text: 'Öffnen' },
      { id: 'OK', text: 'OK' },
      { id: 'Close', text: 'Schließen' },
    ])
    const { project, run } = await catalogProject(['Open', 'OK', 'Close'], { files: { [GERMAN]: german } })
    project.env.OPENAI_API_KEY = undefined

    expect(await run()).toMatchObject({ exitCode: 0, units: { adopted: 3, translated: 0 } })
    expect(project.read(GERMAN)).toBe(german)
    expect(project.read(GERMAN_LOCK).match(/ person /g)).toHaveLength(3)
    expect(await project.json('check')).toMatchObject({ exitCode: 0, passed: true })
  })
})

describe('an edited source', () => {
  it('costs one string for each locale, shown with its earlier translation, and changes one line', async () => {
    const { sim, project, run } = await translatedKeys(
      { a: 'First', cap: 'Up to 5 files', z: 'Last' },
      { targets: ['de', 'fr'] },
    )
    const before = project.read(GERMAN)
    project.edit(SOURCE, 'Up to 5', 'Up to 9')

    expect((await project.json('check')).problems).toMatchObject([
      { code: 'TRANSLATION_STALE' },
      { code: 'TRANSLATION_STALE' },
    ])
    await run()
    expect(sim.ledger.billed.flatMap(({ items }) => items)).toEqual(
      Array(2).fill({ text: 'Up to 9 files', earlier: 'Úp tó 5 fílés' }),
    )
    expect(changedLines(before, project.read(GERMAN))).toEqual({
      removed: ['msgstr "Úp tó 5 fílés"'],
      added: ['msgstr "Úp tó 9 fílés"'],
    })
  })

  it("replaces a person's earlier text, and says so", async () => {
    const { project, run, german } = await translatedKeys({ cart: 'Cart' })
    project.edit(GERMAN, 'Cárt', 'Wagen')
    await run()
    project.edit(SOURCE, '"Cart"', '"Basket"')

    expect((await run()).reviews).toMatchObject([{ code: 'SOURCE_CHANGED', file: GERMAN, hint: 'It was: Wagen' }])
    expect(german()).toEqual({ cart: ['Báskét'] })
  })

  it('keeps a translation that changed with it, in that locale only', async () => {
    const { sim, project, run, german } = await translatedKeys({ cart: 'Cart' }, { targets: ['de', 'fr'] })
    project.edit(SOURCE, '"Cart"', '"Basket"')
    project.edit(GERMAN, 'Cárt', 'Körbchen')

    expect(codes((await run()).reviews)).toEqual(['BOTH_CHANGED'])
    expect([german(), translationsIn(project.read('po/fr/app.po')), sim.strings()]).toEqual([
      { cart: ['Körbchen'] },
      { cart: ['Báskét'] },
      ['Basket'],
    ])
  })

  it("with a changed note redoes a model's text, and reports a person's", async () => {
    const source = (note: string) => catalog(['Seal', 'Bat'].map((id) => ({ id, comments: [`#. ${note}`] })))
    const { sim, project, run, german } = await catalogProject([], { files: { [SOURCE]: source('animal') } })
    await run()
    project.edit(GERMAN, 'Bát', 'Fledermaus')
    await run()
    project.write(SOURCE, source('verb'))

    expect(codes((await run()).reviews)).toEqual(['NOTE_CHANGED'])
    expect(sim.ledger.billed[0]!.items).toEqual([{ text: 'Seal', note: 'verb', earlier: 'Séál' }])
    expect(german().Bat).toEqual(['Fledermaus'])
  })

  it('whose translation fails keeps the old text, and stays pending', async () => {
    const { sim, project, run, german } = await translatedKeys({ cart: 'Cart' })
    const lock = project.read(GERMAN_LOCK)
    project.edit(SOURCE, '"Cart"', '"Poison"')
    sim.options.poison = 'Poison'

    expect(await run()).toMatchObject({ exitCode: 1, coverage: [{ stale: 1 }] })
    expect([german(), project.read(GERMAN_LOCK)]).toEqual([{ cart: ['Cárt'] }, lock])
  })

  it('that renames, swaps or moves keys costs nothing, and keeps who wrote what', async () => {
    const { sim, project, run, german } = await translatedKeys({ a: 'Apple', b: 'Pear', c: 'Plum', d: 'Fig' })
    project.edit(GERMAN, 'Plúm', 'Pflaume')
    project.write(SOURCE, keyed({ a: 'Pear', b: 'Apple', renamed: 'Plum' }))
    project.write('po/other.pot', keyed({ moved: 'Fig' }))
    project.write('L10N.md', l10n(SETTINGS, 'New guidance.'))

    expect(await run()).toMatchObject({ units: { reused: 4 } })
    expect([sim.strings(), german()]).toEqual([[], { a: ['Péár'], b: ['Ápplé'], renamed: ['Pflaume'] }])

    await run({ refresh: true })
    expect(sim.strings().sort()).toEqual(['Apple', 'Fig', 'Pear'])
  })

  it('retires a message that is gone, and brings it back at no cost', async () => {
    const { sim, project, run } = await catalogProject(['Open', 'Close'])
    await run()
    const before = project.snapshot()

    project.write(SOURCE, catalog(['Open']))
    await run()
    expect(project.read(GERMAN)).toContain('#~ msgid "Close"\n#~ msgstr "Clósé"\n')

    project.write(SOURCE, before[SOURCE]!)
    await run()
    expect([sim.strings(), project.snapshot()]).toEqual([[], before])
  })
})

describe('an existing target', () => {
  it('that is a copy of its source is translated, also after a run that failed on part of it', async () => {
    const copy = keyed({ Open: 'Open', Close: 'Close', Poison: 'Poison' })
    const { sim, run, german } = await catalogProject(['Open', 'Close', 'Poison'], {
      files: { [GERMAN]: copy },
      provider: { poison: 'Poison' },
    })
    await run()
    sim.options.poison = ''
    await run()

    expect(german()).toEqual({ Open: ['Ópén'], Close: ['Clósé'], Poison: ['Póísón'] })
  })

  it("has its fuzzy entries translated in every form, and a draft that may be a person's kept as a comment", async () => {
    const boats = { id: '{n} boat', plural: '{n} boats' }
    const guess = { ...boats, text: ['Hafen ändern', 'Hafen ändern'], comments: ['#, fuzzy', '#| msgid "Change port"'] }
    const { sim, project, run, german } = await catalogProject([boats, 'Sail'], {
      files: { [GERMAN]: catalog([guess, { id: 'Sail', text: 'Segel?', comments: ['#, fuzzy'] }]) },
    })
    await run()

    expect(german()).toEqual({ '{n} boat': ['{n} bóát', '{n} bóáts'], Sail: ['Sáíl'] })
    expect(sim.ledger.billed[0]!.items.at(-1)).toEqual({ text: 'Sail', earlier: 'Segel?' })
    expect(project.read(GERMAN).match(/^#.*/gm)).toEqual(['# Earlier draft: "Segel?"'])
    expect(msgfmtErrors(project.path(GERMAN))).toBe('')
  })

  it('has only the empty forms of a plural filled', async () => {
    const kites = { id: '%d kite', plural: '%d kites' }
    const { sim, run, german } = await catalogProject([kites], {
      files: { [GERMAN]: catalog([{ ...kites, text: ['%d Drachen', ''] }]) },
    })
    await run()

    expect([sim.strings(), german()]).toEqual([['%d kites'], { '%d kite': ['%d Drachen', '%d kítés'] }])
  })

  it("keeps a person's broken text, which fails the check while other units go on", async () => {
    const { project, run, german } = await catalogProject(['Hi %(name)s', 'Bye'], {
      files: { [GERMAN]: keyed({ 'Hi %(name)s': 'Hallo %(nme)s' }) },
    })

    expect(await run()).toMatchObject({ exitCode: 0 })
    expect(german()).toEqual({ 'Hi %(name)s': ['Hallo %(nme)s'], Bye: ['Byé'] })
    expect(await project.json('check', '--allow-missing')).toMatchObject({
      exitCode: 1,
      problems: [{ code: 'TRANSLATION_BROKEN', file: GERMAN, line: 5 }],
    })
  })

  it('keeps its byte order mark, line ends and mode', async () => {
    const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`
    const { project, run } = await catalogProject([], {
      files: { [SOURCE]: windows(catalog(['Open', 'Close'])), [GERMAN]: windows(keyed({ Open: 'Öffnen' })) },
    })
    chmodSync(project.path(GERMAN), 0o640)
    await run()

    expect(project.read(GERMAN)).toBe(windows(keyed({ Open: 'Öffnen', Close: 'Clósé' })))
    expect(statSync(project.path(GERMAN)).mode & 0o777).toBe(0o640)
  })

  it('keeps its encoding, and is left alone when that cannot hold a translation', async () => {
    const latin = (...entries: Parameters<typeof catalog>[0]) =>
      Buffer.from(catalog(entries, { 'Content-Type': 'text/plain; charset=ISO-8859-1' }), 'latin1')
    const { project, run } = await catalogProject(['Open', 'Close'], {
      files: { [GERMAN]: latin({ id: 'Open', text: 'Öffnen' }) },
    })
    await run()
    const written = project.read(GERMAN)
    expect(written).toBe(latin({ id: 'Open', text: 'Öffnen' }, { id: 'Close', text: 'Clósé' }).toString())

    project.write(SOURCE, catalog(['Open', 'Close', '日本']))
    expect(await run()).toMatchObject({ exitCode: 1, problems: [{ code: 'ENCODING_TOO_NARROW', file: GERMAN }] })
    expect(project.read(GERMAN)).toBe(written)
  })
})

describe('another model or guidance', () => {
  it("changes nothing until --refresh, which redoes only a model's text", async () => {
    const { sim, project, run, german } = await catalogProject(['Open', 'Close'])
    await run()
    project.edit(GERMAN, 'Ópén', 'Öffnen')

    expect(await run({ model: 'openai/other' })).toMatchObject({ units: { refreshable: 1 }, usage: { requests: 0 } })
    sim.options.answer = () => ['Zu']
    expect(await run({ model: 'openai/other', refresh: true })).toMatchObject({
      exitCode: 0,
      units: { refreshable: 0 },
    })
    expect(german()).toEqual({ Open: ['Öffnen'], Close: ['Zu'] })
    expect(await run({ model: 'openai/other', refresh: true })).toMatchObject({ files: [] })
  })

  it('replaces pseudo-localised text unasked', async () => {
    const { project, run, german } = await catalogProject(['Open %s'])
    await run({ model: 'pseudo' })

    expect(german()['Open %s']![0]).toContain('%s')
    expect(await project.json('check')).toMatchObject({ exitCode: 1 })
    await run()
    expect(german()).toEqual({ 'Open %s': ['Ópén %s'] })
  })
})

describe('mark_fuzzy', () => {
  it("flags new entries once, and takes an unflagged one for a person's", async () => {
    const { sim, project, run } = await catalogProject(['Open', 'Close'], { settings: { mark_fuzzy: true } })
    await run()
    expect(project.read(GERMAN).match(/#, fuzzy/g)).toHaveLength(2)
    expect(await run()).toMatchObject({ files: [] })

    project.edit(GERMAN, '#, fuzzy\n', '')
    await run({ model: 'openai/other', refresh: true })
    expect(sim.strings()).toEqual(['Close'])
  })
})

describe('memory', () => {
  it("reuses a translation from any file, a person's first, and offers close ones as examples", async () => {
    const sentence = 'Delete the selected files now'
    const { sim, project, run } = await catalogProject(['Open', sentence], { files: { 'po/b.pot': catalog(['Open']) } })
    await run()
    project.edit('po/de/b.po', 'Ópén', 'Öffnen')
    project.write('po/c.pot', catalog(['Open', 'Delete the selected folders now']))
    await run({ paths: ['po/c.pot'] })

    expect(translationsIn(project.read('po/de/c.po')).Open).toEqual(['Öffnen'])
    expect(sim.strings()).toEqual(['Delete the selected folders now'])
    expect(sim.ledger.billed[0]!.body.messages.at(-3)!.content).toContain(sentence)
  })

  it('reuses nothing that was made under other guidance', async () => {
    const { sim, project, run } = await catalogProject(['Open'])
    await run()
    project.write('L10N.md', l10n(SETTINGS, 'Be formal.'))
    project.write('po/b.pot', catalog(['Open']))
    await run()

    expect(sim.strings()).toEqual(['Open'])
  })
})

describe("a person's text that a rewording replaces", () => {
  it.each(['template', 'msgmerge'])('is reported, in the %s way', async (way) => {
    const [before, after] = ['Delete your account', 'Delete your account for good']
    const { project, run } = await catalogProject([before, 'Open the door'])
    await run()
    project.edit(GERMAN, 'Délété yóúr áccóúnt', 'Konto löschen')
    await run()

    project.write(SOURCE, catalog([after, 'Open the red door']))
    if (way === 'msgmerge')
      execaSync('msgmerge', ['-qU', '--backup=none', '--previous', GERMAN, SOURCE], { cwd: project.root })
    expect((await run()).reviews).toMatchObject([{ code: 'SOURCE_CHANGED', hint: 'It was: Konto löschen' }])
  })

  it('is never replaced by pseudo-localised text', async () => {
    const { project, run, german } = await translatedKeys({ cap: 'Up to 5' })
    project.write(SOURCE, keyed({ cap: 'Up to 9' }))

    expect(await run({ model: 'pseudo' })).toMatchObject({ exitCode: 0, coverage: [{ stale: 1 }] })
    expect(german()).toEqual({ cap: ['Úp tó 5'] })
  })
})

describe('a renamed source', () => {
  it.each([
    ['a.pot', catalog(['Apple', 'Pear', 'Plum']), false],
    ['a.pot', catalog(['Apple', 'Pear', 'Plum']), true],
    ['a.json', '{"a": "Apple", "b": "Pear", "c": "Plum"}', false],
    ['a.md', 'Apple\n\nPear\n\nPlum\n', false],
    ['a.md', 'Apple\n\nPear\n\nPlum\n', true],
  ])('costs nothing and keeps who wrote what: %s, %#', async (name, text, movesOutput) => {
    const output = `de/${name.replace('.pot', '.po')}`
    const { sim, project, run } = await catalogProject([], {
      settings: { sources: { 'en/*': '{locale}/' } },
      files: { [`en/${name}`]: text },
    })
    await run()
    project.edit(output, 'Ápplé', 'Apfel')
    await run()

    const before = project.read(output)
    for (const path of [`en/${name}`, ...(movesOutput ? [output] : [])])
      renameSync(project.path(path), project.path(path.replace('/a.', '/b.')))
    await run()
    expect([sim.strings(), project.read(output.replace('/a.', '/b.'))]).toEqual([[], before])

    await run({ model: 'openai/other', refresh: true })
    expect(sim.strings()).toEqual(['Pear', 'Plum'])
  })
})

it("a person's translation that leaves the file with its key is reported", async () => {
  const files = { 'en.json': '{"a": "Apple", "b": "Pear"}', 'de.json': '{"a": "Apfel", "b": "Birne"}' }
  const { project, run } = await catalogProject([], { settings: { sources: { 'en.json': '{locale}.json' } }, files })
  await run()
  project.write('en.json', '{"a": "Apple"}')

  expect((await run()).reviews).toMatchObject([{ code: 'TRANSLATION_DROPPED', hint: 'Among them: "Birne"' }])
})

it("a link leads to a page's translation, or to its source where it has none", async () => {
  const files = {
    'README.md': '[A](docs/a.md) and [B](docs/b.md)\n',
    'docs/a.md': '[B](b.md)\n',
    'docs/b.md': 'Draft\n',
  }
  const settings = {
    sources: { 'README.md': 'i18n/README.{locale}.md', 'docs/*.md': 'docs/{locale}/' },
    exclude: ['docs/b.md'],
  }
  const { project, run } = await catalogProject([], { settings, files })
  await run()

  expect(project.read('i18n/README.de.md').match(/\(.*?\)/g)).toEqual(['(../docs/de/a.md)', '(../docs/b.md)'])
  expect(project.read('docs/de/a.md')).toBe('[B](../b.md)\n')
})

it("a new catalog starts from a target's messages, without its translator's comments", async () => {
  const files = {
    'l/ar/a.po': catalog(['Old']),
    'l/de/a.po': catalog([{ id: 'Save', text: 'Speichern', comments: ['# Nicht: Sichern'] }]),
    'l/fr/a.po': '',
  }
  const { project, run } = await catalogProject([], {
    settings: { sources: {}, catalogs: ['l/{locale}/*.po'], targets: ['it', 'fr', 'de'] },
    files,
  })
  await run()

  for (const text of [project.read('l/it/a.po'), project.read('l/fr/a.po')])
    expect([translationsIn(text), text.includes('#')]).toEqual([{ Save: ['Sávé'] }, false])
})

it("a person's text that only moves down an array is not reported as replaced", async () => {
  const files = { 'en.json': '{"a": ["Apple"]}', 'de.json': '{"a": ["Apfel"]}' }
  const { project, run } = await catalogProject([], { settings: { sources: { 'en.json': '{locale}.json' } }, files })
  await run()
  project.write('en.json', '{"a": ["Pear", "Apple"]}')

  expect([(await run()).reviews, JSON.parse(project.read('de.json'))]).toEqual([[], { a: ['Péár', 'Apfel'] }])
})

it('a reworded message is pseudo-localised again in one run', async () => {
  const { project, run } = await catalogProject([{ id: 'Please check the item first', comments: ['#: page.py:1'] }])
  await run({ model: 'pseudo' })
  project.edit(SOURCE, 'the item', 'the thing')

  expect(await run({ model: 'pseudo' })).toMatchObject({ exitCode: 0, units: { translated: 1 } })
})
