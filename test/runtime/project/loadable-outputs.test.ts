import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { l10n, Project } from '../../support/project.js'
import { barrier, simulator } from '../../support/provider.js'

const TEMPLATE = 'msgid ""\nmsgstr ""\n\nmsgid "Open"\nmsgstr ""\n'
const GREETING = '{ "hello": "Hello" }\n'

function projectWith(sources: object, targets: string[], files: Record<string, string | Buffer>) {
  return new Project({ 'L10N.md': l10n({ source_language: 'en', model: 'pseudo', targets, sources }), ...files })
}

async function outputsOf(project: Project) {
  const { files } = await project.json('status', '--files')
  return files.map(({ output }: { output: string }) => output).sort()
}

describe('regional locales', () => {
  it.each([
    ['app.pot', 'locale/{locale}/LC_MESSAGES/app.po', ['es_419', 'pt_BR', 'zh_Hant']],
    ['app.pot', 'po/{locale}.po', ['es_419', 'pt_BR', 'zh_TW']],
    ['app.pot', 'src/locales/{locale}.po', ['es-419', 'pt-BR', 'zh-Hant']],
    ['app.json', 'src/_locales/{locale}/messages.json', ['es_419', 'pt_BR', 'zh_TW']],
    ['app.json', 'locales/{locale}/messages.json', ['es-419', 'pt-BR', 'zh-Hant']],
  ])('of %s in %s are spelt %j', async (source, output, spellings) => {
    const files = { 'app.pot': TEMPLATE, 'app.json': GREETING }
    const project = projectWith({ [source]: output }, ['es-419', 'pt-BR', 'zh-Hant'], files)

    expect(await outputsOf(project)).toEqual(spellings.map((spelling) => output.replace('{locale}', spelling)))
  })

  it('stay in the folder that they have, also for a new source', async () => {
    const project = projectWith({ '*.pot': 'locale/{locale}/LC_MESSAGES/{basename}.po' }, ['pt-BR'], {
      'app.pot': TEMPLATE,
      'help.pot': TEMPLATE,
      'locale/pt-BR/LC_MESSAGES/app.po': TEMPLATE,
    })

    expect(await outputsOf(project)).toEqual(['locale/pt-BR/LC_MESSAGES/app.po', 'locale/pt-BR/LC_MESSAGES/help.po'])
  })

  it("get and keep the base file that Flutter needs, unless it is the source or a person's", async () => {
    const project = projectWith({ 'app_en.arb': 'app_{locale}.arb' }, ['pt-BR', 'pt-PT', 'en-GB', 'fr-CA'], {
      'app_en.arb': '{ "@@locale": "en", "hello": "Hello" }\n',
      'app_fr.arb': '{}\n',
    })
    await project.run('translate')

    expect(JSON.parse(project.read('app_pt.arb'))).toEqual({ '@@locale': 'pt', hello: expect.stringContaining('⟦') })
    expect(await outputsOf(project)).toEqual([
      'app_en_GB.arb',
      'app_fr_CA.arb',
      'app_pt.arb',
      'app_pt_BR.arb',
      'app_pt_PT.arb',
    ])
  })
})

describe('encodings', () => {
  it.each([
    ['latin1', {}],
    ['latin1', { 'app_de.properties': '' }],
    ['utf8', {}],
  ] as const)('a properties source in %s gives a translation in the same, beside %j', async (encoding, files) => {
    const project = projectWith({ 'app.properties': 'app_{locale}.properties' }, ['de'], {
      'app.properties': Buffer.from('entrée=Dessert à la carte\n', encoding),
      ...files,
    })
    await project.run('translate')

    expect(readFileSync(project.path('app_de.properties'), encoding)).toMatch(/^entrée=.*é/)
  })

  it.each(['CP1252', 'ISO-8859-1'])("a catalog that says %s keeps Windows' quotes and euro sign", async (charset) => {
    const header = `msgid ""\nmsgstr "Content-Type: text/plain; charset=${charset}\\n"\n`
    const own = 'msgid "Price"\nmsgstr "\x84Preis\x93 in \x80"\n'
    const sim = await simulator()
    const files = {
      'L10N.md': l10n({ source_language: 'en', model: 'openai/sim', targets: ['de'], catalogs: ['{locale}.po'] }),
      'de.po': Buffer.from(`${header}\n${own}\nmsgid "Save"\nmsgstr ""\n`, 'latin1'),
    }
    const project = new Project(files, sim.env)
    await project.run('translate')

    expect(readFileSync(project.path('de.po'), 'latin1')).toContain(`${own}\nmsgid "Save"\nmsgstr "Sávé"`)
  })
})

it('spells out a YAML alias whose anchor is on an overridden key, and then has nothing to do', async () => {
  const source = 'menu: &menu\n  open: Open\nside:\n  <<: *menu\ntop: *menu\nmenu: Menu\n'
  const project = projectWith({ 'en.yml': '{locale}.yml' }, ['de'], { 'en.yml': source })
  await project.run('translate')

  const open = expect.stringContaining('⟦')
  expect(parse(project.read('de.yml'), { merge: true })).toEqual({ side: { open }, top: { open }, menu: open })
  expect(await project.json('translate')).toMatchObject({ files: [], exitCode: 0 })
})

it('names a file that an edit during the run keeps from being written', async () => {
  const request = barrier()
  const sim = await simulator({ answer: request.wait })
  const settings = {
    source_language: 'en',
    model: 'openai/sim',
    targets: ['de'],
    sources: { 'en.json': '{locale}.json' },
  }
  const project = new Project({ 'L10N.md': l10n(settings), 'en.json': GREETING }, sim.env)
  const run = project.json('translate')

  await request.reached
  project.edit('en.json', 'Hello', 'Good day')
  request.open()

  expect((await run).problems).toMatchObject([{ file: 'de.json', message: expect.stringContaining('en.json changed') }])
})
