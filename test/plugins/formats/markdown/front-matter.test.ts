import fc from 'fast-check'
import { parse as parseToml } from 'smol-toml'
import { describe, expect, it } from 'vitest'
import { parse, stringify } from 'yaml'
import { markdown } from '../../../../src/plugins/formats/markdown/format.js'
import { Host } from '../host.js'
import { Document, translated } from '../keyless/document.js'

const page = (...lines: string[]) => `---\n${lines.join('\n')}\n---\n\nBody\n`
/** As a site generator reads it, which refuses a doubled key. */
const dataOf = (text = '') => parse(text.split(/^---$/m)[1]!)

function adopted(source: string, target: string) {
  const document = new Document(markdown, source, { target: target.replace('Body', 'Treść') })
  return { asked: document.run(), document }
}

describe('fields', () => {
  it("leaves a person's keys in their order, and adds only what is missing", () => {
    const { asked, document } = adopted(
      page('outline: deep', 'title: Oars', 'description: Row well', 'draft: false'),
      page('draft: false', 'description: Wiosłuj dobrze', 'outline: deep'),
    )

    expect(asked).toEqual(['Oars'])
    expect(document.target).toContain('draft: false\ndescription: Wiosłuj dobrze\noutline: deep\ntitle: OARS\n---')
    expect(document.read()).toMatchObject({ outdated: false, orphans: [] })
  })

  it('adds to a nested field with the indentation and the dashes that the person chose', () => {
    const source = page('hero:', '  tagline: Row well', '  actions:', '    - text: Go', '      link: /a')
    const { document } = adopted(source, page('hero:', '    actions:', '    -   link: /a', '        text: Idź'))
    document.edit('source', '    - text: Go', '    - icon: oar\n      text: Go')
    document.edit('source', 'link: /a', 'link: /b\n    - text: Stay\n      link: /c').run()

    expect(dataOf(document.target)).toEqual({
      hero: {
        tagline: 'ROW WELL',
        actions: [
          { icon: 'oar', link: '/b', text: 'Idź' },
          { text: 'STAY', link: '/c' },
        ],
      },
    })
  })

  it.each([
    [['tags:', '  - oars', '  - sails'], ['tags: [wiosła]']],
    [['tags: [oars]'], ['tags:', '- wiosła']],
    [['title: Oars'], ['title: 404']],
    [['note: |', '  one', '  two'], ['note: raz']],
  ])("keeps a person's value of another shape than %j", (source, target) => {
    const { document } = adopted(page(...source), page(...target))
    document.run()

    expect(dataOf(document.target)).toEqual(dataOf(page(...target)))
  })

  it('leaves out a field that a person deleted, until it changes', () => {
    const document = translated(markdown, page('title: Oars', 'sidebar:', '  order: 1'))
    document.edit('target', 'sidebar:\n  order: 1\n', '').run()
    expect(dataOf(document.target)).toEqual({ title: 'OARS' })

    document.edit('source', 'order: 1', 'order: 2').run()
    expect(dataOf(document.target)).toEqual({ title: 'OARS', sidebar: { order: 2 } })
  })

  it("keeps a person's key, and its parent, when the source drops the front matter", () => {
    const document = translated(markdown, page('title: Oars', 'meta:', '  a: 1'))
    document.edit('target', '  a: 1', '  a: 1\n  translator: me').run()
    document.source = 'Body\n'
    document.run()

    expect(dataOf(document.target)).toEqual({ meta: { translator: 'me' } })
  })

  it("matches TOML's keys and tables", () => {
    const source = '+++\ntitle = "Oars"\ntags = [\n  "a",\n]\nweight = 2\n[cover]\nalt = "An oar"\n+++\n'
    const { document } = adopted(source, '+++\nweight = 2\ntitle = "Wiosła"\n+++\n')

    expect(parseToml(document.target!.replaceAll('+++', ''))).toEqual({
      title: 'Wiosła',
      tags: ['a'],
      weight: 2,
      cover: { alt: 'AN OAR' },
    })
  })

  it('reports a doubled key', () => {
    const pair = new Host({ format: markdown, path: 'a.md' }).pair(page('a: 1'), page('a: 1', 'b: 2', 'a: 1'))

    expect(markdown.findFaults?.(pair)).toMatchObject([{ check: 'front-matter', line: 4 }])
  })

  const words = fc.constantFrom('Oars', 'Sails', 'Row well', 'Go')
  const setting = fc.oneof(fc.nat(2), fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 3 }), fc.constant('x\ny'))
  const some = <T extends object>(shape: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
    fc
      .record(shape, { requiredKeys: [] })
      .chain((record) => fc.shuffledSubarray(Object.entries(record), { minLength: Object.keys(record).length }))
      .map(Object.fromEntries)
  const action = fc.tuple(words, some({ icon: setting, variant: setting })).map(([text, rest]) => ({ ...rest, text }))
  const data = some({
    title: words,
    tags: setting,
    hero: some({ tagline: words, order: setting, actions: fc.array(action, { maxLength: 3 }) }),
  }).map((own) => ({ ...own, id: 'page' }))
  const shouted = (value: unknown) =>
    JSON.parse(JSON.stringify(value).replace(/(?<="(title|tagline|text)":")[^"]+/g, (text) => text.toUpperCase()))

  it('follows any change of the source', () => {
    fc.assert(
      fc.property(data, data, (before, after) => {
        const document = translated(markdown, page(stringify(before).trimEnd()))
        document.source = page(stringify(after).trimEnd())
        document.run()

        expect(dataOf(document.target)).toEqual(shouted(after))
        expect(document.run()).toEqual([])
      }),
    )
  })

  it("writes valid YAML into any person's page", () => {
    fc.assert(
      fc.property(data, data, fc.integer({ min: 2, max: 4 }), fc.boolean(), (source, own, indent, indentSeq) => {
        const target = page(stringify(shouted(own), { indent, indentSeq }).trimEnd())
        const { document } = adopted(page(stringify(source).trimEnd()), target)
        const written = document.target

        expect(Object.keys(dataOf(written)).sort()).toEqual(Object.keys({ ...source, ...own }).sort())
        expect([document.run(), document.target]).toEqual([[], written])
      }),
    )
  })
})

it.each([
  ['lang: en', 'pt-BR', 'lang: pt-BR'],
  ['locale: "en_US" # tag', 'pt-BR', 'locale: "pt_BR" # tag'],
  ['lang: en', 'no', 'lang: "no"'],
  ['language: python', 'de', 'language: python'],
  ['lang: fr', 'de', 'lang: fr'],
])('sets %j for %s', (line, locale, expected) => {
  expect(new Host({ format: markdown, path: 'a.md', locale }).write(page(line), undefined)).toContain(`\n${expected}\n`)
})
