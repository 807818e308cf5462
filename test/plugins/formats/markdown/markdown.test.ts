import { compile } from '@mdx-js/mdx'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { describe, expect, it } from 'vitest'
import { markdown } from '../../../../src/plugins/formats/markdown/format.js'
import { mdx } from '../../../../src/plugins/formats/markdown/mdx.js'
import { unmasked } from '../../../../src/plugins/formats/markdown/slot.js'
import type { Format } from '../../../../src/runtime/contracts/index.js'
import { Document, translated } from '../keyless/document.js'
import { MDX, PAGE, TEMPLATES } from './samples.js'

const unitsOf = (format: Format, source: string) =>
  new Document(format, source).read().units.filter(({ verbatim }) => !verbatim)

/** What a model sees, apart from the masks. */
const wordsOf = (format: Format, source: string) =>
  unitsOf(format, source).map(({ forms }) =>
    unmasked(forms[0]!.text, forms[0]!.masks ?? [])
      .replace(/\s+/g, ' ')
      .trim(),
  )

function complaint(format: Format, source: string, reply: string) {
  const [unit] = unitsOf(format, source)
  return format.checkTranslation!(reply, unit!.forms[0]!, unit!)
}

function written(format: Format, source: string, reply: string) {
  expect(complaint(format, source, reply)).toBeUndefined()

  const document = new Document(format, source)
  document.run(() => reply)
  return document
}

describe('a model sees only the words', () => {
  it('of a page', () => {
    expect(wordsOf(markdown, PAGE)).toEqual([
      ...['Harbour guide', 'Where to moor, and what it costs', 'Harbour guide'],
      ...['Read the chart and run first, then see the fees or tides .', 'Fees'],
      ...['Boat', 'Fee a night', 'Small', 'Large', 'Ask | call'],
      ...['Bring a rope', 'Bring a lamp', 'Fill it with oil before you leave', 'The office closes at noon.'],
      ...[
        'Good to know',
        'Water is free',
        'A small boat',
        'More about mooring',
        'Ask at the office.',
        'Earlier on Sundays.',
      ],
    ])
  })

  it('among templates and directives', () => {
    expect(wordsOf(markdown, TEMPLATES)).toEqual([
      ...[
        'Welcome back, .',
        'See the list while holds.',
        'Mind the step',
        'The quay is wet.',
        'Open this',
        'Nothing here.',
      ],
    ])
  })

  it('among components', async () => {
    expect(wordsOf(mdx, MDX)).toEqual([
      ...[
        'Tabs',
        'Boats',
        'Start here. See setup in .',
        'Sail Wind is free',
        'Motor',
        'Fuel is not free, and oil costs too.',
        'Check the tank',
      ],
    ])

    // Heading ids are Docusaurus's addition.
    const { target } = translated(mdx, MDX.replace(' {#boats}', ''))
    expect(String(await compile(target!))).toContain('CHECK THE TANK')
  })
})

it.each([
  ['carriage returns', PAGE.replaceAll('\n', '\r')],
  ['mixed line ends', PAGE.replaceAll('\n', '\r\n').replace('\r', '')],
  ['spaces at line ends', PAGE.replaceAll('\n', ' \n')],
])('finds the same units in a page saved with %s', (_, page) => {
  const keysOf = (text: string) =>
    unitsOf(markdown, text)
      .map(({ key }) => key)
      .slice(2)

  expect(keysOf(page)).toEqual(keysOf(PAGE))
  expect(unitsOf(markdown, page)[0]!.forms[0]!.text).toBe('Harbour guide')
})

