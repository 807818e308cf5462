import { expect, it } from 'vitest'
import { catalog } from '../../../support/catalogs.js'
import { mcpClient, serve } from '../../../support/service.js'
import { adopted } from '../../project/team.js'
import { GERMAN, hosted, publish, stateOf } from '../../publishing/hosted.js'
import { APPROVED, exchangeWith, filledIn, recordsOf } from './translator.js'

const ENGLISH = { door: 'Open the door', cat: 'Feed the cat', hello: 'Hello, {name}', bye: 'Goodbye' }
const MARK = { [APPROVED]: 'x' }

async function sentOut(files: Parameters<typeof adopted>[0] = { 'en/app.json': ENGLISH }, settings = {}) {
  const team = await adopted(files, settings)
  const exchange = exchangeWith(team.project)
  return { ...team, ...exchange, csv: await exchange.exported('csv') }
}

it('takes edits and approvals, leaves untouched and emptied rows alone, and does nothing a second time', async () => {
  const { project, csv, imported, exported, json, states, settle } = await sentOut()
  const before = { json: json(), files: project.snapshot() }

  for (const untouched of [csv, await exported('xliff')])
    expect(await imported(untouched)).toMatchObject({ edited: 0, approved: 0, unchanged: 4 })
  expect(project.snapshot()).toEqual(before.files)

  const back = filledIn(csv, { door: ['Tür auf'], cat: [MARK], bye: [' '] })
  expect(await imported(back)).toMatchObject({ edited: 1, approved: 1, unchanged: 2, refused: [] })
  expect(json()).toEqual({ ...before.json, door: 'Tür auf' })
  expect(await states()).toEqual({ door: 'approved', cat: 'approved', hello: 'machine', bye: 'machine' })

  const after = project.snapshot()
  expect(await imported(back)).toMatchObject({ edited: 0, approved: 0, unchanged: 4, refused: [] })
  expect([await settle(), project.snapshot()]).toEqual([[], after])
})

it('refuses rows whose source has changed, by name and with both versions, and takes the others', async () => {
  const { csv, imported, write, json } = await sentOut({
    'en/app.json': ENGLISH,
    'en/app.md': 'Intro\n\nWe open at nine.\n',
  })
  const paragraph = recordsOf(csv).find(({ Source }) => Source?.startsWith('We'))!.Key!
  write({
    'en/app.json': { door: 'Lock the door', cat: 'Feed the dog', hello: ENGLISH.hello },
    'en/app.md': 'Intro\n\nWe open at ten.\n',
  })

  const result = await imported(
    filledIn(csv, { door: ['Tür auf'], hello: ['Hallo, {name}'], bye: [MARK], [paragraph]: ['Ab neun.'] }),
  )

  expect(result).toMatchObject({
    edited: 1,
    refused: [
      { code: 'SOURCE_CHANGED', file: 'de/app.json', message: expect.stringMatching(/"door".*Open the.*Lock the/s) },
      { code: 'SOURCE_CHANGED', key: 'bye', inFile: ['Goodbye'], inProject: undefined },
      { code: 'SOURCE_CHANGED', inFile: ['We open at nine.'], inProject: ['We open at ten.'] },
    ],
    outdated: [{ key: 'cat' }],
  })
  expect(json().hello).toBe('Hallo, {name}')
})

it('refuses what has changed on both sides, unless told to overwrite, and never approves unseen text', async () => {
  const { csv, imported, write, json, project } = await sentOut()
  write({ 'de/app.json': { ...json(), door: 'Mach auf', cat: 'Katze füttern', bye: 'Tschüss' } })
  const back = filledIn(csv, { door: ['Tür auf'], cat: [MARK] })

  expect((await imported(back)).refused).toMatchObject([
    { code: 'EDIT_CONFLICT', key: 'door', inFile: ['Tür auf'], inProject: ['Mach auf'] },
    { code: 'EDIT_CONFLICT', key: 'cat', inProject: ['Katze füttern'] },
  ])
  expect(await imported(back, { overwrite: true })).toMatchObject({ edited: 1, refused: [{ key: 'cat' }] })
  expect(json()).toMatchObject({ door: 'Tür auf', cat: 'Katze füttern', bye: 'Tschüss' })
  expect(Object.values(project.snapshot()).join()).toContain('Mach auf')
})

it('does not approve again what was approved at the export and has been flagged since', async () => {
  const { exported, imported, write, run, states } = await sentOut({
    'en/app.po': catalog(['Open the door']),
    'de/app.po': catalog([{ id: 'Open the door', text: 'Tür auf' }]),
  })
  const xliff = await exported('xliff')
  write({ 'en/app.po': catalog([{ id: 'Open the door', comments: ['#. Of a car'] }]) })
  await run()

  expect(await imported(xliff)).toMatchObject({ unchanged: 1 })
  expect(await states()).toEqual({ 'Open the door': 'note-changed' })
})

