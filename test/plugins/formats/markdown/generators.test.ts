import { describe, expect, it } from 'vitest'
import { markdown } from '../../../../src/plugins/formats/markdown/format.js'
import { withLocalLinks } from '../../../../src/plugins/formats/markdown/links.js'
import { parsePage } from '../../../../src/plugins/formats/markdown/parse.js'
import { MARKDOWN } from '../../../../src/plugins/formats/markdown/tree.js'
import { sentencesOf } from '../../../support/messages.js'
import { complaintAbout } from '../host.js'
import { Document, translated } from '../keyless/document.js'

const shownIn = (source: string) =>
  new Document(markdown, source)
    .read()
    .units.filter(({ verbatim }) => !verbatim)
    .map(({ forms }) => sentencesOf(forms[0]!)[0]!.text)

describe('Python-Markdown', () => {
  it.each([
    ['/// caption\nA boat\n///', ['A boat'], '/// caption\nA BOAT\n///'],
    [
      '//// note | Take care\n    type: tip\n\nWet deck\n////',
      ['Take care', 'Wet deck'],
      '//// note | TAKE CARE\n    type: tip\n\nWET DECK\n////',
    ],
    ['/// html | div.wide\nA boat\n///', ['A boat'], '/// html | div.wide\nA BOAT\n///'],
    ['Before\n--8<-- "inc.txt"\nAfter', ['Before', 'After'], 'BEFORE\n--8<-- "inc.txt"\nAFTER'],
    ['--8<--\none.md\ntwo.md\n--8<--\n\nAfter', ['After'], '--8<--\none.md\ntwo.md\n--8<--\n\nAFTER'],
    ['[TOC]\n\n[[toc]]\n\nAfter', ['After'], '[TOC]\n\n[[toc]]\n\nAFTER'],
    ['Press ++ctrl+alt+del++ now', ['Press <m1/> now'], 'PRESS ++ctrl+alt+del++ NOW'],
    ['Use C++ or C++', ['Use C++ or C++'], 'USE C++ OR C++'],
    [
      '![A big boat](/a.png){ width="300" loading=lazy }',
      ['<m1>A big boat</m1>'],
      '![A BIG boat](/a.png){ width="300" loading=lazy }',
    ],
    ['[Go on up](/a){ .md-button } now', ['<m1>Go on up</m1> now'], '[Go ON up](/a){ .md-button } NOW'],
    ['[Go on up][a]{ target=_blank }\n\n[a]: /a', ['<m1>Go on up</m1>'], '[Go ON up][a]{ target=_blank }\n\n[a]: /a'],
    ['## Boats { data-toc-label="b" }', ['Boats'], '## BOATS { data-toc-label="b" }'],
    ['*[Mr]: Mister\n*[Dr]: Doctor', ['Mister', 'Doctor'], '*[Mr]: MISTER\n*[Dr]: DOCTOR'],
  ])('keeps the syntax of %j from the model', (source, shown, target) => {
    const document = translated(markdown, `${source}\n`)

    expect(shownIn(source)).toEqual(shown)
    expect(document.target).toBe(`${target}\n`)
    expect(document.run()).toEqual([])
  })

  it('accepts a reference link with its attributes', () => {
    const [unit] = new Document(markdown, '[Go on up][a]{ .big }\n\n[a]: /a\n').read().units

    expect(markdown.checkTranslation?.('[Idź][a]{ .big }', unit!.forms[0]!, unit!)).toBeUndefined()
  })
})

describe('VitePress', () => {
  const HOME = `---
layout: home
hero:
  name: Acme
  text: Fast boats
  tagline: "For all"
  actions:
    - theme: brand
      text: Get started
      link: /guide
features:
  - title: Light
    details: >-
      Easy to carry
    linkText: More
  - icon: anchor
    title: Safe
    details: Hard to sink
---
`
  const TEXTS = ['Fast boats', 'For all', 'Get started', 'Light', 'Easy to carry', 'More', 'Safe', 'Hard to sink']
  const shouted = (page: string) => TEXTS.reduce((text, each) => text.replace(each, each.toUpperCase()), page)

  it('has the texts of a home page translated, and the features of no other page', () => {
    expect(translated(markdown, HOME).target).toBe(shouted(HOME))
    expect(shownIn(HOME.replace('home', 'doc'))).toEqual(TEXTS.slice(0, 3))
  })

  it("keeps a person's edit when a feature is inserted", () => {
    const document = translated(markdown, HOME).edit('target', 'HARD TO SINK', 'Nie tonie')
    document.edit('source', 'features:\n', 'features:\n  - title: New\n    details: Just built\n')

    expect(document.run()).toEqual(['New', 'Just built'])
    expect(document.target).toBe(
      shouted(HOME)
        .replace('HARD TO SINK', 'Nie tonie')
        .replace('features:\n', 'features:\n  - title: NEW\n    details: JUST BUILT\n'),
    )
  })

  it.each([
    ['<!--@include: ./part.md-->', '<!--@include: ./part.md-->'],
    ['<!-- @include: part.md -->', '<!-- @include: part.md -->'],
    ['<!--@include: ./other.md-->', '<!--@include: ../other.md-->'],
    ['<!--@include: @/other.md-->', '<!--@include: @/other.md-->'],
  ])('includes the translation of a page that has one: %j', (include, expected) => {
    const { blocks } = withLocalLinks(parsePage(include, 'docs/page.md', MARKDOWN), 'docs/pl/page.md', {
      sourceLocale: 'en',
      locale: 'pl',
      outputOf: (path) => (path === 'docs/part.md' ? 'docs/pl/part.md' : undefined),
    })
    const slot = blocks[0]!.slots[0]!

    expect(slot.localText ?? slot.text).toBe(expected)
  })
})