describe('a sound translation is made to fit', () => {
  it.each([
    [
      'Read **[the guide](g.md)** first.',
      'まず**[ガイド](g.md)**を読む。',
      'ま&#x305A;**[ガイド](g.md)**&#x3092;読む。',
    ],
    ['An _old_ boat', 'これは_古い_船', 'これ&#x306F;_古い_&#x8239;'],
    ['**Note:** wet', '**注:**濡れる', '**注:**&#x6FE1;れる'],
    ['May the first', '1. maja', '1\\. maja'],
    ['| One or two |\n|-|', 'Raz | dwa', '| Raz \\| dwa |\n|-|'],
    ['> - One\n>   two', 'Raz\ndwa', '> - Raz\n>   dwa'],
    ['---\ntitle: Boats\n---', 'Łodzie: cennik', '---\ntitle: "Łodzie: cennik"\n---'],
    ['---\ntitle: Boats\n---', 'No', '---\ntitle: "No"\n---'],
    ["---\ntitle: 'Boats'\n---", "L'eau", "---\ntitle: 'L''eau'\n---"],
    ['See [tides].\n\n[tides]: /t', 'Zobacz [pływy][tides].', 'Zobacz [pływy][tides].\n\n[tides]: /t'],
  ])('%j as %j', (source, reply, expected) => {
    const document = written(markdown, source, reply)

    expect(document.target).toBe(expected)
    expect(document.read().units.find(({ verbatim }) => !verbatim)!.translation!.forms).toEqual([reply])
  })

  it('so that bold around a link survives in Japanese', () => {
    const { target } = written(mdx, 'Read **[the guide](g.md)** first.', 'まず**[ガイド](g.md)**を読む。')

    expect(fromMarkdown(target!).children).toMatchObject([
      { children: [{ value: 'まず' }, { type: 'strong', children: [{ type: 'link' }] }, { value: 'を読む。' }] },
    ])
  })

  it.each([
    ['See https://example.com now', '今https://example.comを見る', '今 https://example.com を見る'],
    ['Take 1-2 or 3-4', '1~2か3~4', '1\\~2か3\\~4'],
    ['A **big** boat', 'Jest** duża **łódź', 'Jest **duża** łódź'],
  ])('by spaces and escapes: %j', (source, reply, expected) => {
    expect(written(markdown, source, reply).target).toBe(expected)
  })
})

it.each([
  [markdown, 'A boat', 'Eine **Barke**'],
  [markdown, 'A boat', '```md\nEine Barke\n```'],
  [markdown, 'A `b` boat', 'Eine `Barke `b`'],
  [markdown, 'See [it](a.md)', 'Sieh![es](a.md)'],
  [markdown, 'Hi {% if a %}you{% endif %} all', 'Hallo {% endif %}du{% if a %} alle'],
  [mdx, 'A boat', 'Eine {Barke}'],
  [mdx, 'A boat', 'Unter <5 Barken'],
  [mdx, 'Bring goods', 'import von Waren'],
])('refuses a reply that changes the structure: %#', (format, source, reply) => {
  expect(complaint(format, source, reply)).toMatch(/\w/)
})

describe('links to headings', () => {
  it('resolve through an anchor, with the ids of GitHub and of VitePress', () => {
    const { target } = written(markdown, '## Setup v1.2\n\n## `code`\n', 'Konfiguracja')

    expect(target).toBe('## Konfiguracja<a id="setup-v12"></a><a id="setup-v1-2"></a>\n\n## `code`\n')
  })

  it("need none on a heading with an id, or on the page's title unless the page links to it", () => {
    expect(written(markdown, '# Hello\n\n## Hi {#hi}\n', 'Hallo').target).toBe('# Hallo\n\n## Hallo {#hi}\n')
    expect(written(markdown, '# Hello\n\n[↑](#hello)\n', 'Hallo').target).toContain('# Hallo<a id="hello"></a>')
  })

  it('follow the numbering of equal headings', () => {
    const document = written(markdown, 'One\n\n## Use\n', 'Raz')
    document.edit('source', 'One', '## Use\n\nOne').run(() => 'Raz')

    expect(document.target).toBe('## Raz<a id="use"></a>\n\nRaz\n\n## Raz<a id="use-1"></a><a id="use_1"></a>\n')
  })

  it("take the id of a person's heading, and keep a person's link when that heading is translated again", () => {
    const document = new Document(markdown, '## Setup\n\nRead on.\n', { target: '## Montaż\n\n[Tu](#montaż).\n' })
    document.run()
    document.edit('source', 'on.\n', 'on.\n\n[Go](#setup) back.\n').run()
    expect(document.target).toBe('## Montaż\n\n[Tu](#montaż).\n\n[Go](#montaż) BACK.\n')

    document.edit('source', '## Setup', '## Setup!').run(() => 'Instalacja')
    expect(document.target).toContain('## Instalacja<a id="setup"></a><a id="montaż"></a>\n')
  })
})

