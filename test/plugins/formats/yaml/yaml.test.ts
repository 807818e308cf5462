import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parse, stringify } from 'yaml'
import { yaml } from '../../../../src/plugins/formats/yaml/index.js'
import { anyText } from '../../../../testing/damage.js'
import { formatContract } from '../contract.js'
import { Host, shout } from '../host.js'

const host = (locale = 'pl') => new Host({ format: yaml, path: 'en.yml', locale })

const RAILS = `# Copyright: the authors
---
en:
  # Shown on top
  title: Kites # short
  kites:
    one: One kite
    other: "%{count} kites"

  help: |
    First line
    second line
  about: >-
    Folded
    text
  days:
  -
  - Monday
  - name: Tuesday
    short: 'Tue'
  inline: { a: One, b: [Two, 3] }
  date:
    order: [year, month]
    first: :day
`

const ANCHORS = `base: &base
  save: Save
  name: &name Kites
title: *name
form:
  <<: *base
  undo: Undo
`

formatContract('YAML', {
  format: yaml,
  path: 'en.yml',
  build: (messages) => `en:\n${messages.map(({ key, text }) => `  ${key}: ${text}\n`).join('')}`,
  nested: (depth) => `${'{a: '.repeat(depth)}Deep${'}'.repeat(depth)}`,
  samples: {
    rails: { source: RAILS },
    'rails, begun': {
      source: RAILS,
      target: "pl:\n    # Mine\n    title:   'Latawce'\n    inline:\n        a: Jeden\n    kites: {one: Latawiec}",
    },
    anchors: { source: ANCHORS },
    'anchors, expanded by a tool': { source: ANCHORS, target: 'base:\n  name: Latawce\nform:\n  save: Zapisz\n' },
  },
  malformed: {
    'bad indentation': { text: 'en:\n  a: One\n b: Two\n', line: 3 },
    'an alias with no anchor': { text: 'a: One\nb: *none\n', line: 2 },
    'two documents': { text: 'a: One\n---\nb: Two\n', line: 2 },
    'line ends of CR alone': { text: '# Note\ra: One\r', line: 1 },
    'plain text': { text: '\nJust words\n', line: 2 },
  },
})

