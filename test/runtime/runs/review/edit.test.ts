import { describe, expect, it } from 'vitest'
import { perform } from '../../../../src/runtime/core/operation.js'
import { approveUnits } from '../../../../src/runtime/runs/review/operations.js'
import { catalog, catalogProject, GERMAN, msgfmtErrors } from '../../../support/catalogs.js'
import { changedLines, reviewing } from './desk.js'

const ARCHIVE = '.dragoman/archive/en/app.json/de.jsonl'
const [DOOR, WINDOW] = ['Open the door', 'Close the window']

const SOURCES = {
  json: JSON.stringify({ door: DOOR, window: WINDOW }, null, 4),
  yaml: `# Rooms\ndoor: ${DOOR}\nwindow: '${WINDOW}'\n`,
  toml: `door = "${DOOR}"\nwindow = "${WINDOW}"\n`,
  pot: catalog([DOOR, WINDOW]),
  properties: `door=${DOOR}\r\nwindow=${WINDOW}\r\n`,
  strings: `"door" = "${DOOR}";\n"window" = "${WINDOW}";\n`,
  ftl: `door = ${DOOR}\nwindow = ${WINDOW}\n`,
  php: `<?php\nreturn [\n  'door' => '${DOOR}',\n  'window' => '${WINDOW}',\n];\n`,
  js: `export default {\n  door: '${DOOR}',\n  window: '${WINDOW}',\n}\n`,
  xml: `<resources>\n  <string name="door">${DOOR}</string>\n  <string name="window">${WINDOW}</string>\n</resources>\n`,
  resx: `<root>\n  <data name="door"><value>${DOOR}</value></data>\n  <data name="window"><value>${WINDOW}</value></data>\n</root>\n`,
  xlf: `<xliff version="1.2">\n<file source-language="en" original="a" datatype="plaintext">\n<body>\n${[DOOR, WINDOW]
    .map((text, id) => `<trans-unit id="u${id}">\n  <source>${text}</source>\n</trans-unit>\n`)
    .join('')}</body>\n</file>\n</xliff>\n`,
  ts: `<!DOCTYPE TS>\n<TS version="2.1">\n<context>\n<name>Room</name>\n${[DOOR, WINDOW]
    .map(
      (text) => `<message>\n  <source>${text}</source>\n  <translation type="unfinished"></translation>\n</message>\n`,
    )
    .join('')}</context>\n</TS>\n`,
  md: `# Rooms\n\n${DOOR}\n\n- ${WINDOW}\n`,
  txt: `${DOOR}\n\n${WINDOW}\n`,
  srt: `1\n00:00:01,000 --> 00:00:04,000\n${DOOR}.\n\n2\n00:00:09,000 --> 00:00:12,000\n${WINDOW}.\n`,
  vtt: `WEBVTT\n\n00:01.000 --> 00:04.000\n${DOOR}.\n\n00:09.000 --> 00:12.000\n${WINDOW}.\n`,
}

