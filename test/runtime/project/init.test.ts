import { describe, expect, it } from 'vitest'
import { builtin } from '../../../src/plugins/builtin.js'
import { json } from '../../../src/plugins/formats/json/index.js'
import { perform } from '../../../src/runtime/core/operation.js'
import { initProject } from '../../../src/runtime/project/init/init.js'
import { projectStatus } from '../../../src/runtime/runs/status.js'
import { catalog } from '../../support/catalogs.js'
import { Project } from '../../support/project.js'

const ENGLISH = JSON.stringify({ open: 'Open the gate', shut: 'Shut it', lock: 'Lock', key: 'Key' })
const WHOLE = JSON.stringify({ open: 'Tor auf', shut: 'Zu', lock: 'Schloss', key: 'Schlüssel' })
const ONE = JSON.stringify({ open: 'Tor auf' })

const inFolder = (folder: string, text: string, names: string) =>
  Object.fromEntries(names.split(' ').map((name) => [`${folder}/${name}.json`, text]))
const app = (names: string, folder = 'locales') => ({
  [`${folder}/en.json`]: ENGLISH,
  ...inFolder(folder, WHOLE, names),
})

/** What `init` reports, and the outputs that its L10N.md then gives. */
async function init(files: Record<string, string>, ...targets: string[]) {
  const project = new Project(files)
  const result = await perform(project.workspace(), initProject, { model: 'pseudo', targets })
  const status = result.targets.length > 0 ? await perform(project.workspace(), projectStatus, {}) : undefined

  return {
    ...result,
    outputs: status?.files.map(({ output }) => output).sort(),
    reasons: Object.fromEntries(result.leftOut.map(({ path, reason }) => [path, reason])),
    status,
  }
}

describe('locales', () => {
  it('takes rare names, and says why it leaves the others', async () => {
    const { targets, reasons } = await init({
      ...app('de de_formal oc-ES sr@latin yue qqq de-old'),
      'locales/my_cart.json': '{"total": "12"}',
    })

    expect(targets).toEqual(['de', 'de_formal', 'oc-ES', 'sr@latin', 'yue'])
    expect(reasons).toEqual({
      'locales/qqq.json': '"qqq" is not a known language',
      'locales/de-old.json': 'it looks like a spare copy',
      'locales/my_cart.json': 'it has no key of locales/en.json',
    })
  })

  it('gives each rule its own, and a new one to all', async () => {
    const files = { ...app('de fr', 'web/locales'), ...app('fr', 'mail/locales') }

    expect((await init(files)).outputs).toEqual(['mail/locales/fr.json', 'web/locales/de.json', 'web/locales/fr.json'])
    expect((await init(files, 'de', 'fr', 'sv')).rules).toMatchObject([
      { targets: ['fr', 'sv'] },
      { targets: ['de', 'fr', 'sv'] },
    ])
    expect((await init(files, 'de')).outputs).toEqual(['mail/locales/de.json', 'web/locales/de.json'])
  })

  it('takes a language that is asked for to be the locale that the project has', async () => {
    expect((await init(app('de-DE fr-CA'), 'de', 'fr')).outputs).toEqual(['locales/de-DE.json', 'locales/fr.json'])
    expect((await init({ ...app('de', 'a/i18n'), ...app('de_DE', 'b/i18n') }, 'de')).outputs).toEqual([
      'a/i18n/de.json',
      'b/i18n/de_DE.json',
    ])
  })

  it('recognises those that only override another', async () => {
    const files = { ...app('de en-AU es es-MX pt zh'), ...inFolder('locales', ONE, 'de-CH de_formal pt-PT zh-TW') }
    const { inherits, targets } = await init(files)

    expect(inherits).toEqual({ 'de-CH': 'de', 'en-AU': 'en' })
    expect(targets).toEqual(['de', 'de_formal', 'es', 'es-MX', 'pt', 'pt-PT', 'zh', 'zh-TW'])
    expect((await init(files, 'de-CH')).outputs).toEqual(['locales/de-CH.json'])
  })
})

