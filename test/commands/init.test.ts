import { describe, expect, it } from 'vitest'
import { catalog, GERMAN, msgfmtErrors, SOURCE, translationsIn } from '../support/catalogs.js'
import { Project } from '../support/project.js'
import { simulator } from '../support/provider.js'
import { respell } from '../support/simulator.js'

describe('init', () => {
  it('sets up a Django project that has no template', async () => {
    const sim = await simulator()
    const header = { Language: '', 'Plural-Forms': 'nplurals=INTEGER; plural=EXPRESSION;' }
    const messages = [
      { id: 'Cart', text: 'Koszyk' },
      { id: '%(n)d item', plural: '%(n)d items', comments: ['#, python-format'] },
    ]
    const path = (locale: string) => `shop/locale/${locale}/LC_MESSAGES/django.po`
    const project = new Project({ 'manage.py': '', [path('pl')]: catalog(messages, header) }, sim.env)

    expect(await project.json('init')).toMatchObject({
      exitCode: 0,
      targets: ['pl'],
      model: expect.stringMatching(/^openai\//),
    })
    project.edit('L10N.md', '[pl]', '[pl, ja]')
    expect(await project.json('translate')).toMatchObject({ exitCode: 0 })

    expect(translationsIn(project.read(path('pl')))).toEqual({
      Cart: ['Koszyk'],
      '%(n)d item': ['%(n)d ítém', '%(n)d ítéms', '%(n)d ítéms'],
    })
    expect(translationsIn(project.read(path('ja')))).toEqual({
      Cart: [respell('Cart', 'Japanese')],
      '%(n)d item': [respell('%(n)d items', 'Japanese')],
    })
    expect([msgfmtErrors(project.path(path('pl'))), msgfmtErrors(project.path(path('ja')))]).toEqual(['', ''])
    expect(await project.json('translate')).toMatchObject({ files: [] })
  })

  it('chooses the embedded model when there is no key, and replaces nothing unasked', async () => {
    const project = new Project({ [SOURCE]: catalog(['Open']), [GERMAN]: '' })

    expect(await project.json('init')).toMatchObject({ model: 'local', targets: ['de'] })
    expect(await project.json('init')).toMatchObject({ exitCode: 2, error: { code: 'CONFIG_EXISTS' } })
  })
})

const SETTINGS = `
LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", _("English")),
    ("pt-br", _("Portuguese")),
    # ("fr", _("French")),
    ('zh-hans', _('Chinese')),
]
OTHER = [("de", 1)]
`

async function outputsAfterInit(files: Record<string, string>, ...flags: string[]) {
  const project = new Project(files)
  await project.run('init', '--model', 'pseudo', ...flags)

  return (await project.json('status')).files.map(({ output }: { output: string }) => output).sort()
}

describe('Django', () => {
  it('gives its languages, and with no catalog yet the command that makes one', async () => {
    const project = new Project({ 'manage.py': '', 'site/settings.py': SETTINGS, 'site/urls.py': 'JavaScriptCatalog' })
    const { targets, next } = await project.json('init')

    expect(targets).toEqual(['pt_BR', 'zh_Hans'])
    expect(next.join('\n')).toMatch(/local cannot translate.*-l pt_BR -i site-packages.*-d djangojs.*Then run/s)
  })

  it('gets the folders that it loads, however the targets are spelt', async () => {
    const path = (locale: string) => `locale/${locale}/LC_MESSAGES/django.po`
    const files = { 'manage.py': '', [path('de')]: catalog(['Cart']) }

    expect(await outputsAfterInit(files, '-l', 'pt-br,zh-hans,sr-Latn')).toEqual(
      ['pt_BR', 'sr_Latn', 'zh_Hans'].map(path),
    )
  })
})

it.each([
  ['VitePress', { 'docs/.vitepress/config.mts': '', 'docs/a.md': 'A' }, ['docs/de/a.md']],
  [
    'MkDocs',
    {
      'mkdocs.yml':
        'plugins:\r\n  - i18n:\r\n      languages:\r\n        - locale: en\r\n        - {locale: fr, name: French}\r\n',
      'docs/a.md': 'A',
      'docs/a.fr.md': 'Un',
      'docs/guide/b.md': 'B',
    },
    ['docs/a.de.md', 'docs/guide/b.de.md'],
  ],
  [
    'Docusaurus pages',
    { 'docusaurus.config.ts': '', 'src/pages/a.mdx': 'A' },
    ['i18n/de/docusaurus-plugin-content-pages/a.mdx'],
  ],
  ['recordings', { 'talks/a.mp4': 'x', 'talks/b.MP3': 'x' }, ['talks/de/a.vtt', 'talks/de/b.vtt']],
  ['subtitles beside their recordings', { 'a.mp4': 'x', 'a.srt': '' }, ['de/a.srt']],
  ['a site with a sound effect', { 'docs/a.md': 'A', 'public/click.mp3': 'x' }, ['i18n/de/docs/a.md']],
])('proposes the rule for %s', async (_, files, outputs) => {
  expect(await outputsAfterInit(files, '-l', 'de')).toEqual(outputs)
})

it("refuses a country's code, and writes nothing", async () => {
  const project = new Project()

  expect(await project.json('init', '-l', 'jp')).toMatchObject({ exitCode: 2, error: { code: 'LOCALE_UNKNOWN' } })
  expect(project.snapshot()).toEqual({})
})