it('checks each text, and takes a plural only whole', async () => {
  const plurals = Object.fromEntries(
    ['a', 'b', 'c'].flatMap((key) => [
      [`${key}_one`, `{{count}} ${key} file`],
      [`${key}_other`, `{{count}} ${key} files`],
    ]),
  )
  const { csv, imported, json, write } = await sentOut({ 'en/app.json': plurals })
  const [a, b, c] = new Set(recordsOf(csv).map(({ Key }) => Key!))
  const before = json()

  expect(
    await imported(filledIn(csv, { [a!]: ['', '{{count}} Dateien'], [b!]: [MARK], [c!]: ['{{Zahl}} Datei'] })),
  ).toMatchObject({
    edited: 1,
    refused: [
      { key: b, message: expect.stringContaining('Only some of its plural forms') },
      { key: c, code: 'TRANSLATION_BROKEN' },
    ],
  })
  expect(json()).toEqual({ ...before, a_other: '{{count}} Dateien' })

  write({ 'de/app.json': { ...before, b_one: 'Eine Datei' } })
  expect((await imported(filledIn(csv, { [b!]: [{}, '{{count}} Akten'] }))).refused).toMatchObject([
    { code: 'EDIT_CONFLICT', inFile: [before.b_one, '{{count}} Akten'], inProject: ['Eine Datei', before.b_other] },
  ])
})

it("writes nowhere but to a target, and not to one whose id stands beside another's text", async () => {
  const { csv, imported, project } = await sentOut({ 'en/app.json': ENGLISH }, { targets: ['de', 'fr'] })
  const before = project.snapshot()
  const Translation = 'Anders'
  const { problems, refused } = await imported(
    filledIn(csv, {
      door: [
        { Translation, File: '../outside.json' },
        { Translation, File: 'en/app.json' },
      ],
      cat: [{ Translation, Locale: 'fr' }],
      bye: [{ Translation, ID: recordsOf(csv).find(({ Key }) => Key === 'hello')!.ID! }],
    }),
  )

  expect(problems.map(({ code }) => code)).toEqual(Array(3).fill('PATH_NOT_A_TARGET'))
  expect([refused.length, project.snapshot()]).toEqual([1, before])
})

it('filters on the way out and on the way in', async () => {
  const { csv, exported, imported, json } = await sentOut({ 'en/app.json': ENGLISH }, { targets: ['de', 'fr'] })
  const back = filledIn(csv, { door: ['Tür auf', 'Ouvrez'], cat: ['Katze füttern'] })

  expect(await imported(back, { locales: ['de'], keys: ['d*'] })).toMatchObject({ edited: 1, skipped: 7 })
  expect(await imported(back, { states: ['approved'] })).toMatchObject({ edited: 0, unchanged: 1, skipped: 7 })
  expect(json().door).toBe('Tür auf')
  expect(recordsOf(await exported('csv', { locales: ['de'], keys: ['*o*'], states: ['machine'] }))).toMatchObject([
    { Key: 'hello', Locale: 'de' },
  ])
})

it('works on the translation branch from the command line, and no export replaces a returned file', async () => {
  const { user, onBranch } = await hosted({ '.gitignore': '*.csv\n' })
  await publish(user)
  const exportToFile = () => user.json('review', 'export', '--publish', '--output', 'de.csv')

  user.write('de.csv', `${(await user.run('review', 'export', '--format', 'csv')).stdout}\r\n`)
  expect(await exportToFile()).toMatchObject({ exitCode: 0, units: 3 })
  user.write(
    'de.csv',
    filledIn(user.read('de.csv'), { 'Feed the cat': ['Katze füttern'], 'Open the door': ['#NAME?'] }),
  )
  const before = stateOf(user)

  expect(await exportToFile()).toMatchObject({ exitCode: 2, error: { code: 'OUTPUT_IN_THE_WAY' } })
  expect(await user.run('review', 'import', 'de.csv', '--publish')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Imported 1 translation and 0 approvals; 1 unchanged; 1 refused.'),
    stderr: expect.stringContaining('"Open the door" in de'),
  })
  expect([onBranch(GERMAN), stateOf(user)]).toEqual([expect.stringContaining('Katze füttern'), before])
})

it('is offered by the API, which takes a large file, and by MCP', async () => {
  const { project, json } = await sentOut()
  const [{ api }, mcp] = await Promise.all([serve(project), mcpClient(project)])
  const { content } = await api('review/export?format=csv')
  const large = filledIn(content, { door: [{ Translation: 'Tür auf', Notes: 'x'.repeat(5 * 2 ** 20) }] })

  expect(await api('review/import', { content: large })).toMatchObject({ http: 200, edited: 1 })
  expect(await api('review/import', {})).toMatchObject({ http: 400 })
  await mcp.callTool({ name: 'review_import', arguments: { content: filledIn(content, { bye: ['Tschüss'] }) } })
  expect(json()).toMatchObject({ door: 'Tür auf', bye: 'Tschüss' })
})
