// A small English site for each generator, and what its owner does to show Brazilian Portuguese.

export interface SampleSite {
  name: string
  /** The generator's packages, in versions that run on Node 20. */
  npm?: string[]
  pip?: string[]
  files: Record<string, string>
  /** What Dragoman's summary must say about the new locale. */
  advice: string
  /** The files as they are once that is done. */
  registered: Record<string, string>
  /** Writes the site into `out`. */
  build: string[]
  /** The locale's folder in `out`, and so in addresses. */
  prefix: string
  /** Besides what every site has: words that it must show translated, and text that it must show as it is. */
  translated?: string[]
  kept?: string[]
}

export const LOCALE = 'pt-BR'
export const SENTENCE = 'Every boat leaves at noon.'
export const LINK_TEXT = 'mooring guide'

const body = (link: string): string => `${SENTENCE}\n\nRun \`boat launch\` after the [${LINK_TEXT}](${link}).\n`
const GUIDE = '---\ntitle: Mooring\n---\n\n## Simple knots\n\nTie the rope.\n'

const vitepressConfig = (locales = ''): string => `export default { outDir: '../out', ${locales} }\n`

const vitepress: SampleSite = {
  name: 'vitepress',
  npm: ['vitepress@1.6.4'],
  files: {
    'docs/.vitepress/config.mjs': vitepressConfig(),
    'docs/index.md': `---
layout: home
hero:
  text: Boats for hire
  actions:
    - text: Start here
      link: /guide/mooring
features:
  - title: Light hulls
    details: Easy to carry
---

${body('/guide/mooring#simple-knots')}
<Badge text="Brand new" />
`,
    'docs/guide/mooring.md': GUIDE,
  },
  advice: "`'pt-BR': { label: '…', lang: 'pt-BR' }` to `locales` in docs/.vitepress/config.mjs",
  registered: {
    'docs/.vitepress/config.mjs': vitepressConfig(
      "locales: { root: { label: 'English', lang: 'en' }, 'pt-BR': { label: 'Português', lang: 'pt-BR' } }",
    ),
  },
  build: ['vitepress', 'build', 'docs'],
  prefix: 'pt-BR',
  translated: ['Boats for hire', 'Start here', 'Light hulls', 'Brand new'],
}

const astroConfig = (locales = ''): string => `import starlight from '@astrojs/starlight'
export default {
  outDir: 'out',
  integrations: [starlight({ title: 'Boats', pagefind: false, ${locales} })],
}
`

const starlight: SampleSite = {
  name: 'starlight',
  npm: ['astro@5.14.1', '@astrojs/starlight@0.36.0'],
  files: {
    'package.json': '{ "type": "module" }\n',
    'astro.config.mjs': astroConfig(),
    'src/content.config.ts': `import { defineCollection } from 'astro:content'
import { docsLoader } from '@astrojs/starlight/loaders'
import { docsSchema } from '@astrojs/starlight/schema'
export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) }
`,
    'src/content/docs/index.mdx': `---
title: Boats
banner:
  content: Read about <a href="/mooring/">new ropes</a>
hero:
  tagline: Boats for hire
  actions:
    - text: Start here
      link: /mooring/
---

import { FileTree, LinkCard } from '@astrojs/starlight/components'

${body('/mooring/#simple-knots')}
<LinkCard title="Learn more" href="/mooring/" />

<FileTree>

- harbour
  - berths.json every free berth

</FileTree>
`,
    'src/content/docs/mooring.md': GUIDE,
    'src/content/docs/prices.md': '---\ntitle: Fares\nslug: fares\n---\n',
  },
  advice: "`'pt-br': { label: '…', lang: 'pt-BR' }` to Starlight's `locales` in astro.config.mjs",
  registered: {
    'astro.config.mjs': astroConfig(
      "locales: { root: { label: 'English', lang: 'en' }, 'pt-br': { label: 'Português', lang: 'pt-BR' } }",
    ),
  },
  build: ['astro', 'build'],
  prefix: 'pt-br',
  translated: ['Boats for hire', 'Start here', 'new ropes', 'Learn more', 'every free berth', 'Fares'],
  kept: ['harbour', 'berths.json'],
}

const docusaurusConfig = (locales: string): string => `export default {
  title: 'Boats',
  url: 'https://example.org',
  baseUrl: '/',
  trailingSlash: true,
  onBrokenAnchors: 'throw',
  future: { v4: true, experimental_faster: true },
  i18n: { defaultLocale: 'en', locales: [${locales}] },
  themes: ['@docusaurus/theme-classic'],
  plugins: [['@docusaurus/plugin-content-docs', { routeBasePath: '/' }]],
}
`