it.each([
  ['docs/a.md', 'docs/pl/a.md', '[1](b.md#x) [2](./guide/) [3](/c) [4](https://a.b/c.png) `[5](d.png)`', undefined],
  ['docs/a.md', 'docs/pl/a.md', '![1](img/a.png "T") [2](../LICENSE)', '![1](../img/a.png "T") [2](../../LICENSE)'],
  ['docs/g/a.md', 'i18n/pl/g/a.md', '[1](../b.md) [2](../../README.md)', '[1](../b.md) [2](../../../README.md)'],
  ['README.md', 'pl/README.md', '[1](docs/b.md)\n\n[r]: <a b.png>', '[1](../docs/b.md)\n\n[r]: <../a b.png>'],
  ['docs/a.md', 'docs/pl/a.md', '<img src="./a.png">\n\n<<< ./a.js', '<img src="../a.png">\n\n<<< ../a.js'],
  [
    'docs/a.md',
    'docs/pl/a.md',
    '---\nimage: ./a.png\n---\n```\n[1](a.png)\n```',
    '---\nimage: ../a.png\n---\n```\n[1](a.png)\n```',
  ],
  [
    'docs/a.mdx',
    'docs/pl/a.mdx',
    "import A from './A'\nimport B from './_b.mdx'",
    "import A from '../A'\nimport B from './_b.mdx'",
  ],
  ['content/en/a/index.md', 'content/pl/a/index.md', '![1](a.png)', undefined],
])('rebases relative paths from %s to %s: %j', (path, targetPath, source, expected) => {
  const format = path.endsWith('x') ? mdx : markdown

  expect(translated(format, source, { path, targetPath }).target).toBe(expected ?? source)
})

it.each([
  [markdown, `One\n\n${'*a '.repeat(50_000)}`],
  [markdown, `One\n\n> a\n${'b\n'.repeat(20_000)}`],
  [markdown, `One\n\nhttp://a.b/${'.'.repeat(50_000)}a`],
  [mdx, `One\n\n{[\n${'{},\n\n'.repeat(5000)}]}`],
])('refuses a block that the parser would take too long over: %#', (format, source) => {
  expect(() => unitsOf(format, source)).toThrow(/too long, or has too much markup/)
})

it('takes a large HTML table', () => {
  const cell = '<td><a href="https://a.b/c_d"><img src="https://a.b/_.png"><br><b>Ann</b></a></td>\n'

  expect(unitsOf(markdown, `<table>\n${cell.repeat(2000)}</table>\n`)).toHaveLength(2000)
})

it.each([
  [['README.md', 'src/lib/README.md', '.github/en/a.md'], []],
  [['docs/a.md', 'docs/api/b.md'], [['docs/**/*.md', 'i18n/{locale}/docs/{relpath}']]],
  [['content/en/a.md', 'content/de/a.md'], [['content/en/**/*.md', 'content/{locale}/{relpath}', 'de']]],
])('finds the layout of %j', (paths, expected) => {
  const layouts = markdown.findLayouts!(paths, 'en', () => '')

  expect(layouts.map(({ source, output, locales }) => [source, output, ...locales])).toEqual(expected)
})

it.each(['$$ to cena', '{{ otwarte'])('refuses %j, which would swallow the blocks after it', (reply) => {
  const [unit] = new Document(markdown, 'A price.\n').read().units
  expect(markdown.checkTranslation!(reply, unit!.forms[0]!, unit!)).toContain('does not close it')
})

it('refuses a paragraph of very many words, but copies a picture of any size', () => {
  const picture = `<img src="data:image/png;base64,${'AA+/'.repeat(500_000)}">\n`

  expect(() => new Document(markdown, '&a'.repeat(100_000)).read()).toThrow('too long')
  expect(new Document(markdown, picture).run()).toEqual([])
})

it("keeps a heading's anchor whole after a backslash", () => {
  const document = new Document(markdown, '## The root\n')
  document.run(() => 'Katalog C:\\')

  expect(document.target).toBe('## Katalog C:\\ <a id="the-root"></a>\n')
  expect(document.run()).toEqual([])
})

it("reads an admonition's title whatever white space is in it or after it", () => {
  expect(new Document(markdown, '!!! note "Mind\u2028this"\u00a0\n').run()).toEqual(['Mind\u2028this'])
})
