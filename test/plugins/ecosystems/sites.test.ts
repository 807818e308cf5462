// What is known of each site generator. `npm run test:sites` has the generators themselves judge it.
import { describe, expect, it } from 'vitest'
import { docusaurus } from '../../../src/plugins/ecosystems/docusaurus.js'
import { hugo } from '../../../src/plugins/ecosystems/hugo.js'
import { mkdocs } from '../../../src/plugins/ecosystems/mkdocs.js'
import { pageFolders } from '../../../src/plugins/ecosystems/page-folders.js'
import { sphinx } from '../../../src/plugins/ecosystems/sphinx.js'
import { starlight } from '../../../src/plugins/ecosystems/starlight.js'
import { vitepress } from '../../../src/plugins/ecosystems/vitepress.js'
import { l10n, Project } from '../../support/project.js'
import { simulator } from '../../support/provider.js'

const SITES = { docusaurus, hugo, mkdocs, pageFolders, sphinx, starlight, vitepress }
type Name = keyof typeof SITES

/** The first file is the configuration. */
function projectOf(path: string, text: string, ...others: string[]) {
  const project = { paths: [path, ...others], sourceLocale: 'en', textOf: (own: string) => (own === path ? text : '') }
  return { project, manifest: { path, text } }
}

it.each<[Name, Parameters<typeof projectOf>, string[]]>([
  [
    'docusaurus',
    [
      'site/docusaurus.config.ts',
      "i18n: { locales: ['en', /* 'ko', */ 'fr'] }, docs: { path: '../docs' }",
      'docs/a.md',
      'site/versioned_docs/version-1/a.md',
    ],
    [
      'docs/**/*.md site/i18n/{locale}/docusaurus-plugin-content-docs/current/{relpath} fr',
      'site/versioned_docs/**/*.md site/i18n/{locale}/docusaurus-plugin-content-docs/{relpath} fr',
    ],
  ],
  [
    'starlight',
    [
      'astro.config.mjs',
      "const locales = { root: { lang: 'en' }, 'pt-br': { id: 1 } }",
      'src/content/docs/a.md',
      'src/content/docs/ja/a.md',
      'src/content/docs/ml/models.md',
    ],
    ['src/content/docs/**/*.md src/content/docs/{locale}/{relpath} ja pt-br'],
  ],
  ['vitepress', ['.vitepress/config.mts', "{ srcDir: './src' }", 'src/a.md'], ['src/**/*.md src/{locale}/{relpath}']],
  [
    'vitepress',
    ['docs/.vitepress/config.ts', 'locales: { root: {}, es: {} }', 'docs/en/a.md', 'docs/ko/a.md'],
    ['docs/en/**/*.md docs/{locale}/{relpath} ko es'],
  ],
  [
    'mkdocs',
    ['mkdocs.yml', '- i18n:\n   docs_structure: folder\n   languages:\n   - locale: fr', 'docs/en/a.md'],
    ['docs/en/**/*.md docs/{locale}/{relpath} fr'],
  ],
  ['mkdocs', ['docs/en/mkdocs.yml', 'site_name: A', 'docs/en/docs/a.md'], []],
  [
    'hugo',
    ['hugo.yaml', 'languages:\n  en:\n    weight: 1\n  fr:\n    id: 2\nparams:\n  de: 1\n', 'content/a.md'],
    ['content/**/*.md content/{dir}/{basename}.{locale}.md fr'],
  ],
  [
    'hugo',
    ['config.toml', "baseURL = '/'\n[languages.en]\n[languages.ru]\ncontentDir = 'content.ru'", 'content/a.md'],
    ['content/**/*.md content.{locale}/{relpath} ru'],
  ],
  [
    'hugo',
    ['config/_default/hugo.toml', '', 'config/_default/languages.it.toml', 'content/en/a.md'],
    ['content/en/**/*.md content/{locale}/{relpath} it'],
  ],
  ['hugo', ['config.toml', 'port = 1', 'content/a.md'], []],
  [
    'sphinx',
    ['doc/conf.py', "locale_dirs = ['../po/']", 'po/fr/LC_MESSAGES/guide/a.po'],
    ['po/{locale}/LC_MESSAGES/**/*.po fr'],
  ],
  ['sphinx', ['conf.py', "project = 'A'"], ['locales/**/*.pot locales/{locale}/LC_MESSAGES/{relpath}']],
])('%s finds the layout of %j', (name, files, expected) => {
  const layouts = SITES[name].findLayouts!(projectOf(...files).project)

  expect(layouts.map(({ source, output, locales }) => [source, output, ...locales].join(' ').trim())).toEqual(expected)
})

