// A person's words are never destroyed, and text made from another source never passes as current.
import { renameSync, rmSync } from 'node:fs'
import { execaSync } from 'execa'
import { describe, expect, it } from 'vitest'
import { catalog, translationsIn } from '../../support/catalogs.js'
import { l10n } from '../../support/project.js'
import { adopted } from './team.js'

const ARCHIVE = '.dragoman/archive/en/app.json/de.jsonl'
const one = (english: string, german: string) =>
  adopted({ 'en/app.json': { a: english }, 'de/app.json': { a: german } })

describe("a change of the source under a person's text", () => {
  it.each([
    ['Good  morning', 'Good morning', 'Moin', 'Moin'],
    ['Total:', 'Total: ', 'Summe:', 'Summe: '],
    [
      'See <a href="/old">this</a>',
      'See <a href="/new">this</a>',
      'Lies <a href="/old">das</a>',
      'Lies <a href="/new">das</a>',
    ],
    ['A <b>big</b> kite', 'A <strong>big</strong> kite', 'Ein <b>großer</b>', 'Ein <strong>großer</strong>'],
    [
      'Visit https://a.example/x.',
      'Visit https://a.example/y.',
      'Auf https://a.example/x!',
      'Auf https://a.example/y!',
    ],
  ])('from %j to %j is carried over by code', async (before, after, german, carried) => {
    const team = await one(before, german)
    team.write({ 'en/app.json': { a: after } })

    expect([await team.settle(), team.json(), await team.states()]).toEqual([[], { a: carried }, { a: 'approved' }])
  })

  it.each(['select ALL', 'Select all.', 'Select All…'])('to %j keeps it, flagged', async (after) => {
    const team = await one('Select all', 'Alles markieren')
    team.write({ 'en/app.json': { a: after } })

    expect(await team.settle()).toEqual([])
    expect([team.json(), await team.states()]).toEqual([{ a: 'Alles markieren' }, { a: 'source-retouched' }])
  })

  it.each([
    ['Hello {name}', 'Hello {Name}', 'Servus {name}'],
    ['Set up', 'Setup', 'Einrichten'],
    ['See <a href="/old">this</a>', 'See <a href="/new">this</a>', 'Lies <a href="/de/alt">das</a>'],
  ])('from %j to %j is archived with its source, and what replaces it is flagged', async (before, after, german) => {
    const team = await one(before, german)
    team.write({ 'en/app.json': { a: after } })

    expect([await team.settle(), await team.states()]).toEqual([[expect.any(String)], { a: 'source-changed' }])
    expect(JSON.parse(team.project.read(ARCHIVE))).toMatchObject({ key: 'a', source: [before], translation: [german] })
  })

  it('stays flagged through further changes, and the text returns with its source', async () => {
    const team = await one('Two kites', 'Zwei Drachen')
    for (const a of ['Three kites', 'Four kites', 'Five kites', 'Six kites', 'Ten kites']) {
      team.write({ 'en/app.json': { a } })
      await team.settle()
    }
    expect(await team.units()).toMatchObject([{ state: 'flagged', earlier: { translation: 'Zwei Drachen' } }])

    team.write({ 'en/app.json': { a: 'Two kites' } })
    expect([await team.settle(), team.json(), await team.states()]).toEqual([
      [],
      { a: 'Zwei Drachen' },
      { a: 'approved' },
    ])
  })

  it('is told from git when the lockfile is of version 1', async () => {
    const team = await one('Total:', 'Summe:')
    const lock = '.dragoman/locks/en/app.json/de.lock'
    team.project.write(lock, team.project.read(lock).replace('lock 2', 'lock 1').replace(' "Total:"', ''))
    team.project.git('init', '-q')
    team.project.commit()
    team.write({ 'en/app.json': { a: 'Total: ' } })

    expect([await team.settle(), team.json()]).toEqual([[], { a: 'Summe: ' }])
  })

  it.each(['template', 'msgmerge'])(
    'in gettext is marked fuzzy, in the %s way, and unmarking approves',
    async (way) => {
      const files = {
        'en/app.pot': catalog(['Open the door']),
        'de/app.po': catalog([{ id: 'Open the door', text: 'Tür auf' }]),
      }
      const team = await adopted(files)
      team.write({ 'en/app.pot': catalog(['Open the Door!']) })
      if (way === 'msgmerge')
        execaSync('msgmerge', ['-qU', '--backup=none', '--previous', 'de/app.po', 'en/app.pot'], {
          cwd: team.project.root,
        })

      expect([await team.settle(), await team.states()]).toEqual([[], { 'Open the Door!': 'source-retouched' }])
      team.project.edit('de/app.po', '#, fuzzy\nmsgid "Open the Door!"', 'msgid "Open the Door!"')
      await team.settle()

      expect(translationsIn(team.project.read('de/app.po'))).toEqual({ 'Open the Door!': ['Tür auf'] })
      expect(await team.states()).toEqual({ 'Open the Door!': 'approved' })
    },
  )
})

