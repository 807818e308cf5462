import fc from 'fast-check'
import { parse } from 'smol-toml'
import { describe, expect, it } from 'vitest'
import { toml } from '../../../../src/plugins/formats/toml/index.js'
import { anyText } from '../../../../testing/damage.js'
import { formatContract } from '../contract.js'
import { Host } from '../host.js'

const host = (locale = 'pl') => new Host({ format: toml, path: 'active.en.toml', locale })

const MESSAGES = `# A greeting
hello = "Hello there"
"two words" = 'Literal text' # Short
limit = 3
days = [
  "Monday", # First
  "Tuesday",
]

[Boats]
description = "How many are moored"
one = "One boat"
other = "{{.Count}} boats"

[Leave]
other = "Cast off"

[menu]

[menu.file]
page = """
First line
second line"""
tips.save = 'Save often'
kites = { one = "A kite", other = "{{.Count}} kites" }
`

formatContract('TOML', {
  format: toml,
  path: 'active.en.toml',
  build: (messages) => messages.map(({ key, text }) => `${key} = "${text}"\n`).join(''),
  samples: {
    new: { source: MESSAGES },
    begun: { source: MESSAGES, target: '[Boats]\nhash = "sha1-1"\none = "Łódź"\n\n[menu.file] # Mine' },
  },
  malformed: {
    'text with no quotes': { text: 'a = "b"\nc = d\n', line: 2 },
    'a key twice': { text: 'a = "b"\n\na = "c"\n', line: 3 },
  },
  nested: (depth) => `a = ${'['.repeat(depth)}"Deep"${']'.repeat(depth)}`,
})

describe('TOML', () => {
  it("reads tables, and go-i18n's messages with their descriptions", () => {
    expect(
      host()
        .read(MESSAGES)
        .units.map(({ key, forms, note }) => [key, forms.length, note]),
    ).toEqual([
      ['hello', 1, 'A greeting'],
      ['two words', 1, 'Short'],
      ['limit', 1, undefined],
      ['days.0', 1, 'First'],
      ['days.1', 1, undefined],
      ['Boats', 4, 'How many are moored'],
      ['Leave', 1, undefined],
      ['menu.file.page', 1, undefined],
      ['menu.file.tips.save', 1, undefined],
      ['menu.file.kites', 4, undefined],
    ])
  })

  it("gives plural tables the locale's forms", () => {
    expect(parse(host().write(MESSAGES, undefined)!)).toMatchObject({
      Boats: { description: 'How many are moored', one: 'ONE BOAT', few: '{{.Count}} BOATS', many: '{{.Count}} BOATS' },
      Leave: { other: 'CAST OFF' },
      menu: { file: { page: 'FIRST LINE\nSECOND LINE', kites: { few: '{{.Count}} KITES' } } },
    })
  })

  it('writes any text so that another parser reads it, in every kind of quotes', () => {
    const texts = [...fc.sample(anyText, { seed: 1, numRuns: 400 }), ...Array(4).fill("\n'''\"\"\"\\\x7f'")]
    const source = texts.map((_, at) => `${at} = ${['"a"', "'a'", '"""a"""', "'''\na'''"][at % 4]}\n`).join('')

    expect(Object.values(parse(host().write(source, undefined, ({ key }) => [texts[Number(key)]!])!))).toEqual(texts)
  })

  it('puts a new pair above the tables', () => {
    expect(host().write('a = "Add"\n\n[t]\nb = "Be"\n', '[t]\nb = "Bądź"\n')).toBe('a = "ADD"\n\n[t]\nb = "Bądź"\n')
  })

  it.each([
    ['a pair as a table', 'a = "Add"\nb = "Be"\n', '[a]\nhash = "1"\nother = "Dodaj"\n'],
    ['a table as a pair', '[a]\nother = "Add"\n[b]\nother = "Be"\n', 'a = "Dodaj"\n'],
    ['a table as a dotted key', '[t]\na = "Add"\nb = "Be"\n', '["t.a"]\nother = "Dodaj"\n'],
    ['a dotted key as a table', 't.a = "Add"\nb = "Be"\n', '[t]\na = "Dodaj"\n'],
  ])('finds a message that the translation writes in another way: %s', (_, source, target) => {
    const written = host().write(source, target)!

    expect(host().translations(source, written).sort()).toEqual([['BE'], ['Dodaj']])
    expect(written).toContain(target)
    expect(written).not.toContain('Add')
    expect(() => parse(written)).not.toThrow()
  })

  it("updates the hash of each message that it writes, so that go-i18n's merge keeps it", () => {
    const source = 'a = "ab"\nb = "Be"\n\n[c]\ndescription = "a"\none = "One"\nother = "bc"\n'
    const target =
      '[a]\nhash = "1"\nother = "x"\n[b]\nhash = "2"\nother = "y"\n[c]\nhash = "3"\none = "z"\nother = "z"\n'
    const written = host('de').write(source, target, ({ key }) => ({ a: ['Neu'], c: ['Eins', 'Viele'] })[key])

    expect(parse(written!)).toMatchObject({
      a: { hash: 'sha1-da23614e02469a0d7c7bd1bdab5c9c474b1904dc', other: 'Neu' },
      b: { hash: '2' },
      c: { hash: 'sha1-a9993e364706816aba3e25717850c26c9cd0d89d', other: 'Viele' },
    })
  })

  it('turns a pair that must hold plural forms into an inline table', () => {
    const source = '[a]\none = "A kite"\nother = "Some kites"\n\n[b]\nother = "Be"\n'
    const written = host('de').write(source, 'a = "Drachen"\nb = "Sei"\n', ({ key }) =>
      key === 'a' ? ['Einer', 'Viele'] : undefined,
    )

    expect(written).toBe('a = { one = "Einer", other = "Viele" }\nb = "Sei"\n')
  })
})