describe('an edit', () => {
  it("changes only its unit's line in every format, and no run touches it", async () => {
    const desk = await reviewing(
      Object.fromEntries(Object.entries(SOURCES).map(([extension, text]) => [`en/app.${extension}`, text])),
    )
    const { units } = await desk.list({ search: DOOR })
    const before = desk.project.snapshot()
    const text = 'Mach die Tür auf.'

    const result = await desk.edit({ edits: units.map((unit) => ({ ...unit, text })) })

    expect(result.problems).toEqual([])
    expect(result.units).toMatchObject(
      Object.keys(SOURCES).map(() => ({ translation: text, state: 'approved', author: 'person' })),
    )
    for (const { file } of units) {
      const changed = changedLines(before[file], desk.project.read(file))
      expect(changed, file).toEqual([[expect.stringContaining('d')], [expect.stringContaining('Mach die T')]])
    }

    const edited = desk.project.snapshot()
    expect([await desk.settle(), desk.project.snapshot()]).toEqual([[], edited])
  })

  it('takes one text for each form of a plural', async () => {
    const entry = { id: '%d file', plural: '%d files', comments: ['#, c-format'] }
    const desk = await reviewing({ 'en/app.pot': catalog([entry]) }, { targets: ['pl'] })
    const forms = ['%d plik', '%d pliki', '%d plików']

    expect((await desk.list()).units).toMatchObject([
      { variables: ['%d'], plurals: [{ label: 'one', source: '%d file' }, { label: 'few' }, { label: 'many' }] },
    ])
    expect((await desk.edit({ text: forms[0] })).refused).toMatchObject([
      { message: 'This unit takes 3 texts, not 1.' },
    ])
    expect((await desk.edit({ text: forms })).units).toMatchObject([{ translation: forms }])
    expect(msgfmtErrors(desk.project.path('pl/app.po'))).toBe('')
  })

  it("is checked as a model's text is, and one bad row does not hold up the others", async () => {
    const sources = { a: 'Hi {name}', b: 'Hi {name}', c: 'A <b>big</b> one', d: 'Go', e: 'Try Acme', f: 'Up', g: 'Up' }
    const texts = ['Hallo', 'Hallo {name} {nom}', 'Ein großes', ' ', 'Probier Akme', 'Ho\u0007ch', 'Hoch']
    const desk = await reviewing(
      { 'en/app.json': sources, 'en/page.md': 'Run `make` and read [the notes](https://example.com/n).\n' },
      { glossary: { keep: ['Acme'] } },
    )
    const page = await desk.find('make')

    const { units, refused, problems } = await desk.edit({
      edits: [
        ...[...Object.keys(sources), 'gone'].map((key, index) => ({
          file: 'de/app.json',
          locale: 'de',
          key,
          text: texts[index] ?? 'Weg',
        })),
        { ...page, text: 'Starte make und lies [die Notizen](https://example.com/n).' },
        { ...page, file: 'de/none.md', text: 'Nichts' },
      ],
    })

    expect(units).toMatchObject([{ key: 'g', translation: 'Hoch' }])
    expect(refused.map(({ message }) => message.replace('This text cannot be used: ', ''))).toEqual([
      'There is no such unit.',
      'it lacks {name}.',
      'it has {nom}, which the source does not.',
      expect.stringContaining('lacks'),
      'it is empty.',
      '"Acme" must stay untranslated.',
      expect.stringContaining('control character'),
      'it lacks `make`.',
      'There is no such unit.',
    ])
    expect(problems).toHaveLength(refused.length)
  })

  it('may keep a link that a person had pointed elsewhere', async () => {
    const desk = await reviewing({
      'en/app.json': { help: 'See https://example.com/en now' },
      'de/app.json': { help: 'Sihe https://example.com/de jetzt' },
    })

    expect((await desk.edit({ text: 'Siehe https://example.com/de jetzt' })).problems).toEqual([])
  })

  it("is refused by the project's validation, and changes nothing then", async () => {
    const script = 'process.exit(Number(require("fs").readFileSync("de/app.json", "utf8").includes("Pfui")))'
    const desk = await reviewing({ 'en/app.json': { door: DOOR } }, { validation: [[process.execPath, '-e', script]] })
    const before = desk.project.snapshot()

    expect((await desk.edit({ text: 'Pfui' })).refused).toMatchObject([{ code: 'VALIDATION_FAILED', text: 'Pfui' }])
    expect(desk.project.snapshot()).toEqual(before)
  })

  it('is for one unit', async () => {
    const desk = await reviewing({ 'en/app.json': { door: DOOR } }, { targets: ['de', 'fr'] })

    await expect(desk.edit({ keys: ['door'], text: 'Auf' })).rejects.toMatchObject({ code: 'UNIT_AMBIGUOUS' })
    await expect(desk.edit({ keys: ['dor'], text: 'Auf' })).rejects.toMatchObject({ code: 'UNIT_NOT_FOUND' })
  })

  it("archives the person's text that it replaces, which comes back only when asked for", async () => {
    const desk = await reviewing({ 'en/app.json': { door: DOOR }, 'de/app.json': { door: 'Öfne die Tür' } })
    await desk.edit({ text: 'Öffne die Tür' })
    desk.write({ 'en/app.json': { door: DOOR, again: DOOR } })
    await desk.settle()

    expect(desk.json()).toEqual({ door: 'Öffne die Tür', again: 'Öffne die Tür' })
    expect(desk.project.read(ARCHIVE)).toContain('Öfne die Tür')
    expect((await desk.restore({ keys: ['door'] })).units).toMatchObject([{ translation: 'Öfne die Tür' }])
  })

  it('leaves what the source has lost or gained to the next run, which pays only for what is new', async () => {
    const desk = await reviewing({
      'en/app.json': { door: DOOR, window: WINDOW },
      'en/app.md': `${DOOR} now\n\n${WINDOW} now\n\nFeed the cat\n`,
    })
    desk.write({
      'en/app.json': { door: DOOR, renamed: WINDOW },
      'en/app.md': `# Chores\n\n${DOOR} now\n\n${WINDOW} now\n`,
    })
    const before = desk.project.snapshot()

    const { units } = await desk.list({ search: DOOR })
    expect((await desk.edit({ edits: units.map((unit) => ({ ...unit, text: 'Tür auf' })) })).problems).toEqual([])

    for (const { file } of units)
      expect(changedLines(before[file], desk.project.read(file)).map(({ length }) => length)).toEqual([1, 1])
    expect(await desk.settle()).toEqual(['Chores'])
    expect(desk.project.read('de/app.md')).toBe('# Chórés\n\nTür auf\n\nClósé thé wíndów nów\n')
  })
})

