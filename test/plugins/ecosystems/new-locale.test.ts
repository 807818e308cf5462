import { describe, expect, it } from 'vitest'
import { builtin } from '../../../src/plugins/builtin.js'
import { catalogs } from '../../../src/plugins/ecosystems/gettext.js'
import { mentionsLocale } from '../../../src/runtime/contracts/index.js'
import { selectionSchema } from '../../../src/runtime/core/run/run.js'
import { mergeLocaleLists } from '../../../src/runtime/project/ecosystems/locale-list.js'
import { translate } from '../../../src/runtime/runs/translate.js'
import { catalog, translationsIn } from '../../support/catalogs.js'
import { l10n, Project } from '../../support/project.js'

const JSON_FILE = '{"hi": "Hello"}\n'
const STRINGS = '<resources>\n  <string name="hi">Hello</string>\n</resources>\n'
const RESX = '<root>\n  <data name="hi" xml:space="preserve"><value>Hello</value></data>\n</root>\n'

const npm = (name: string) => ({ 'package.json': JSON.stringify({ dependencies: { [name]: '*' } }) })
const qt = (language: string, ...sources: string[]) =>
  `<TS version="2.1" language="${language}"><context><name>Main</name>\n${sources
    .map((source) => `<message><source>${source}</source><translation>${source}!</translation></message>\n`)
    .join('')}</context></TS>\n`

function projectOf(settings: object, files: Record<string, string>) {
  return new Project({ 'L10N.md': l10n({ source_language: 'en', model: 'pseudo', ...settings }), ...files })
}

async function run(project: Project, plugins = [builtin]) {
  const result = await translate(project.workspace({ plugins }), selectionSchema.parse({}))
  expect(result.problems).toEqual([])

  return { ...result, written: result.files.flatMap(({ outcome, output }) => (outcome === 'written' ? output : [])) }
}

/** The first of `files` is the source. */
function addLocale(locale: string, output: string, files: Record<string, string>) {
  return run(projectOf({ targets: [locale], sources: { [Object.keys(files)[0]!]: output } }, files))
}

it.each([
  ['zh-Hant', 'po/{locale}.po', { 'po/a.pot': catalog(['Hi']) }, 'zh_TW'],
  ['sr-Latn', 'po/{locale}.po', { 'po/a.pot': catalog(['Hi']) }, 'sr@latin'],
  ['zh-hans', 'locale/{locale}/LC_MESSAGES/a.po', { 'a.pot': catalog(['Hi']) }, 'zh_Hans'],
  ['pt-BR', 'po/{locale}/a.po', { 'a.pot': catalog(['Hi']) }, 'pt_BR'],
  ['zh-Hans', 'i18n/{locale}.po', { 'i18n/a.pot': catalog(['Hi']), '__manifest__.py': '{}' }, 'zh_CN'],
  ['de', 'languages/a-{locale}.po', { 'languages/a.pot': catalog(['Hi']), 'readme.txt': 'Stable tag: 1' }, 'de_DE'],
  ['ja', 'languages/{locale}.po', { 'languages/a.pot': catalog(['Hi']), 'style.css': '/*\nTheme Name: A' }, 'ja'],
  ['pt-BR', '{locale}.json', { 'en.json': JSON_FILE, 'es_419.json': '{}' }, 'pt_BR'],
  [
    'pt_BR',
    'locales/{locale}.yml',
    { 'locales/en.yml': 'en:\n  hi: Hello\n', 'locales/zh-CN.yml': '', Gemfile: 'gem "rails"' },
    'pt_BR',
  ],
  ['he', 'res/values-{locale}/strings.xml', { 'res/values/strings.xml': STRINGS }, 'iw'],
  [
    'he',
    'res/values-{locale}/a.xml',
    { 'res/values/a.xml': STRINGS, 'res/values-he/b.xml': '', 'res/values-he/a.xml': '' },
    'he',
  ],
  ['pt_br', 'Text.{locale}.resx', { 'Text.resx': RESX }, 'pt-BR'],
  ['pt-BR', 'lang/{locale}.json', { 'lang/en.json': JSON_FILE, 'composer.json': '"laravel/framework"' }, 'pt_BR'],
  ['pt-BR', '{locale}.json', { 'en.json': JSON_FILE }, 'pt-BR'],
  ['pt-BR', '{locale}.json', { 'en_US.json': JSON_FILE, 'es_ES.json': '{}' }, 'pt_BR'],
  ['pt-BR', '{locale}.json', { 'en.json': JSON_FILE, 'zh-tw.json': '{}' }, 'pt-br'],
  ['pt-BR', '{locale}.json', { 'en-US.json': JSON_FILE, 'es-ES.json': '{}', 'pt_br.json': '{}' }, 'pt_br'],
])('spells %s in %s as its program looks for it', async (locale, output, files, spelling) => {
  expect((await addLocale(locale, output, files)).written).toEqual([output.replace('{locale}', spelling)])
})

