import { describe, expect, it } from 'vitest'
import { builtin } from '../../../src/plugins/builtin.js'
import { catalogs } from '../../../src/plugins/ecosystems/gettext.js'
import { createRegistry } from '../../../src/runtime/core/registry.js'
import { findLayouts } from '../../../src/runtime/project/init/find-layouts.js'
import { explainUnseen } from '../../../src/runtime/project/init/left-out.js'

const projectOf = (paths: string[]) => ({ paths, sourceLocale: 'en', textOf: () => '' })

async function layoutsIn(paths: string[]) {
  const layouts = await findLayouts(createRegistry([builtin]), projectOf(paths))
  return [...new Set(layouts.map(({ source, output, locales }) => `${source} > ${output} ${locales}`.trim()))]
}

describe('layouts', () => {
  it.each([
    [
      'public/locales/en/a.json public/locales/en/b/c.json public/locales/de/user_id.json',
      'public/locales/en/**/*.json > public/locales/{locale}/{relpath} de',
    ],
    ['src/i18n/en.json', 'src/i18n/en.json > src/i18n/{locale}.json'],
    ['data/en-US.json data/pt-BR.json data/en-GB.json', 'data/en-US.json > data/{locale}.json en-GB,pt-BR'],
    ['app/[lang]/messages/en.json', 'app/\\[lang\\]/messages/en.json > app/[lang]/messages/{locale}.json'],
    [
      '_locales/en/messages.json _locales/pt_BR/messages.json',
      '_locales/en/**/*.json > _locales/{locale}/{relpath} pt_BR',
    ],
    ['l10n/arb/app_en.arb l10n/arb/app_zh_Hant.arb', 'l10n/arb/app_en.arb > l10n/arb/app_{locale}.arb zh_Hant'],
    [
      'config/locales/devise.en.yml config/locales/devise.no.yml',
      'config/locales/devise.en.yml > config/locales/devise.{locale}.yml no',
    ],
    [
      'res/values/strings.xml res/values/colors.xml res/values-night/strings.xml res/values-pt-rBR/strings.xml res/values-b+sr+Latn/strings.xml',
      'res/values/strings.xml > res/values-{locale}/strings.xml pt-BR,sr-Latn',
    ],
    [
      'App/en.lproj/A.strings App/Base.lproj/B.strings App/de.lproj/A.strings',
      'App/en.lproj/*.strings > App/{locale}.lproj/{relpath} de',
    ],
    [
      'shared/moko-resources/base/strings.xml shared/moko-resources/zh-rCN/strings.xml',
      'shared/moko-resources/base/strings.xml > shared/moko-resources/{locale}/strings.xml zh-CN',
    ],
    ['Base.lproj/A.stringsdict', 'Base.lproj/*.stringsdict > {locale}.lproj/{relpath}'],
    ['App/Localizable.xcstrings', 'App/Localizable.xcstrings > App/Localizable.xcstrings'],
    [
      'src/messages.properties src/messages_en.properties src/messages_de.properties',
      'src/messages.properties > src/messages_{locale}.properties de',
    ],
    ['locales/en-US/main.ftl', 'locales/en-US/**/*.ftl > locales/{locale}/{relpath}'],
    [
      'translations/validators.en.xlf translations/validators.pl.xlf',
      'translations/validators.en.xlf > translations/validators.{locale}.xlf pl',
    ],
    [
      'src/locale/messages.xlf src/locale/messages.fr.xlf',
      'src/locale/messages.xlf > src/locale/messages.{locale}.xlf fr',
    ],
    ['docs/a.md docs/ml/b.md docs/os/c.md', 'docs/**/*.md > i18n/{locale}/docs/{relpath}'],
    ['docs/a.md docs/it/a.md docs/ml/b.md', 'docs/**/*.md > docs/{locale}/{relpath} it'],
    ['docs/a.md docs/a.de.md', 'docs/a.md > docs/a.{locale}.md de'],
    ['subs/a.srt subs/a.de.srt', 'subs/a.srt > subs/a.{locale}.srt de'],
    ['subs/a.srt subs/b.srt subs/de/a.srt', 'subs/*.srt > subs/{locale}/{relpath} de'],
  ])('recognises %s', async (paths, expected) => {
    expect(await layoutsIn(paths.split(' '))).toEqual([expected])
  })

  it('finds none among other files', async () => {
    const paths = [
      ...['package.json', 'tsconfig.app.json', 'src/i18n/config.json', '.github/workflows/ci.yml', 'data/en.json'],
      ...['application.properties', 'application-it.properties', 'gradle.properties', 'pom.xml', 'docs/en/meta.json'],
      ...['node_modules/a/locales/en.json', 'test/fixtures/locales/en.json', 'locales/de.json'],
      ...['src/test/resources/messages.properties', 'third_party/a/locales/en.json', 'tests/fixtures/en/a.md'],
      ...['build/en/a.md', 'db.properties', 'db_it.properties', 'res/values/donottranslate_strings.xml'],
    ]

    expect(await layoutsIn(paths)).toEqual([])
  })
})

