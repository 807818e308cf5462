// Where the translations of each real project are, and which library shows them.
import type { JUDGES } from '../../test/judges/judges.js'

export interface Catalogs {
  name: string
  /** Outputs by source. A gettext catalog with no template is its own source. */
  sources: Record<string, string>
  /** Where the names of the files do not give them. */
  locales?: string[]
  judge?: keyof typeof JUDGES
  /** The consumer that is not run: all of it where there is no judge, or else the part that the judge lacks. */
  notRun?: string
  /** Loose files get the manifest that their project has. */
  manifests?: Record<string, string>
}

const npm = (name: string) => ({ 'package.json': JSON.stringify({ dependencies: { [name]: '*' } }) })
const inPlace = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, path]))

const LARAVEL_ARRAYS = { 'lang/en/*.php': 'lang/{locale}/{relpath}' }

const STARLIGHT_PAGES = [
  'index',
  'getting-started',
  'components/asides',
  'components/file-tree',
  'guides/project-structure',
]

/** Each is an archive, `NAME.tar.gz`. */
export const PROJECTS: Catalogs[] = [
  {
    name: '3x-ui',
    sources: { 'web/translation/translate.en_US.toml': 'web/translation/translate.{locale}.toml' },
    notRun: 'go-i18n',
  },
  {
    name: 'bookstack',
    sources: LARAVEL_ARRAYS,
    locales: ['de', 'de_informal', 'es_AR', 'fr', 'nb', 'zh_CN'],
    judge: 'Laravel',
  },
  {
    name: 'excalidraw',
    sources: { 'packages/excalidraw/locales/en.json': 'packages/excalidraw/locales/{locale}.json' },
    judge: 'i18next',
    notRun: 'its own reader of the same syntax',
  },
  { name: 'flameshot', sources: inPlace('data/translations/Internationalization_{locale}.ts'), notRun: 'Qt' },
  {
    name: 'fluffychat',
    sources: { 'lib/l10n/intl_en.arb': 'lib/l10n/intl_{locale}.arb' },
    notRun: "Flutter's gen-l10n",
  },
  {
    name: 'ghostfolio',
    sources: { 'apps/client/src/locales/messages.xlf': 'apps/client/src/locales/messages.{locale}.xlf' },
    notRun: "Angular's compiler",
  },
  {
    name: 'gnome-calculator',
    sources: inPlace('po/{locale}.po', 'help/{locale}/{locale}.po'),
    judge: "msgfmt and C's printf",
    notRun: 'itstool',
  },
  {
    name: 'icecubes',
    sources: {
      ...inPlace('IceCubesApp/Resources/Localization/Localizable.xcstrings'),
      'IceCubesActionExtension/en.lproj/InfoPlist.strings': 'IceCubesActionExtension/{locale}.lproj/InfoPlist.strings',
    },
    locales: ['de', 'es', 'eu', 'fr', 'ja', 'pl', 'en-GB'],
    notRun: 'Xcode',
  },
  { name: 'localsend', sources: { 'app/assets/i18n/en.json': 'app/assets/i18n/{locale}.json' }, notRun: 'slang' },
  { name: 'monica', sources: { 'lang/en.json': 'lang/{locale}.json', ...LARAVEL_ARRAYS }, judge: 'Laravel' },
  {
    name: 'newpipe',
    sources: { 'app/src/main/res/values/strings.xml': 'app/src/main/res/values-{locale}/strings.xml' },
    judge: 'aapt2',
  },
  { name: 'papermod', sources: { 'i18n/en.yaml': 'i18n/{locale}.yaml' }, notRun: 'Hugo' },
  {
    name: 'pyopensci',
    sources: inPlace(...['index', 'tests', 'CONTRIBUTING'].map((page) => `locales/{locale}/LC_MESSAGES/${page}.po`)),
    judge: 'msgfmt without checks',
    notRun: 'Sphinx and MyST',
  },
  { name: 'redmine', sources: { 'config/locales/en.yml': 'config/locales/{locale}.yml' }, judge: "Ruby's i18n" },
  {
    name: 'sharex',
    sources: Object.fromEntries(
      ['Properties/Resources', 'Forms/HistoryForm', 'Forms/HistorySettingsForm'].map((name) => [
        `ShareX.HistoryLib/${name}.resx`,
        `ShareX.HistoryLib/${name}.{locale}.resx`,
      ]),
    ),
    notRun: '.NET',
  },
  {
    name: 'starlight',
    sources: { 'packages/starlight/translations/en.json': 'packages/starlight/translations/{locale}.json' },
    judge: 'i18next',
  },
  {
    name: 'starlight',
    sources: Object.fromEntries(
      STARLIGHT_PAGES.map((page) => [
        `docs/src/content/docs/${page}.mdx`,
        `docs/src/content/docs/{locale}/${page}.mdx`,
      ]),
    ),
    judge: 'MDX',
  },
  {
    name: 'teslamate',
    sources: {
      'priv/gettext/default.pot': 'priv/gettext/{locale}/LC_MESSAGES/default.po',
      'priv/gettext/errors.pot': 'priv/gettext/{locale}/LC_MESSAGES/errors.po',
    },
    notRun: "Elixir's Gettext",
  },
  {
    name: 'umami',
    sources: { 'public/intl/messages/en-US.json': 'public/intl/messages/{locale}.json' },
    judge: 'intl-messageformat',
  },
  { name: 'uptime-kuma', sources: { 'src/lang/en.json': 'src/lang/{locale}.json' }, judge: 'Vue I18n' },
  {
    name: 'vant',
    sources: { 'packages/vant/src/locale/lang/en-US.ts': 'packages/vant/src/locale/lang/{locale}.ts' },
    notRun: 'its own functions',
  },
  {
    name: 'vitepress',
    sources: { 'docs/en/**/*.md': 'docs/{locale}/{relpath}' },
    locales: ['es', 'fa', 'ja', 'ru', 'zh'],
    notRun: 'VitePress',
  },
]