describe('rules', () => {
  it('only mentions what is not translated', async () => {
    const { outputs, reasons } = await init({
      ...app('de'),
      ...app('ja', 'examples/shop/locales'),
      ...inFolder('locales', ONE, 'missing_en missing_de'),
      'admin/i18n/en.json': ENGLISH,
      'docs/start.md': 'Start here.\n',
      'lang/en.lng': 'a=A',
      'lang/fi.lng': 'a=Ä',
    })

    expect(outputs).toEqual(['locales/de.json'])
    expect(reasons).toEqual({
      'admin/i18n/en.json': expect.stringContaining('no translations'),
      'docs/**/*.md': expect.stringContaining('no translations'),
      'examples/shop/locales/en.json': expect.stringContaining('an example'),
      'locales/missing_en.json': 'it is a report',
      'lang/{locale}.lng': 'the format of .lng files is not known',
    })
  })

  it('does not take the docs for an app whose format is not known', async () => {
    const { rules } = await init({ 'docs/a.md': 'A\n', 'lang/en.lng': '', 'lang/fi.lng': '' }, 'fi')
    expect(rules).toEqual([])
  })

  it('takes an app with no translation yet beside a translated README', async () => {
    const files = { 'README.md': 'Hi\n', 'README.ja.md': 'やあ\n', 'locales/en.json': ENGLISH }
    expect((await init(files, 'de')).outputs).toEqual(['README.de.md', 'locales/de.json'])
  })

  it.each(['README_ja.md', 'README-ja.md', 'README_zh-CN.md'])('takes %s for a translation', async (name) => {
    const others = { 'README_KR.md': '안녕\n', 'setup.md': 'Go\n', 'setup-vi.md': 'Edit\n' }
    expect((await init({ 'README.md': 'Hi\n', [name]: 'やあ\n', ...others })).outputs).toEqual([name])
  })

  it('leaves out the code among modules', async () => {
    const { outputs, reasons, status } = await init({
      'src/i18n/en/home.ts': "export default { title: 'Home' }\n",
      'src/i18n/en/load.ts': 'export function load() {}\n',
      'src/i18n/nl/home.ts': "export default { title: 'Thuis' }\n",
    })

    expect(outputs).toEqual(['src/i18n/nl/home.ts'])
    expect(reasons['src/i18n/en/load.ts']).toContain('cannot be read')
    expect(status?.problems).toEqual([])
  })

  it.each([
    [{ 'i18n/en/app.en.json': ENGLISH, 'i18n/de/app.de.json': ONE }, ['i18n/de/app.de.json', 'i18n/sv/app.sv.json']],
    [{ 'package.nls.json': ENGLISH, 'package.nls.de.json': ONE }, ['package.nls.de.json', 'package.nls.sv.json']],
    [{ 'locales/en.default.json': ENGLISH, 'locales/de.json': ONE }, ['locales/de.json', 'locales/sv.json']],
    [{ 'i18n/ui.i18n.json': ENGLISH, 'i18n/ui_de.i18n.json': ONE }, ['i18n/ui_de.i18n.json', 'i18n/ui_sv.i18n.json']],
    [
      { 'lang/en/a.properties': 'a=Open', 'lang/de/a.properties': 'a=Auf' },
      ['lang/de/a.properties', 'lang/sv/a.properties'],
    ],
    [
      { 'metadata/en-US/title.txt': 'Gate', 'metadata/en-US/changelogs/1.txt': 'New', 'metadata/de/title.txt': 'Tor' },
      ['metadata/de/title.txt', 'metadata/sv/title.txt'],
    ],
    [{ 'guide/de/de.po': catalog(['Open']) }, ['guide/de/de.po', 'guide/sv/sv.po']],
    [
      { 'languages/my-theme.pot': catalog(['Open']), 'languages/my-theme-de.po': '' },
      ['languages/my-theme-de.po', 'languages/my-theme-sv.po'],
    ],
  ])('gives the existing files and a new one for %j', async (files, outputs) => {
    expect((await init(files, 'de', 'sv')).outputs).toEqual(outputs)
  })

  it("asks a plugin's format for its layouts", async () => {
    const findLayouts = () => [{ source: 'a.words', output: '{locale}.words', locales: ['is'] }]
    const formats = [{ name: 'words', extensions: ['.words'], load: async () => ({ ...json, findLayouts }) }]
    const workspace = new Project({ 'a.words': ENGLISH }).workspace({ plugins: [{ formats }, builtin] })

    expect(await perform(workspace, initProject, {})).toMatchObject({ targets: ['is'], rules: [{ source: 'a.words' }] })
  })
})

it('gives the size of the first run', async () => {
  const { firstRun } = await init({ ...app('de'), 'locales/fr.json': ONE, 'locales/it.json': '{}' })
  expect(firstRun).toEqual({ files: 2, strings: 7, words: 11 })
})

it('names the catalogs that are far behind the newest', async () => {
  const from = (day: string, ids: string[]) => catalog(ids, { 'POT-Creation-Date': `${day} 10:00+0000` })
  const { outOfDate, status } = await init({
    'po/cy.po': from('2015-03-01', ['A', 'B', 'C']),
    'po/de.po': from('2025-03-01', ['A', 'B', 'D']),
    'po/fi.po': from('2025-05-01', ['A']),
    'po/fr.po': from('2025-06-01', ['A', 'D', 'E']),
  })

  expect(outOfDate).toEqual(['cy', 'fi'].map((locale) => ({ locale, output: `po/${locale}.po`, newest: 'po/fr.po' })))
  expect(status?.outOfDate).toEqual(outOfDate)
})

it('replaces an L10N.md that cannot be read', async () => {
  const project = new Project({ ...app('de'), 'L10N.md': '---\nplugins: [./gone.js\n---\n' })
  expect(await project.json('init', '--force')).toMatchObject({ exitCode: 0, targets: ['de'] })
})
