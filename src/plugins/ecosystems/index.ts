// Where several ecosystems fit a file, the earlier one decides. So the particular come before the general.
import type { EcosystemClue, EcosystemEntry } from '../../runtime/contracts/index.js'

/** The formats that any library may keep its messages in. */
const DATA = ['json', 'yaml', 'toml', 'javascript', 'php']
const GETTEXT = ['gettext']
const PAGES = ['markdown', 'mdx']

const holding = (name: string, holds?: RegExp): EcosystemClue['manifest'] => ({ names: [name], holds })
const npmPackage = (names: string): EcosystemClue['manifest'] =>
  holding('package.json', new RegExp(`"(?:${names})"\\s*:`))

const script = (...names: string[]): EcosystemClue['manifest'] => ({
  names: names.flatMap((name) => ['js', 'mjs', 'cjs', 'ts', 'mts'].map((extension) => `${name}.${extension}`)),
})

const hugoConfig = (name: string, holds?: RegExp): EcosystemClue['manifest'] => ({
  names: ['', 'config/_default/'].flatMap((folder) =>
    ['toml', 'yaml', 'yml', 'json'].map((type) => `${folder}${name}.${type}`),
  ),
  holds,
})
const MKDOCS_CONFIGS = ['mkdocs.yml', 'mkdocs.yaml']
const HUGO_SITE = [hugoConfig('hugo'), hugoConfig('config', /^\W*baseURL\b/im)]