describe('keys', () => {
  it('that only the output has stay, also beside one that goes', async () => {
    const team = await adopted({
      'en/app.json': { keep: 'Keep', menu: { quit: 'Quit' } },
      'de/app.json': { keep: 'Behalten', menu: { quit: 'Beenden', formal: 'Beenden Sie' }, own: ['Eigenes'] },
    })
    team.write({ 'en/app.json': { keep: 'Keep' } })
    await team.settle()

    expect(team.json()).toEqual({ keep: 'Behalten', menu: { formal: 'Beenden Sie' }, own: ['Eigenes'] })
    expect(await team.project.json('status')).toMatchObject({ coverage: [{ extra: 2 }] })
  })

  it('that fill an empty group put nothing in the archive', async () => {
    const team = await adopted({ 'en/app.json': { menu: { quit: 'Quit' } }, 'de/app.json': { menu: {} } })

    expect([team.json(), ARCHIVE in team.project.snapshot()]).toEqual([{ menu: { quit: 'Qúít' } }, false])
  })

  it('with equal texts keep their own translations when they are renamed together, or their file is', async () => {
    const team = await adopted({
      'en/app.json': { menuOpen: 'Open', statusOpen: 'Open' },
      'de/app.json': { menuOpen: 'Öffnen', statusOpen: 'Offen' },
    })
    team.write({ 'en/app.json': { fresh: 'Open', status_open: 'Open', menu_open: 'Open' } })
    expect(await team.settle()).toEqual(['Open'])

    renameSync(team.project.path('en/app.json'), team.project.path('en/main.json'))
    expect(await team.settle()).toEqual([])
    expect(team.json('de/main.json')).toEqual({ fresh: 'Ópén', status_open: 'Offen', menu_open: 'Öffnen' })
  })

  it('that return bring the latest of their archived texts, under another name and in another file', async () => {
    const team = await one('Harbour', 'Hafen')
    for (const german of ['Seehafen', 'Hafen', 'Port']) {
      team.write({ 'de/app.json': { a: german }, 'en/app.json': { b: 'Boat' } })
      await team.settle()
      team.write({ 'en/app.json': { a: 'Harbour' } })
      await team.settle()
      expect(team.json()).toEqual({ a: german })
    }

    team.write({ 'en/app.json': { b: 'Boat' } })
    await team.settle()
    team.write({ 'en/other.json': { place: 'Harbour' } })
    expect([await team.settle(), team.json('de/other.json')]).toEqual([[], { place: 'Port' }])
  })

  it("that move take a model's text along, though the run stops between the two files", async () => {
    const team = await adopted({ 'en/a.json': { keep: 'Keep', help: 'Ask us' }, 'en/b.json': { other: 'Other' } })
    team.write({ 'en/a.json': { keep: 'Keep' }, 'en/b.json': { other: 'Other', help: 'Ask us', fresh: 'New' } })
    await team.run({ maxTokens: 1 })

    expect(await team.settle()).toEqual(['New'])
  })

  it('follow an item that was inserted into both arrays', async () => {
    const team = await adopted({ 'en/app.json': { steps: ['Unplug it', 'Lift the cover'] } })
    team.write({
      'en/app.json': { steps: ['Wear gloves', 'Unplug it', 'Lift the cover'] },
      'de/app.json': { steps: ['Handschuhe tragen', ...team.json().steps] },
    })

    expect(await team.settle()).toEqual([])
    expect(await team.states()).toEqual({ 'steps.0': 'approved', 'steps.1': 'machine', 'steps.2': 'machine' })
  })
})

describe('an earlier text that comes back', () => {
  it.each([
    ['app.json', (text: string) => ({ a: text })],
    ['app.md', (text: string) => `# Terms\n\n${text}\n\nAsk us.\n`],
  ])('is stale in %s', async (name, source) => {
    const team = await adopted({ [`en/${name}`]: source('Refunds are possible') })
    const old = team.project.read(`de/${name}`)
    team.write({ [`en/${name}`]: source('Refunds are impossible') })
    await team.settle()
    const current = team.project.read(`de/${name}`)
    team.write({ [`de/${name}`]: old })

    expect(await team.project.json('check')).toMatchObject({ problems: [{ code: 'TRANSLATION_STALE' }] })
    await team.settle()
    expect(team.project.read(`de/${name}`)).toBe(current)
  })
})

