import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { arb, json } from '../../../../src/plugins/formats/json/index.js'
import { formatContract } from '../contract.js'
import { Host, shout } from '../host.js'

const pretty = (value: unknown, indent: string | number = 2) => `${JSON.stringify(value, null, indent)}\n`
const host = (locale = 'pl', path = 'en.json') => new Host({ format: json, path, locale })
const pruning = () => new Host({ format: json, path: 'en.json', prunes: true })
const translate = (source: unknown, locale = 'pl') => JSON.parse(host(locale).write(pretty(source), undefined)!)

const EXTENSION = {
  hello: { message: 'Hello $USER$', description: 'A greeting', placeholders: { user: { content: '$1' } } },
  bye: { message: 'Bye' },
}

formatContract('JSON', {
  format: json,
  path: 'en.json',
  build: (messages) => pretty(Object.fromEntries(messages.map(({ key, text }) => [key, text]))),
  nested: (depth) => `${'{"a":'.repeat(depth)}"Deep"${'}'.repeat(depth)}`,
  samples: {
    nested: {
      source: pretty({ a: { b: 'One', c: ['Two', { d: 'Three' }, 4, null] }, 'a.b': 'Flat', e: {}, f: '', g: true }),
      target: '{\n\t"a.b" : "P\\u0142aski",\n\t"a": { "b": "Jeden" }\n}',
    },
    plurals: { source: pretty({ kite_one: 'One kite', kite_other: '{{count}} kites', end: 'End' }) },
    comments: { source: '// Header\n{\n  // A note\n  "a": "One", // trailing\n\n  /* loose */\n\n  "b": "Two"\n}\n' },
    minified: { source: '{"a":"One","b":{"c":"Two"}}', target: '{"b":{}}' },
    extension: { source: pretty(EXTENSION) },
  },
  malformed: {
    'a trailing comma': { text: '{\n  "a": "One",\n}', line: 3 },
    'an open string': { text: '{\n  "a": "One\n}', line: 2 },
    'a conflict marker': { text: '{\n<<<<<<< HEAD\n  "a": "One"\n}', line: 2 },
    'a bare string': { text: '\n"One"', line: 2 },
  },
})

describe('JSON', () => {
  const key = fc.constantFrom('a', 'b', 'c', 'a.b', '0', '', '__proto__')
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('one', 'two', '', 1, null, true),
      tie('object'),
      fc.array(tie('value'), { maxLength: 3 }),
    ),
    object: fc.dictionary(key, tie('value'), { maxKeys: 4 }),
  }))
  const indent = fc.constantFrom(0, 2, 4, '\t')

  it("gives any target its source's shape when it is pruned, whatever it held before", () => {
    fc.assert(
      fc.property(object, object, indent, indent, (source, old, from, to) => {
        const written = pruning().write(pretty(source, from), pretty(old, to), shout)!

        expect(JSON.stringify(sorted(JSON.parse(written)))).toBe(
          JSON.stringify(sorted(source)).replace(/"(one|two)"/g, (word) => word.toUpperCase()),
        )
        expect(host().read(pretty(source, from), written).orphans).toEqual([])
      }),
    )
  })

  it("adds entries after their predecessors, in the target's indentation", () => {
    const source = pretty({ a: 'One', b: { c: ['Two'] }, d: 'Three' })

    expect(host().write(source, pretty({ d: 'Trzy', a: 'Jeden' }, '\t'))).toBe(
      pretty({ d: 'Trzy', a: 'Jeden', b: { c: ['TWO'] } }, '\t'),
    )
  })

  it('copies values that are not text, and keeps a changed one', () => {
    const source = pretty({ size: 12, on: true, text: 'Text' })

    expect(
      host()
        .read(source)
        .units.map(({ verbatim }) => verbatim),
    ).toEqual([true, true, undefined])
    expect(host().write(source, pretty({ size: 14 }))).toBe(pretty({ size: 14, on: true, text: 'TEXT' }))
  })

  it('takes null and an empty string for no translation', () => {
    expect(host().translations('{"a":"One","b":"Two"}', '{"a":null,"b":""}')).toEqual([undefined, undefined])
  })

  it('refuses a gap in an array', () => {
    expect(host().write('["One","Two"]', undefined, (unit) => (unit.key === '0' ? undefined : ['Dwa']))).toBeUndefined()
  })

  it('starts from the source when the target is an empty file or object', () => {
    for (const target of ['', '\n', '{}\n'])
      expect(host().write(pretty({ a: 'One' }), target)).toBe(pretty({ a: 'ONE' }))
  })

  it('reads the last of two equal keys', () => {
    expect(host().translations('{"a":"One"}', '{"a":"Stary","a":"Nowy"}')).toEqual([['Nowy']])
  })

  it('keeps a loose comment when the entry below it is dropped', () => {
    const target = '{\n  "a": "Jeden", // mine\n\n  // Section\n\n  // About b\n  "b": "Dwa"\n}\n'

    expect(pruning().write('{"a":"One"}', target)).toBe('{\n  "a": "Jeden" // mine\n\n  // Section\n}\n')
  })

  it('renames a root key that is the locale', () => {
    expect(translate({ en: { a: 'One' } })).toEqual({ pl: { a: 'ONE' } })
  })
})