describe('gettext layouts', () => {
  const rules = (...paths: string[]) =>
    catalogs.findLayouts!(projectOf(paths)).map(({ source, output, locales }) => [source, output, ...locales])

  it.each([
    [
      ['priv/gettext/default.pot', 'priv/gettext/errors.pot', 'priv/gettext/de/LC_MESSAGES/default.po'],
      ['priv/gettext/*.pot', 'priv/gettext/{locale}/LC_MESSAGES/{basename}.po', 'de'],
    ],
    [
      ['po/app.pot', 'po/de.po', 'po/pt_BR.po'],
      ['po/app.pot', 'po/{locale}.po', 'de', 'pt_BR'],
    ],
    [
      ['po/app.pot', 'tests/data/de.po'],
      ['po/app.pot', 'po/{locale}.po'],
    ],
    [['(shop)/po/app.pot'], ['\\(shop\\)/po/app.pot', '(shop)/po/{locale}.po']],
    [
      ['messages.pot', 'app/translations/fr/LC_MESSAGES/messages.po'],
      ['*.pot', 'app/translations/{locale}/LC_MESSAGES/{basename}.po', 'fr'],
    ],
    [
      ['src/locales/en/messages.po', 'src/locales/pl/messages.po'],
      ['src/locales/en/*.po', 'src/locales/{locale}/{basename}.po', 'en', 'pl'],
    ],
    [
      ['i18n/app.en.po', 'i18n/app.de.po'],
      ['i18n/app.en.po', 'i18n/app.{locale}.po', 'en', 'de'],
    ],
    [
      ['manage.py', 'shop/locale/de/LC_MESSAGES/django.po'],
      [undefined, 'shop/locale/{locale}/LC_MESSAGES/*.po', 'de'],
    ],
  ])('recognises %j', (paths, rule) => {
    expect(rules(...paths)).toEqual([rule])
  })
})

it("takes Flutter's regional template as the source, and not the base file beside it", async () => {
  const paths = ['l10n.yaml', 'lib/l10n/app_de.arb', 'lib/l10n/app_en.arb', 'lib/l10n/app_en_US.arb']
  const project = { ...projectOf(paths), textOf: () => 'template-arb-file: app_en_US.arb' }
  const [first] = await findLayouts(createRegistry([builtin]), project)

  expect(first?.source).toBe('lib/l10n/app_en_US.arb')
})

it('finds a translated table that only Base.lproj has', async () => {
  const paths = ['Base.lproj/A.strings', 'de.lproj/A.strings', 'de.lproj/B.strings', 'en.lproj/B.strings']

  expect(await layoutsIn(paths)).toEqual([
    'en.lproj/*.strings > {locale}.lproj/{relpath} de',
    'Base.lproj/A.strings > {locale}.lproj/A.strings de',
  ])
})

it("finds Qt's catalogs in a folder for each locale", async () => {
  const project = { ...projectOf(['i18n/de/app.ts', 'i18n/fr/app.ts']), textOf: () => '<TS version="2.1"/>' }

  expect(await findLayouts(createRegistry([builtin]), project)).toEqual([
    { output: 'i18n/{locale}/*.ts', locales: ['de', 'fr'] },
  ])
})

it.each([
  ['language/english/a.php language/german/a.php', 'language/{locale}/**/*.php', '"english" is no locale code'],
  ['locales/deDE.ts locales/enUS.ts', 'locales/{locale}.ts', '"deDE" is no locale code'],
  ['Shared.de.resx Shared.fr.resx', 'Shared.{locale}.resx', 'maps each key to itself'],
])('says why %s is left out', (paths, path, reason) => {
  const { leftOut } = explainUnseen(paths.split(' '), [], createRegistry([builtin]).formats, 'en')
  expect(leftOut).toEqual([{ path, reason: expect.stringContaining(reason) }])
})