const docusaurus: SampleSite = {
  name: 'docusaurus',
  npm: [
    ...['core', 'faster', 'plugin-content-docs', 'theme-classic'].map((name) => `@docusaurus/${name}@3.9.1`),
    ...['react@19', 'react-dom@19'],
  ],
  files: {
    'package.json': '{}\n',
    'docusaurus.config.mjs': docusaurusConfig("'en'"),
    'docs/index.mdx': `---
slug: /
sidebar_label: Start here
---

${body('/mooring#simple-knots')}
## Light hulls \\{#hulls}

:::tip[Take care]

See [the hook](./mooring.md#the-__init__-hook).

:::
`,
    'docs/mooring.md': `${GUIDE}\n## The \`__init__\` hook\n`,
  },
  advice: '"pt-BR" to `i18n.locales` in docusaurus.config.mjs',
  registered: { 'docusaurus.config.mjs': docusaurusConfig("'en', 'pt-BR'") },
  build: ['docusaurus', 'build', '--no-minify', '--out-dir', 'out'],
  prefix: 'pt-BR',
  translated: ['Start here', 'Light hulls', 'Take care'],
  kept: ['id="hulls"'],
}

const MKDOCS_CONFIG = 'site_name: Boats\nsite_dir: out\nmarkdown_extensions: [admonition, pymdownx.arithmatex]\n'

const mkdocs: SampleSite = {
  name: 'mkdocs',
  pip: ['mkdocs==1.6.1', 'mkdocs-static-i18n==1.3.0', 'pymdown-extensions==10.16.1'],
  files: {
    'mkdocs.yml': MKDOCS_CONFIG,
    'docs/index.md': `# Boats

${body('/mooring/#simple-knots')}
!!! tip "Take care"

    See [the knots](mooring.md). The sail is \\(a \\times height\\) in all.
`,
    'docs/mooring.md': GUIDE,
  },
  advice: '{ locale: pt_BR, name: … }] }` to `plugins` in mkdocs.yml',
  registered: {
    'mkdocs.yml': `${MKDOCS_CONFIG}plugins:
  - i18n: { languages: [{ locale: en, name: English, default: true }, { locale: pt_BR, name: Português }] }
`,
  },
  build: ['mkdocs', 'build', '--strict'],
  prefix: 'pt_BR',
  translated: ['Take care'],
  kept: ['a \\times height'],
}

const HUGO_CONFIG = "baseURL = 'https://example.org/'\npublishDir = 'out'\n[markup.goldmark.renderer]\nunsafe = true\n"
const HUGO_LAYOUT = '<html lang="{{ .Lang }}"><h1>{{ .Title }}</h1>{{ .Content }}<p>{{ i18n "more" }}</p></html>\n'

const hugo: SampleSite = {
  name: 'hugo',
  files: {
    'hugo.toml': HUGO_CONFIG,
    'layouts/_default/single.html': HUGO_LAYOUT,
    'layouts/_default/list.html': HUGO_LAYOUT,
    'i18n/en.toml': '[more]\nother = "Learn more"\n',
    'content/_index.md': `+++
title = "Boats for hire"
+++

${body('/mooring/#simple-knots')}
See [the fares]({{< relref "prices" >}}).

{{< figure src="/pier.png" caption="The old pier" >}}
`,
    'content/mooring.md': GUIDE,
    'content/prices.md': '---\ntitle: Fares\nurl: /fares/\n---\n',
  },
  advice: '"en" and "pt-br" to `languages` in hugo.toml',
  registered: { 'hugo.toml': `${HUGO_CONFIG}[languages.en]\n[languages.pt-br]\n` },
  build: ['hugo'],
  prefix: 'pt-br',
  translated: ['Boats for hire', 'The old pier', 'Learn more'],
}

const sphinx: SampleSite = {
  name: 'sphinx',
  pip: ['sphinx==8.2.3'],
  files: {
    'docs/conf.py': "project = 'Boats'\ngettext_compact = False\n",
    'docs/index.rst': `Boats for hire
==============

${SENTENCE}

Run \`\`boat launch\`\` after the :doc:\`${LINK_TEXT} <guide/mooring>\`.

.. toctree::

   guide/mooring
`,
    'docs/guide/mooring.rst': 'Simple knots\n============\n\nTie the rope.\n',
  },
  advice: 'sphinx-build -D language=pt_BR docs',
  registered: {},
  build: ['sphinx-build', '-W', '-D', 'language=pt_BR', 'docs', 'out/pt_BR'],
  prefix: 'pt_BR',
  translated: ['Boats for hire', 'Simple knots'],
}

export const SAMPLE_SITES = [hugo, mkdocs, sphinx, vitepress, starlight, docusaurus]