describe('i18next', () => {
  const kites = { kite_one: 'One kite', kite_other: '{{count}} kites' }

  it.each([
    ['ja', ['other']],
    ['pl', ['one', 'few', 'many', 'other']],
    ['ar', ['zero', 'one', 'two', 'few', 'many', 'other']],
  ])('gives %s its own categories', (locale, categories) => {
    expect(Object.keys(translate(kites, locale))).toEqual(categories.map((category) => `kite_${category}`))
  })

  it('keeps the number in a form that covers several', () => {
    expect(translate(kites, 'ru').kite_one).toBe('{{count}} KITES')
    expect(translate(kites, 'pl').kite_one).toBe('ONE KITE')
  })

  it('keeps a form for zero, and expands ordinals by their own rules', () => {
    const source = {
      a_zero: 'None',
      a_other: '{{count}} a',
      b_ordinal_one: '{{count}}st',
      b_ordinal_other: '{{count}}th',
    }

    expect(Object.keys(translate(source, 'it'))).toEqual([
      'a_zero',
      'a_one',
      'a_many',
      'a_other',
      'b_ordinal_many',
      'b_ordinal_other',
    ])
  })

  it('leaves keys alone that only end like plurals', () => {
    const source = { gender_other: 'Other', step_one: 'Start', step_two: 'Go on', step_other: 'More' }

    expect(Object.keys(translate(source))).toEqual(Object.keys(source))
  })

  it('reports the forms that are missing, and keeps those it has no rule for', () => {
    const target = pretty({ kite_zero: 'Brak', kite_one: 'Latawiec', kite_many: '{{count}} latawców' })
    const { units, orphans } = host().read(pretty(kites), target)

    expect(units[0]!.translation!.forms).toEqual(['Latawiec', '', '{{count}} latawców', ''])
    expect(orphans).toEqual([])
  })

  it("keeps a locale's own plural forms of a plain message", () => {
    const target = pretty({ kite: 'Latawce', kite_one: 'Latawiec', kite_few: '{{count}} latawce' })

    expect(host().write(pretty({ kite: '{{count}} kites' }), target)).toBe(target)
  })

  it('offers a renamed plural message as one orphan', () => {
    const locked = host()
    const target = locked.write(pretty(kites), undefined)

    expect(locked.read('{"a":"One"}', target).orphans).toEqual([
      {
        id: 'id of kite_*',
        key: 'kite_*',
        forms: ['ONE KITE', '{{count}} KITES', '{{count}} KITES', '{{count}} KITES'],
      },
    ])
  })
})