describe('YAML', () => {
  it("keeps the source's comments and styles, with the target's root and plural forms", () => {
    expect(host().write(RAILS, undefined)).toBe(`# Copyright: the authors
---
pl:
  # Shown on top
  title: KITES # short
  kites:
    one: ONE KITE
    few: "%{count} KITES"
    many: "%{count} KITES"
    other: "%{count} KITES"

  help: |
    FIRST LINE
    SECOND LINE
  about: >-
    FOLDED TEXT
  days:
  -
  - MONDAY
  - name: TUESDAY
    short: 'TUE'
  inline: { a: ONE, b: [TWO, 3] }
  date:
    order: [year, month]
    first: :day
`)
  })

  it('holds any text in any style, for readers of YAML 1.1 and 1.2', () => {
    const styles = [
      'Old',
      "'Old'",
      '"Old"',
      '|\n    Old',
      '>- # note\n    Old\n    text',
      '|+\n    Old\n',
      '[Old]',
      '&a !!str Old',
    ]
    const texts = fc
      .tuple(fc.constantFrom('', ' ', '\n'), anyText, fc.constantFrom('', ' ', '\n', '\n\n'))
      .map((parts) => parts.join(''))

    fc.assert(
      fc.property(fc.constantFrom(...styles), texts, fc.constantFrom('1.1', '1.2'), (style, text, version) => {
        const source = `top:\n  a: ${style}\n  b: End\n`
        const written = host().write(source, undefined, ({ key }) => [key === 'top.b' ? 'End' : text])!

        expect(parse(written, { version })).toEqual({ top: { a: style === '[Old]' ? [text] : text, b: 'End' } })
      }),
      { numRuns: 500 },
    )
  })

  it("gives any target its source's shape when it is pruned, whatever it held before", () => {
    const { map } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('Kite', 'Two\nlines\n', '', 1, null),
        tie('map'),
        fc.array(tie('value'), { maxLength: 3 }),
      ),
      map: fc.dictionary(fc.constantFrom('a', 'b', 'c', 'no'), tie('value'), { minKeys: 1, maxKeys: 4 }),
    }))
    const style = fc.record({
      indent: fc.constantFrom(2, 4),
      indentSeq: fc.boolean(),
      collectionStyle: fc.constantFrom('any', 'any', 'flow'),
    })

    fc.assert(
      fc.property(map, map, style, style, (source, old, from, to) => {
        const pruning = new Host({ format: yaml, path: 'en.yml', prunes: true })
        const written = pruning.write(stringify(source, from), stringify(old, to), ({ forms }) =>
          forms.map(({ text }) => text),
        )

        expect(parse(written!)).toEqual(source)
      }),
    )
  })

  it('refuses deep lists without exhausting the stack', () => {
    expect(() => host().read(`${'- '.repeat(200_000)}Deep`)).toThrow('nested more than')
  })

  it('quotes the Norwegian root', () => {
    expect(host('no').write('en:\n  a: One\n', undefined)).toBe('"no":\n  a: ONE\n')
  })

  it("renames the root of a target that still has the source's", () => {
    expect(host().read('en:\n  a: One\n', 'en:\n  a: Jeden\n').outdated).toBe(true)
    expect(host().write('en:\n  a: One\n', 'en:\n  a: Jeden\n')).toBe('pl:\n  a: Jeden\n')
  })

  it.each(['pl:\n', 'pl: {}\n'])('fills the empty root in %j', (target) => {
    expect(host().write('en:\n  a: One\n', target)).toBe('pl:\n  a: ONE\n')
  })

  it('keeps the comment of a target that has nothing else', () => {
    expect(host().write('en:\n  a: One\n', '# Mine\n')).toBe('# Mine\n\npl:\n  a: ONE\n')
  })

  it("keeps a locale's own Rails settings", () => {
    const target = 'pl:\n  a: Jeden\n  i18n:\n    transliterate:\n      rule:\n        ł: l\n'

    expect(host().write('en:\n  a: One\n', target)).toBe(target)
  })

  it('accepts a plain string for a plural map, and the reverse', () => {
    const plural = 'a:\n  one: One\n  other: "%{count} more"\n'

    expect(host('ja').translations(plural, 'a: "%{count}個"\n')).toEqual([['%{count}個']])
    expect(host().translations('a: "%{count} items"\n', plural)).toEqual([['%{count} more']])
  })

  it('does not take a map with other keys for a plural', () => {
    expect(host().read('a:\n  one: One\n  other: Other\n  next: Next\n').units).toHaveLength(3)
  })

  it('copies aliases, so that their text is translated once', () => {
    expect(host().write(ANCHORS, undefined)).toBe(ANCHORS.replace(/Save|Kites|Undo/g, (word) => word.toUpperCase()))
  })

  it('refuses to write an alias without its anchor', () => {
    expect(
      host().write(ANCHORS, undefined, (unit) => (unit.key === 'base.name' ? undefined : shout(unit))),
    ).toBeUndefined()
  })

  it('adopts a target whose aliases were expanded', () => {
    const target = 'base:\n  save: Zapisz\n  name: Latawce\ntitle: Latawce\nform:\n  save: Zachowaj\n  name: Latawce\n'

    expect(host().write(ANCHORS, target)).toBe(`${target}  undo: UNDO\n`)
  })

  it("reads a target's own alias, and replaces it only when its text changes", () => {
    const source = 'a:\n  x: One\n  y: Two\nb:\n  x: One\n  y: Two\n'
    const target = 'a: &same\n  x: Jeden\n  y: Dwa\nb: *same\n'

    expect(host().write(source, target)).toBe(target)
    expect(parse(host().write(source, target, ({ key }) => (key === 'b.y' ? ['Nowy'] : undefined))!)).toEqual({
      a: { x: 'Jeden', y: 'Dwa' },
      b: { x: 'Jeden', y: 'Nowy' },
    })
  })

  it('refuses aliases that multiply without end', () => {
    const levels = Array.from({ length: 30 }, (_, at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}]\n`)
    const target = Array.from({ length: 31 }, (_, at) => `k${at}: [a]\n`).join('')

    expect(() => host().read(`k0: &k0 [One]\n${levels.join('')}`, target)).toThrow('repeat too much')
  })
})

describe('YAML as people damage it', () => {
  it.each([
    ['a:\n  b: &b\n    <<: *b\n', 'stands inside what it repeats', 3],
    ['a: One\n: Two\n', 'A key is missing', 2],
    ['a: One\nb: Two\rc: Three\n', 'CR alone', 2],
  ])('refuses %j', (source, message, line) => {
    expect(() => host().read(source)).toThrow(
      expect.objectContaining({ line, message: expect.stringContaining(message) }),
    )
  })

  it('takes a no-break space for part of a key, not for indentation', () => {
    expect(host().write('open: Open\n', '\u00a0old: Stary\n')).toBe('open: OPEN\n\u00a0old: Stary\n')
  })

  it('puts a new entry in the column of its siblings, wherever a comment stands', () => {
    const written = host().write('menu:\n  open: Open\n  quit: Quit\n', 'menu:\n# Checked\n  quit: Wyjdź\n')
    expect(written).toBe('menu:\n# Checked\n  open: OPEN\n  quit: Wyjdź\n')
  })
})