describe('links from the root', () => {
  const LAYOUTS = {
    starlight: ['src/content/docs/%.md', 'src/content/docs/de/%.md'],
    vitepress: ['docs/en/%.md', 'docs/de/%.md'],
    hugo: ['content/%.md', 'content/%.de.md'],
    mkdocs: ['docs/%.md', 'docs/%.de.md'],
    pageFolders: ['en/%.md', 'de/%.md'],
  }

  function siteOf(name: keyof typeof LAYOUTS, text: string) {
    const [source, output] = LAYOUTS[name] as [string, string]
    const pages = ['index', 'guide/index', 'guide/oars'].map((page) => source.replace('%', page))

    return SITES[name].siteOf!({
      source: source.replace('%', 'guide/oars'),
      output: output.replace('%', 'guide/oars'),
      locale: 'de',
      spelling: 'de',
      sourceLocale: 'en',
      manifest: { path: 'config', text },
      outputOf: (path) => (pages.includes(path) ? path : undefined),
    })
  }

  it.each<[keyof typeof LAYOUTS, string, string, string | undefined]>([
    ['starlight', '', '/', '/de/'],
    ['starlight', '', '/guide/oars/#grip', '/de/guide/oars/#grip'],
    ['starlight', "{ api: { base: '/guide' }, base: '/boats' }", '/boats/guide', '/boats/de/guide'],
    ['starlight', '', '/blog/', undefined],
    ['starlight', '', '/fr/guide/', undefined],
    ['vitepress', '', '/guide/oars.md', '/de/guide/oars.md'],
    ['vitepress', '', '/en/guide/oars.html', '/de/guide/oars.html'],
    ['vitepress', '', '/guide/oars.pdf', undefined],
    ['hugo', "baseURL = 'https://example.org/boats/'", '/boats/guide/', '/boats/de/guide/'],
    ['hugo', "defaultContentLanguage = 'de'", '/en/guide/', '/guide/'],
    ['hugo', '', '/guide/oars.md', undefined],
    ['hugo', "baseURL = 'https://example.org'\nbaseURL = 'https://example.de'", '/guide/', undefined],
    ['mkdocs', 'site_url: https://example.org', '/guide/oars/', '/de/guide/oars/'],
    ['pageFolders', '', '/en/guide/', '/de/guide/'],
    ['pageFolders', '', '/guide/', undefined],
  ])('under %s with %j, %s becomes %s', (name, config, link, expected) => {
    expect(siteOf(name, config)?.localLink(link)).toBe(expected)
  })

  it("gives a page an address that is not its source's", () => {
    expect(siteOf('starlight', '')?.localSetting?.('slug', 'oars')).toBe('de/oars')
    expect(siteOf('hugo', '')?.localSetting?.('url', '/en/oars/')).toBe('/de/oars/')
    expect(siteOf('hugo', '')?.localSetting?.('slug', 'oars')).toBeUndefined()
  })
})

it.each<[Name, string, string, string, string]>([
  ['starlight', 'astro.config.mjs', 'src/content/docs/de/a.md', 'locales: { root: {} }', 'locales: { de: {} }'],
  ['vitepress', '.vitepress/config.ts', 'de/a.md', '// de', "locales: { 'de': {} }"],
  ['docusaurus', 'docusaurus.config.js', 'i18n/de/a.md', "locales: ['en']", "locales: ['en', 'de']"],
  ['mkdocs', 'mkdocs.yml', 'docs/a.de.md', '- i18n:', '- i18n:\n  - locale: de'],
  ['hugo', 'hugo.toml', 'content/a.de.md', '[languages.en]', '[languages.de]'],
])('%s says to register a locale in %s until it is there', (name, path, output, before, after) => {
  function advice(text: string) {
    const { project, manifest } = projectOf(path, text)
    const added = { locale: 'de', spelling: 'de', output, manifest, listedIn: () => undefined }
    return SITES[name].howToRegister!(added, project)
  }

  expect(advice(before)).toContain(path)
  expect(advice(after)).toBeUndefined()
})

it('shows the model inline code, and follows a change of the base with no request', async () => {
  const items: unknown[] = []
  const provider = await simulator({ answer: (exchange) => void items.push(...exchange.items) })
  const sources = { 'src/content/docs/*.md': 'src/content/docs/{locale}/{relpath}' }
  const project = new Project(
    {
      'L10N.md': l10n({ source_language: 'en', model: 'openai/sim', targets: ['pt-BR'], sources }),
      'astro.config.mjs': 'export default {}',
      'src/content/docs/index.md': 'Run `boat row` from [home](/boats/).\n',
    },
    provider.env,
  )

  await project.json('translate')
  project.write('astro.config.mjs', "export default { base: '/boats' }")
  await project.json('translate')

  expect(items).toEqual([{ text: 'Run <m1/> from <m2>home</m2>.' }])
  expect(provider.ledger.billed[0]!.body.messages[1]!.content).toContain('{"1":{"m1":"boat row"}}')
  expect(project.read('src/content/docs/pt-br/index.md')).toMatch(/`boat row`.*\]\(\/boats\/pt-br\/\)/)
})

it("pins a Docusaurus heading by an id, which follows the source's words, level and own id", async () => {
  const provider = await simulator()
  const sources = { 'docs/*.mdx': 'i18n/{locale}/docusaurus-plugin-content-docs/current/{relpath}' }
  const settings = l10n({ source_language: 'en', model: 'openai/sim', targets: ['de'], sources })
  const project = new Project({ 'L10N.md': settings, 'docusaurus.config.js': '' }, provider.env)

  for (const [source, translation] of [
    ['## Oars', '## Óárs \\{#oars\\}'],
    ['### Oars', '### Óárs \\{#oars\\}'],
    ['### Old oars', '### Óld óárs \\{#old-oars\\}'],
    ['### Old oars {#own}', '### Óld óárs {#own}'],
  ]) {
    project.write('docs/a.mdx', `${source}\n`)
    await project.json('translate')

    expect(project.read('i18n/de/docusaurus-plugin-content-docs/current/a.mdx')).toBe(`${translation}\n`)
  }
})

it("adopts Hugo's folders under any names, and says where its languages are declared", async () => {
  const languages = '[en]\ncontentDir = "content/english"\n[fr]\ncontentDir = "content/french"\n'
  const project = new Project({
    'config/_default/hugo.toml': '',
    'config/_default/languages.toml': languages,
    'content/english/_index.md': '[Oars](/)\n',
  })

  await project.json('init', '--locale', 'fr,de', '--model', 'pseudo/pseudo')
  const { stdout, stderr } = await project.run('translate')

  expect(project.read('content/french/_index.md')).toContain('](/fr/)')
  expect(project.read('content/de/_index.md')).toContain('](/de/)')
  expect(stdout + stderr).toContain('in config/_default/languages.toml, with the `contentDir` "content/de"')
})