it.each([
  [
    'res/values-{locale}/strings.xml',
    { 'res/values/strings.xml': STRINGS, 'app/res/xml/locales.xml': '<locale-config><locale android:name="de"/>' },
    'Add <locale android:name="nl-BE"/> to app/res/xml/locales.xml.',
  ],
  [
    'locales/{locale}.yml',
    {
      'locales/en.yml': 'en:\n  hi: Hello\n',
      Gemfile: 'gem "rails"',
      'config/application.rb': 'i18n.available_locales = [:en]',
    },
    'Add :"nl-BE" to available_locales in config/application.rb.',
  ],
  [
    '{locale}.json',
    { 'en.json': JSON_FILE, ...npm('i18next'), 'src/i18n.ts': "init({ supportedLngs: ['en'] })" },
    'in src/i18n.ts',
  ],
  [
    '{locale}.json',
    { 'en.json': JSON_FILE, ...npm('next-intl'), 'i18n/routing.ts': "defineRouting({ locales: ['en'] })" },
    'Add "nl-BE" to the locales in i18n/routing.ts.',
  ],
  [
    '{locale}/LC_MESSAGES/django.po',
    { 'django.pot': catalog(['Hi']), 'manage.py': '', 'shop/settings.py': 'LANGUAGES = [("en", "English")]' },
    'Add "nl-be" to LANGUAGES in shop/settings.py.',
  ],
])('says what to add, and where, for %s', async (output, files, advice) => {
  expect((await addLocale('nl-BE', output, files)).advice).toEqual([expect.stringContaining(advice)])
})

it("finds the project's own list, once, and only while the locale is not in it", async () => {
  const files = { 'en.json': JSON_FILE, 'de.json': '{"hi": "Hallo"}', 'src/languages.py': "ALL = ['en', 'de', 'fi']" }
  const project = projectOf({ targets: ['de', 'fi', 'it'], sources: { 'en.json': '{locale}.json' } }, files)

  expect((await run(project)).advice).toEqual(['To show it: Add "it" beside the other locales in src/languages.py.'])
  project.write('en.json', '{"hi": "Hello", "bye": "Bye"}')
  expect((await run(project)).advice).toEqual([])
})

it.each([
  ['["en", "pt_br"]', true],
  ['- pt-BR\n', true],
  ['import a from "./pt-BR.json"', true],
  ['// pt-BR is to come', false],
])('tells whether %j names a locale', (text, names) => {
  expect(mentionsLocale(text, 'pt-BR')).toBe(names)
})

describe('a catalog with no template', () => {
  it('starts from the newest, and is added to LINGUAS', async () => {
    const from = (year: number, id: string) =>
      catalog([{ id, text: 'x' }], { 'POT-Creation-Date': `${year}-01-01 10:00+0000` })
    const project = projectOf(
      { targets: ['cy', 'fi', 'da', 'pt-BR'], catalogs: ['po/{locale}.po'] },
      { 'po/cy.po': from(2012, 'Then'), 'po/fi.po': from(2025, 'Now'), 'po/LINGUAS': '# Sorted\r\nfi\r\n' },
    )
    await run(project)

    expect(Object.keys(translationsIn(project.read('po/da.po')))).toEqual(['Now'])
    expect(project.read('po/LINGUAS')).toBe('# Sorted\r\nda\r\nfi\r\npt_BR\r\n')
  })

  it("starts from Qt's fullest, and not from the plurals of the source language", async () => {
    const files = { 'app_en.ts': qt('en', 'A'), 'app_fi.ts': qt('fi', 'A', 'B'), 'app.pro': 'TRANSLATIONS = app_fi.ts' }
    const project = projectOf({ targets: ['pt-BR'], catalogs: ['app_{locale}.ts'] }, files)

    expect((await run(project)).advice).toEqual([expect.stringMatching(/app_pt_BR .* app\.pro/)])
    expect(project.read('app_pt_BR.ts')).toContain('<source>B</source>')
    expect((await run(project)).files).toEqual([])
  })
})

describe('LINGUAS', () => {
  const list = (spelling: string) => catalogs.localeList!({ output: `po/${spelling}.po`, spelling })!

  it.each([
    ['', 'fi\n'],
    ['# fi\nde', '# fi\nde\nfi\n'],
    ['de sv\n', 'de fi sv\n'],
    ['da de # done\n', 'da de fi # done\n'],
    ['de\nfi\n', 'de\nfi\n'],
  ])('keeps the style of %j', (before, after) => {
    expect(list('fi').add(before)).toBe(after)
  })

  it('merges locales that were added in one place', () => {
    const merge = (ours: string, theirs: string) =>
      mergeLocaleLists([list('fi'), list('fr')], {
        ancestor: Buffer.from('de\nsv\n'),
        ours: Buffer.from(ours),
        theirs: Buffer.from(theirs),
      })?.toString()

    expect(merge('de\nfi\nsv\n', 'de\nit\n')).toBe('de\nfi\nit\n')
    expect(merge('de\nit\nsv\n', 'de\nfr\nsv\n')).toBe('de\nfr\nit\nsv\n')
    expect(merge('de\nit\nsv\n', 'de\nnl\nsv\n')).toBeUndefined()
  })
})