export const ecosystems: EcosystemEntry[] = [
  { name: 'android', clues: [{ formats: ['android'] }], load: async () => (await import('./android.js')).android },
  {
    name: 'apple',
    clues: [{ formats: ['strings', 'stringsdict', 'xcstrings'] }],
    load: async () => (await import('./apple.js')).apple,
  },
  {
    name: 'flutter',
    clues: [{ formats: ['arb'], manifest: holding('l10n.yaml') }, { formats: ['arb'] }],
    load: async () => (await import('./flutter.js')).flutter,
  },
  {
    name: 'slang',
    clues: [{ formats: ['json', 'yaml'], manifest: holding('pubspec.yaml', /^\s+slang(_flutter)?:/m) }],
    load: async () => (await import('./slang.js')).slang,
  },
  {
    name: 'fastlane',
    clues: [{ formats: ['text'], path: /(^|\/)fastlane\/metadata\// }],
    load: async () => (await import('./fastlane.js')).fastlane,
  },
  { name: 'java', clues: [{ formats: ['properties'] }], load: async () => (await import('./java.js')).java },
  { name: 'dotnet', clues: [{ formats: ['resx'] }], load: async () => (await import('./dotnet.js')).dotnet },
  { name: 'qt', clues: [{ formats: ['qt'] }], load: async () => (await import('./qt.js')).qt },
  {
    name: 'browser-extension',
    clues: [{ formats: ['json'], path: /(^|\/)_locales\// }],
    load: async () => (await import('./browser-extension.js')).browserExtension,
  },
  {
    name: 'angular',
    clues: [{ formats: ['xliff'], manifest: npmPackage('@angular/localize') }],
    load: async () => (await import('./angular.js')).angular,
  },
  {
    name: 'laravel',
    clues: [{ formats: DATA, path: /(^|\/)lang\//, manifest: holding('composer.json', /"(laravel|illuminate)\//) }],
    load: async () => (await import('./laravel.js')).laravel,
  },
  {
    name: 'symfony',
    clues: [{ formats: [...DATA, 'xliff'], path: /translations\//, manifest: holding('composer.json', /"symfony\//) }],
    load: async () => (await import('./symfony.js')).symfony,
  },
  {
    name: 'rails',
    clues: [
      { formats: ['yaml'], path: /locales?\//, manifest: holding('Gemfile', /["'](rails|railties|(rails-)?i18n)["']/) },
    ],
    load: async () => (await import('./rails.js')).rails,
  },
  {
    name: 'hugo',
    clues: [
      ...HUGO_SITE.map((manifest) => ({ formats: PAGES, path: /(^|\/)content[./]/, manifest })),
      ...[...HUGO_SITE, holding('theme.toml')].map((manifest) => ({
        formats: DATA,
        path: /(^|\/)i18n\/[^/]+$/,
        manifest,
      })),
    ],
    load: async () => (await import('./hugo.js')).hugo,
  },
  {
    name: 'starlight',
    clues: [{ formats: PAGES, path: /(^|\/)src\/content\/docs\//, manifest: script('astro.config') }],
    load: async () => (await import('./starlight.js')).starlight,
  },
  {
    name: 'docusaurus',
    clues: [
      {
        formats: PAGES,
        path: /i18n\/\{locale\}\//,
        manifest: script('docusaurus.config', 'website/docusaurus.config'),
      },
    ],
    load: async () => (await import('./docusaurus.js')).docusaurus,
  },
  {
    name: 'mkdocs-material',
    clues: [{ formats: PAGES, manifest: { names: MKDOCS_CONFIGS, holds: /\b(name|theme): *["']?material\b/ } }],
    load: async () => (await import('./mkdocs.js')).mkdocsMaterial,
  },
  {
    name: 'mkdocs',
    clues: [{ formats: PAGES, manifest: { names: MKDOCS_CONFIGS } }],
    load: async () => (await import('./mkdocs.js')).mkdocs,
  },
  {
    name: 'vitepress',
    clues: [script('.vitepress/config', '.vitepress/config/index'), npmPackage('vitepress')].map((manifest) => ({
      formats: PAGES,
      path: /\{locale\}\//,
      manifest,
    })),
    load: async () => (await import('./vitepress.js')).vitepress,
  },
  {
    name: 'page-folders',
    clues: [{ formats: PAGES, path: /\{locale\}\// }],
    load: async () => (await import('./page-folders.js')).pageFolders,
  },
  {
    name: 'go-i18n',
    clues: [{ formats: DATA, manifest: holding('go.mod', /nicksnyder\/go-i18n/) }],
    load: async () => (await import('./go-i18n.js')).goI18n,
  },
  {
    name: 'lingui',
    clues: [{ formats: [...GETTEXT, 'json'], manifest: npmPackage('@lingui/[\\w-]+') }],
    load: async () => (await import('./lingui.js')).lingui,
  },
  {
    name: 'vue-i18n',
    clues: [{ formats: DATA, manifest: npmPackage('(?:petite-)?vue-i18n|@nuxtjs/i18n|@intlify/[\\w-]+') }],
    load: async () => (await import('./vue-i18n.js')).vueI18n,
  },
  {
    name: 'formatjs',
    clues: [
      {
        formats: DATA,
        manifest: npmPackage(
          'react-intl|next-intl|use-intl|vue-intl|ember-intl|svelte-i18n|intl-messageformat|i18next-icu|@formatjs/(?:intl|cli)',
        ),
      },
    ],
    load: async () => (await import('./formatjs.js')).formatjs,
  },
  {
    name: 'polyglot',
    clues: [{ formats: DATA, manifest: npmPackage('node-polyglot|ra-i18n-polyglot|react-polyglot|react-admin') }],
    load: async () => (await import('./polyglot.js')).polyglot,
  },
  {
    name: 'i18next',
    clues: [{ formats: DATA, manifest: npmPackage('(?:react-|next-|remix-|angular-)?i18next(?:-vue)?') }],
    load: async () => (await import('./i18next.js')).i18next,
  },
  {
    name: 'typesafe-i18n',
    clues: [{ formats: DATA, manifest: npmPackage('typesafe-i18n') }],
    load: async () => (await import('./typesafe-i18n.js')).typesafeI18n,
  },
  {
    name: 'sphinx',
    clues: [
      {
        formats: GETTEXT,
        manifest: holding(
          'conf.py',
          /sphinx|locale_dirs|gettext_compact|myst[_-](parser|nb)|^(project|html_theme) *=/im,
        ),
      },
    ],
    load: async () => (await import('./sphinx.js')).sphinx,
  },
  {
    name: 'mdbook',
    clues: [{ formats: GETTEXT, manifest: holding('book.toml', /gettext/) }],
    load: async () => (await import('./mdbook.js')).mdbook,
  },
  {
    name: 'django',
    clues: [{ formats: GETTEXT, path: /\/LC_MESSAGES\//, manifest: holding('manage.py') }],
    load: async () => (await import('./django.js')).django,
  },
  {
    name: 'wordpress',
    clues: [holding('readme.txt', /^Stable tag:/im), holding('style.css', /^\W*Theme Name:/im)].map((manifest) => ({
      formats: GETTEXT,
      manifest,
    })),
    load: async () => (await import('./wordpress.js')).wordpress,
  },
  {
    name: 'gnu-gettext',
    clues: [
      { formats: GETTEXT, path: /(^|\/)(po\/|\{locale\}\/)\{locale\}\.po$/ },
      // KDE's layout, and an Odoo module.
      { formats: GETTEXT, path: /(^|\/)po(qm)?\/\{locale\}\/[^/]+$/ },
      { formats: GETTEXT, manifest: holding('__manifest__.py') },
    ],
    load: async () => (await import('./gettext.js')).gnu,
  },
  {
    name: 'message-folders',
    clues: [{ formats: GETTEXT, path: /\/LC_MESSAGES\// }],
    load: async () => (await import('./gettext.js')).messageFolders,
  },
  { name: 'gettext', clues: [{ formats: GETTEXT }], load: async () => (await import('./gettext.js')).catalogs },
  { name: 'locale-files', load: async () => (await import('./locale-files.js')).localeFiles },
]