describe('what readers see, and what they must get unchanged', () => {
  it.each([
    ['{{< figure src="/a.png" alt="An oar" >}}', ['<m1>An oar</m1>']],
    ['{{< figure\n  src="a.png"\n  caption="An oar"\n>}}', ['<m1>An oar</m1>']],
    ['See {{< badge text="New oar" >}} here', ['See <m1>New oar</m1> here']],
    ['{{% details "An oar" %}}\nRow\n{{% /details %}}', ['<m1>An oar</m1>', 'Row']],
    ['{% aside title="An oar" %}', ['<m1>An oar</m1>']],
    ['{% if page title="An oar" %}\n\n{{</* figure alt="An oar" */>}}', []],
    ['{{< highlight go title="An oar" >}}\nx := a(label="b c")\n{{< /highlight >}}', ['<m1>An oar</m1>']],
    ['Area \\(a \\times b\\) or \\\\(x\\\\) or \\[y = 2\\]', ['Area <m1/> or <m2/> or <m3/>']],
    ['Oars \\(sold apart\\) \\[optional\\]', ['Oars \\(sold apart\\) \\[optional\\]']],
    ['Thus\n\\[\na\n- b\n=\n\\]\nholds', ['Thus\n<m1/>\nholds']],
    ['Thus $$\na + b\n$$ holds', ['Thus <m1/> holds']],
    ['\\begin{align*}\nforce &= mass\n\\end{align*}', []],
    ['Both $`a`$ and {math}`b` hold', ['Both <m1/> and <m2/> hold']],
    ['## Simple oars \\{#oars}', ['Simple oars']],
    ['<FileTree>\n\n- src\n  - **my oar.ts** the oar\n  - …\n\n</FileTree>\n\n- src', ['<m1/> the oar', 'src']],
    ['---\nhead:\n- tag: title\n  content: Oars\n- tag: script\n  content: row now\n---', ['Oars']],
    ['├── src the code\n└── docs', ['<m1/> the code\n<m2/>']],
    [
      '---\nbanner:\n  content: Try <a href="/a">oars</a>\nprev: /a/b\nnext: Sails\n---',
      ['Try <m1/>oars<m2/>', 'Sails'],
    ],
  ])('in %j', (source, shown) => {
    const document = translated(markdown, `${source}\n`)
    const units = document.read().units.filter(({ verbatim }) => !verbatim)

    expect(shownIn(source)).toEqual(shown)
    expect(document.target?.toLowerCase()).toBe(`${source.toLowerCase()}\n`)
    expect(document.run()).toEqual([])
    for (const unit of units) expect(complaintAbout(markdown, unit.translation!.forms[0]!, unit)).toBeUndefined()
  })

  it.each([
    ['<FileTree>\n\n- oar.ts the oar\n\n</FileTree>', 'wiosło oar.ts'],
    ['{{< figure alt="An oar" >}}', '{{< figure alt="To "wiosło"" >}}'],
    ['See {{< badge text="An oar" >}}', 'Zobacz {{< badge text="To "wiosło"" >}}'],
  ])('refuses a translation that would break %j', (source, translation) => {
    const unit = new Document(markdown, source).read().units.find(({ verbatim }) => !verbatim)!

    expect(complaintAbout(markdown, translation, unit)).toBeDefined()
  })

  it('rebases each path of a srcset', () => {
    const source = '<source srcset="a.png, b,c.png 2x,\n/d.png 3x, https://example.org/e.png 4x">\n'

    expect(translated(markdown, source).target).toBe(source.replace('a.png, b', '../a.png, ../b'))
  })
})