const pair = (pattern: string) => ({ [pattern.replace('{locale}', 'en')]: pattern })

/** Loose files in one folder. */
export const CORPUS: Catalogs[] = [
  {
    name: 'activeadmin, rails-i18n',
    sources: { ...pair('yaml/activeadmin.{locale}.yml'), ...pair('yaml/rails-i18n.{locale}.yml') },
    judge: "Ruby's i18n with plural rules",
    manifests: { Gemfile: "gem 'rails'\ngem 'rails-i18n'\n" },
  },
  {
    name: 'authenticator',
    sources: pair('json/authenticator/{locale}/messages.json'),
    notRun: "a browser's extension loader",
  },
  {
    name: 'beszel',
    sources: pair('po/beszel.{locale}.po'),
    judge: 'Lingui',
    manifests: npm('@lingui/core'),
  },
  {
    name: 'coteditor, sparkle',
    sources: { ...inPlace('apple/coteditor-commandbar.xcstrings'), ...pair('apple/sparkle.{locale}.strings') },
    notRun: 'Xcode',
  },
  {
    name: 'deskclock',
    sources: { 'android/deskclock/values/strings.xml': 'android/deskclock/values-{locale}/strings.xml' },
    judge: 'aapt2',
  },
  {
    name: 'django',
    sources: inPlace(...['admin', 'core', 'humanize'].map((name) => `django/human/{locale}/${name}.po`)),
    judge: "msgfmt and Python's %",
  },
  { name: 'flutter gallery', sources: pair('json/flutter-gallery.{locale}.arb'), notRun: "Flutter's gen-l10n" },
  {
    name: 'frigate',
    sources: { ...pair('json/frigate-common.{locale}.json'), ...pair('json/frigate-dialog.{locale}.json') },
    judge: 'i18next',
    manifests: npm('i18next'),
  },
  {
    name: 'jmeter, petclinic',
    sources: {
      'properties/jmeter/messages.properties': 'properties/jmeter/messages_{locale}.properties',
      'properties/petclinic/messages.properties': 'properties/petclinic/messages_{locale}.properties',
    },
    judge: "Java's MessageFormat",
  },
  {
    name: 'newsboat, xz',
    sources: inPlace('po/newsboat.{locale}.po', 'po/xz.{locale}.po'),
    judge: "msgfmt and C's printf",
  },
  {
    name: 'ruffle, rust website',
    sources: { ...pair('fluent/ruffle.{locale}.ftl'), ...pair('fluent/rust-website-learn.{locale}.ftl') },
    judge: 'Fluent',
  },
  {
    name: 'symfony validators',
    sources: pair('xliff/symfony-validators.{locale}.xlf'),
    judge: 'Symfony',
    manifests: { 'composer.json': JSON.stringify({ require: { 'symfony/translation': '*' } }) },
  },
]