it('makes no base file for Flutter where a regional one declares itself the base', async () => {
  const project = projectOf(
    { targets: ['sr_Latn'], sources: { 'app_en.arb': 'app_{locale}.arb' } },
    { 'app_en.arb': '{"@@locale": "en", "hi": "Hello"}', 'app_sr_Latn.arb': '{"@@locale": "sr"}' },
  )

  expect((await run(project)).written).toEqual(['app_sr_Latn.arb'])
  expect(JSON.parse(project.read('app_sr_Latn.arb'))['@@locale']).toBe('sr')
})

it('leaves a locale that inherits alone, also where it lies among the sources', async () => {
  const project = projectOf(
    { targets: ['de', 'en-GB'], inherits: { en_GB: 'en' }, sources: { 'docs/**/*.md': 'docs/{locale}/{relpath}' } },
    { 'docs/a.md': 'Color\n', 'docs/b.md': 'Gray\n', 'docs/en-GB/a.md': 'Colour\n' },
  )
  const { written, coverage } = await run(project)

  expect(written).toEqual(['docs/de/a.md', 'docs/de/b.md'])
  expect(coverage).toMatchObject([{ locale: 'de' }])
})

it('gives a language with no known plural rules the forms one and other', async () => {
  const project = projectOf(
    { targets: ['pnb'], sources: { 'en.json': '{locale}.json' } },
    { 'en.json': '{"oar_one": "An oar", "oar_other": "Oars"}' },
  )
  await run(project)

  expect(Object.keys(JSON.parse(project.read('pnb.json')))).toEqual(['oar_one', 'oar_other'])
})

it("loads only the ecosystems of a run's files", async () => {
  const loaded: string[] = []
  const ecosystems = builtin.ecosystems!.map((entry) => ({
    ...entry,
    load: () => {
      loaded.push(entry.name)
      return entry.load()
    },
  }))
  const project = projectOf(
    { targets: ['de'], sources: { 'en.json': '{locale}.json' } },
    { 'en.json': JSON_FILE, ...npm('vue-i18n') },
  )
  await run(project, [{ ...builtin, ecosystems }])

  expect(loaded).toEqual(['vue-i18n'])
})

it('has a new module import the translations of what its source imports', async () => {
  const imports = (locale: string) =>
    `import menu from './${locale}/menu'\nimport tabs from './${locale}/tabs.js'\nimport { MAX } from './limits'\n`
  const project = projectOf(
    { targets: ['de'], sources: { 'en.ts': '{locale}.ts', 'en/*.ts': '{locale}/{relpath}' } },
    {
      'en.ts': `${imports('en')}export default { ...menu, tabs, max: MAX, hi: 'Hello' }\n`,
      'en/menu.ts': "export default { home: 'Home' }\n",
      'en/tabs.ts': "export default { all: 'All' }\n",
      'limits.ts': 'export const MAX = 3\n',
    },
  )
  await run(project)

  expect(project.read('de.ts')).toContain(imports('de'))
  expect((await run(project)).written).toEqual([])
})

it('makes the index of a new locale, though it has no text of its own', async () => {
  const index = "import menu from './menu'\nexport default { ...menu }\n"
  const project = projectOf(
    { targets: ['de'], sources: { 'en/*.ts': '{locale}/{relpath}' } },
    { 'en/index.ts': index, 'en/menu.ts': "export default { home: 'Home' }\n" },
  )
  await run(project)

  expect(project.read('de/index.ts')).toBe(index)
  expect((await run(project)).written).toEqual([])
})

it("gives one piece of advice for a site's pages and its menus", async () => {
  const sources = {
    'src/content/docs/en/*.md': 'src/content/docs/{locale}/{relpath}',
    'src/content/i18n/en.json': 'src/content/i18n/{locale}.json',
  }
  const project = projectOf(
    { targets: ['fr', 'nl-BE'], sources },
    {
      'astro.config.mjs': "starlight({ locales: { en: { lang: 'en' }, fr: { lang: 'fr' } } })",
      'src/content/docs/en/a.md': 'Hello\n',
      'src/content/i18n/en.json': JSON_FILE,
    },
  )

  expect((await run(project)).advice).toEqual([expect.stringContaining("Starlight's `locales`")])
})