describe('a text that equals its source', () => {
  it('is missing as a sentence, is flagged when the model gives it back, and is fine in a variant', async () => {
    const copy = { a: 'Acme Cloud Platform', b: 'Blog' }
    const files = { 'en/app.json': { ...copy, c: 'Bye' }, 'en-GB/app.json': copy }
    const team = await adopted(files, { targets: ['de', 'en-GB'] })
    expect(team.json('en-GB/app.json')).toMatchObject(copy)

    team.write({ 'de/app.json': { ...copy, c: 'Tschüss' } })
    team.sim.options.answer = () => [copy.a]
    rmSync(team.project.path('.dragoman/state'), { recursive: true })

    expect(await team.settle()).toEqual([copy.a, copy.a])
    expect((await team.units()).filter(({ locale }) => locale === 'de')).toMatchObject([
      { key: 'a', flag: 'untranslated' },
      { key: 'b', state: 'approved' },
      { key: 'c', state: 'approved' },
    ])
  })
})

it("a deleted text is asked for again each time, and no other key's copy answers", async () => {
  const team = await adopted({ 'en/app.json': { a: 'Wrap the long lines', b: 'Wrap the long lines' } })

  for (let round = 0; round < 3; round++) {
    team.write({ 'de/app.json': { b: team.json().b } })
    expect(await team.settle()).toEqual(['Wrap the long lines'])
  }
})

it("a formatter's wrapping and emphasis leave a page the model's", async () => {
  const team = await adopted({ 'en/app.md': 'Lock the *front* door at night.\n' })
  team.write({ 'de/app.md': team.project.read('de/app.md').replaceAll('*', '_').replace(' ', '\n') })
  const before = team.project.snapshot()

  expect([await team.settle(), team.project.snapshot()]).toEqual([[], before])
  expect(Object.values(await team.states())).toEqual(['machine'])
})

it("the cells of a table's column that is gone are archived", async () => {
  const team = await adopted({
    'en/app.md': '| Name | Price |\n|-|-|\n| Kite | Free |\n',
    'de/app.md': '| Titel | Preis |\n|-|-|\n| Drachen | Gratis |\n',
  })
  team.write({ 'en/app.md': '| Name |\n|-|\n| Kite |\n' })
  await team.settle()

  expect(team.project.read('.dragoman/archive/en/app.md/de.jsonl')).toMatch(/Gratis.*Preis/s)
})

it('text under local_only reaches no other provider, as an example, a reused text or in a repair', async () => {
  const rejecting = [
    'sh',
    '-c',
    'test ! -e de/news.json || { cat board/de/plans.json; echo de/news.json is bad; exit 1; }',
  ]
  const team = await adopted(
    {
      'board/L10N.md': l10n({
        local_only: true,
        model: 'pseudo',
        sources: { 'en/*': '{locale}/' },
        validation: ['true'],
      }),
      'board/en/plans.json': { a: 'We will close the Hamburg office in March', b: 'The plan is secret' },
      'board/de/plans.json': { a: 'Wir schließen das Büro in Hamburg im März', b: 'Der Plan für Hamburg ist geheim' },
      'en/news.json': { a: 'We will open the new office in March', b: 'The plan is secret' },
    },
    { validation: rejecting },
  )
  const sent = JSON.stringify(team.sim.ledger.billed.map(({ body }) => body))

  expect(sent).toContain('de/news.json is bad')
  expect(sent).not.toContain('Hamburg')
})

it('leaves a lockfile alone that an editor has saved with a byte order mark and CRLF', async () => {
  const lock = '.dragoman/locks/en/app.json/de.lock'
  const team = await adopted({ 'en/app.json': { a: 'Kite' } })
  const saved = `\uFEFF${team.project.read(lock).replaceAll('\n', '\r\n')}`
  team.write({ [lock]: saved })

  expect([await team.settle(), team.project.read(lock)]).toEqual([[], saved])
})

it('takes a text back from an archive that was saved as UTF-16', async () => {
  const team = await one('Large kite', 'Großer Drachen')
  team.write({ 'en/app.json': { a: 'Small boat' } })
  await team.run()
  team.project.write(ARCHIVE, Buffer.from(`\uFEFF${team.project.read(ARCHIVE)}`, 'utf16le'))
  team.write({ 'en/app.json': { a: 'Large kite' } })

  expect([await team.settle(), team.json()]).toEqual([[], { a: 'Großer Drachen' }])
})