describe('browser extensions', () => {
  const extension = () => host('pl', '_locales/en/messages.json')

  it('translates only messages, with their descriptions as notes', () => {
    expect(extension().read(pretty(EXTENSION)).units).toMatchObject([
      { key: 'hello', note: 'A greeting' },
      { key: 'bye' },
    ])
    expect(JSON.parse(extension().write(pretty(EXTENSION), undefined)!).hello).toEqual({
      ...EXTENSION.hello,
      message: 'HELLO $USER$',
    })
  })

  it('gives a changed message the placeholders that it now uses', () => {
    const written = extension().write(pretty(EXTENSION), pretty({ hello: { message: 'Cześć' } }), shout)!

    expect(JSON.parse(written).hello).toEqual({ message: 'HELLO $USER$', placeholders: EXTENSION.hello.placeholders })
  })

  it('translates the description of an error in an ordinary file', () => {
    expect(translate({ error: { message: 'Failed', description: 'Try again' } })).toEqual({
      error: { message: 'FAILED', description: 'TRY AGAIN' },
    })
  })
})

describe('Flutter', () => {
  const flutter = (prunes = false) => new Host({ format: arb, path: 'app_en.arb', locale: 'pt-BR', prunes })
  const source = pretty({ '@@locale': 'en', a: 'One', '@a': { description: 'A number' }, b: 'Two' })

  it("takes notes from metadata, and declares the target's locale", () => {
    expect(flutter().read(source).units[1]).toMatchObject({ key: 'a', note: 'A number' })
    expect(flutter().write(source, undefined)).toBe(pretty({ '@@locale': 'pt_BR', a: 'ONE', b: 'TWO' }))
  })

  it('corrects a copied locale, and drops metadata only with its message', () => {
    const kept = { '@@author': 'Team', a: 'Um', '@a': {}, b: 'Dois', '@b': { description: 'Mine' } }
    const target = pretty({ '@@locale': 'en', ...kept, c: 'Três', '@c': { description: 'Gone' } })

    expect(flutter().write(source, target)).toBe(target.replace('"en"', '"pt_BR"'))
    expect(flutter(true).write(source, target)).toBe(pretty({ '@@locale': 'pt_BR', ...kept }))
  })
})

function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted)
  if (value === null || typeof value !== 'object') return value

  return {
    members: Object.entries(value)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, inner]) => [key, sorted(inner)]),
  }
}

describe("i18next's numbered plurals", () => {
  const source = { kite: 'A kite', kite_plural: '{{count}} kites' }
  const usual = { kite: 'A KITE', kite_plural: '{{count}} KITES' }

  it.each([
    ['de', {}],
    ['ja', { kite_0: '{{count}} KITES' }],
    ['pl', { kite_0: 'A KITE', kite_1: '{{count}} KITES', kite_2: '{{count}} KITES' }],
    ['ru', { kite_0: '{{count}} KITES', kite_1: '{{count}} KITES', kite_2: '{{count}} KITES' }],
  ])('are written for %s', (locale, numbered) => {
    expect(translate(source, locale)).toEqual({ ...usual, ...numbered })
  })

  it('are adopted, and are one orphan once their key is renamed', () => {
    const target = pretty({ ...usual, kite_0: 'a', kite_1: 'b', kite_2: 'c' })
    const { orphans } = pruning().read(pretty({ toy: source.kite, toy_plural: source.kite_plural }), target)

    expect(host().write(pretty(source), target)).toBe(target)
    expect(orphans.map(({ forms }) => forms)).toEqual([['A KITE'], ['{{count}} KITES'], ['a', 'b', 'c']])
  })

  it("give way to the source's own keys", () => {
    expect(translate({ ...source, kite_1: 'First' })).toEqual({ ...usual, kite_1: 'FIRST' })
  })
})

it("reads a partial translation by its source's convention, though it looks like another", () => {
  const source = pretty({ error: { message: 'Failed', description: 'Try again' }, quit: 'Quit' })
  const target = pretty({ error: { message: 'Błąd', description: 'Spróbuj ponownie' } })

  expect(host('pl', 'messages.json').translations(source, target)).toEqual([['Błąd'], ['Spróbuj ponownie'], undefined])
})