describe('a redo', () => {
  it("shows the model the rejected text and the note, and archives a person's text for good", async () => {
    const desk = await reviewing({ 'en/app.json': { door: DOOR, window: WINDOW }, 'de/app.json': { door: 'Tür auf' } })
    desk.sim.reset()

    expect((await desk.redo({ keys: ['d*'] })).units).toEqual([])
    const { units } = await desk.redo({ keys: ['door'], note: 'Be polite' })

    expect(desk.sim.ledger.billed.flatMap(({ items }) => items)).toMatchObject([
      { text: DOOR, earlier: 'Tür auf', note: expect.stringMatching(/rejected.*Be polite/s) },
    ])
    expect(units).toMatchObject([{ translation: 'Ópén thé dóór', state: 'machine', author: 'openai/sim' }])
    expect(desk.project.read(ARCHIVE)).toContain('Tür auf')

    await desk.run({ model: 'openai/other', refresh: true })
    expect(desk.json().door).toBe('Ópén thé dóór')
  })

  it('asks again each time, also when the model gave the same text', async () => {
    const desk = await reviewing({ 'en/app.json': { door: DOOR } })
    await desk.redo({ keys: ['door'] })
    desk.sim.options.answer = () => ['Mach auf die Tür']

    expect((await desk.redo({ keys: ['door'] })).units).toMatchObject([{ translation: 'Mach auf die Tür' }])
  })

  it('says why the provider cannot be asked, rather than wait for it', async () => {
    const desk = await reviewing({ 'en/app.json': { door: DOOR } })
    desk.sim.options.answer = () => ({ status: 429, headers: { 'retry-after': '600' } })
    const refusal = { code: 'PROVIDER_RATE_LIMITED', hint: expect.stringMatching(/^Ask again in \d+ seconds/) }

    // The second is held back before it is sent.
    expect((await desk.redo({ keys: ['door'], wait: false })).refused).toMatchObject([refusal])
    expect((await desk.redo({ keys: ['door'], wait: false })).refused).toMatchObject([refusal])
  })

  it('keeps the text when the model fails, and needs a filter', async () => {
    const desk = await reviewing({ 'en/app.json': { door: DOOR } })
    const before = desk.project.snapshot()
    desk.sim.options.answer = () => ({ status: 401 })

    expect((await desk.redo({ keys: ['door'] })).refused).toMatchObject([{ key: 'door', code: 'PROVIDER_AUTH' }])
    await expect(desk.redo()).rejects.toMatchObject({ code: 'INPUT_INVALID' })
    expect(desk.project.snapshot()).toEqual(before)
  })
})

describe('an approval', () => {
  it.each([
    ['JSON', { 'en/app.json': { door: DOOR, window: WINDOW } }, {}],
    ['a catalog that marks what a model wrote', { 'en/app.pot': catalog([DOOR, WINDOW]) }, { mark_fuzzy: true }],
  ])('is taken back to the same files in %s', async (_, files, settings) => {
    const desk = await reviewing(files, settings)
    const [before, listed, unit] = [desk.project.snapshot(), await desk.list(), await desk.find(DOOR)]

    expect((await desk.approve({ units: [unit] })).units).toMatchObject([{ state: 'approved', version: unit.version }])
    expect((await desk.approve({ units: [unit] })).units).toEqual([])
    await desk.unapprove({ units: [unit] })

    expect([desk.project.snapshot(), await desk.list()]).toEqual([before, listed])
  })

  it('is refused for a stale text that would break the program', async () => {
    const desk = await reviewing({ 'en/app.json': { bye: 'Bye, {name}' }, 'de/app.json': { bye: 'Tschüs, {name}' } })
    desk.write({ 'en/app.json': { bye: 'Bye, {user}' } })
    const before = desk.project.snapshot()

    expect((await desk.approve({ states: ['stale'] })).refused).toMatchObject([{ code: 'TRANSLATION_BROKEN' }])
    expect(desk.project.snapshot()).toEqual(before)
  })

  it('leaves the fuzzy mark on a text that would break the program', async () => {
    const fuzzy = (id: string, text: string) => ({ id, text, comments: ['#, fuzzy, c-format'] })
    const { project } = await catalogProject(
      [
        { id: 'Open %s', comments: ['#, c-format'] },
        { id: 'Close %s', comments: ['#, c-format'] },
      ],
      {
        files: { [GERMAN]: catalog([fuzzy('Open %s', '%d öffnen'), fuzzy('Close %s', '%s schließen')]) },
      },
    )

    expect(await perform(project.workspace(), approveUnits, { keys: ['Open %s', 'Close %s'] })).toMatchObject({
      units: [{ key: 'Close %s' }],
      refused: [{ key: 'Open %s', code: 'TRANSLATION_BROKEN' }],
    })
    expect(project.read(GERMAN)).toContain('#, fuzzy, c-format\nmsgid "Open %s"')
  })

  it('that is taken back leaves no text of another source passing as current', async () => {
    const desk = await reviewing({ 'en/app.json': { door: DOOR, window: WINDOW }, 'de/app.json': { door: 'Tür auf' } })
    desk.write({ 'en/app.json': { door: 'Lock the door', window: WINDOW } })
    await desk.run()
    desk.write({ 'en/app.json': { door: 'Lock the door', window: 'Clean the window' } })

    expect((await desk.approve({ keys: ['door', 'window'] })).units).toHaveLength(2)
    await desk.unapprove()

    expect(await desk.states()).toEqual({ door: 'source-changed', window: 'unapproved' })
    expect(await desk.settle()).toEqual([])
  })
})
