import { describe, expect, it } from 'vitest'
import { strings } from '../../../../src/plugins/formats/apple/strings.js'
import { stringsdict } from '../../../../src/plugins/formats/apple/stringsdict.js'
import { formatContract } from '../contract.js'
import { Host, shout } from '../host.js'

const STRINGS = `/* No comment provided by engineer. */
"hello" = "Hello \\"%@\\"\\n\\U00e9";

// A note
Bare.key = "Two
lines";
"Its own text";
"empty" = "";
`

formatContract('Apple strings', {
  format: strings,
  path: 'en.lproj/Localizable.strings',
  build: (messages) => messages.map(({ key, text }) => `"${key}" = "${text}";\n`).join(''),
  samples: { new: { source: STRINGS }, begun: { source: STRINGS, target: '"hello"="Cześć %@" ; // mine' } },
  malformed: {
    'a missing semicolon': { text: '"a" = "One";\n"b" = "Two"\n"c" = "Three";', line: 2 },
    'an open string': { text: '"a" = "One";\n"b" = "Two;\n', line: 2 },
    'an open comment': { text: '"a" = "One";\n/* Note\n', line: 2 },
  },
})

describe('Apple strings', () => {
  it('reads escapes, bare keys and real comments', () => {
    const { units } = new Host({ format: strings, path: 'a.strings' }).read(STRINGS)

    expect(units.map(({ key, forms, note }) => [key, forms[0]!.text, note])).toEqual([
      ['hello', 'Hello "%@"\né', undefined],
      ['Bare.key', 'Two\nlines', 'A note'],
      ['Its own text', 'Its own text', undefined],
      ['empty', '""', undefined],
    ])
  })
})

const pair = (key: string, text: string) => [`<key>${key}</key>`, `<string>${text}</string>`]
const dict = (key: string, lines: string[]) => [
  `<key>${key}</key>`,
  '<dict>',
  ...lines.map((line) => `\t${line}`),
  '</dict>',
]
const plist = (lines: string[]) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0">\n<dict>\n${lines.map((line) => `\t${line}\n`).join('')}</dict>\n</plist>\n`

const plural = (forms: Record<string, string>, variable = 'n') =>
  plist(
    dict('kites', [
      ...pair('NSStringLocalizedFormatKey', `%#@${variable}@`),
      ...dict(variable, [
        ...pair('NSStringFormatSpecTypeKey', 'NSStringPluralRuleType'),
        ...pair('NSStringFormatValueTypeKey', 'd'),
        ...Object.entries(forms).flatMap(([category, text]) => pair(category, text)),
      ]),
    ]),
  )
const KITES = plural({ zero: 'No kites', one: 'One kite', other: '%d kites' })

formatContract('Apple stringsdict', {
  format: stringsdict,
  path: 'en.lproj/Localizable.stringsdict',
  build: (messages) => plist(messages.flatMap(({ key, text }) => dict(key, pair('NSStringLocalizedFormatKey', text)))),
  nested: (depth) =>
    plist([`${'<key>a</key><dict>'.repeat(depth)}${pair('a', 'Deep').join('')}${'</dict>'.repeat(depth)}`]),
  samples: {
    new: { source: KITES },
    begun: { source: KITES, target: plural({ one: 'Latawiec' }) },
    widths: {
      source: plist(dict('a', dict('NSStringVariableWidthRuleType', [...pair('1', 'Hi'), ...pair('20', 'Hello')]))),
    },
  },
  malformed: { 'a key with no value': { text: plist(['<key>a</key>']), line: 4 } },
})

describe('Apple stringsdict', () => {
  const host = (locale: string) => new Host({ format: stringsdict, path: 'a.stringsdict', locale })

  it("writes the locale's categories, and the source's form for zero", () => {
    const many = '%d KITES'

    expect(host('pl').write(KITES, undefined)).toBe(
      plural({ zero: 'NO KITES', one: 'ONE KITE', few: many, many, other: many }),
    )
    expect(host('ja').write(KITES, undefined)).toBe(plural({ zero: 'NO KITES', other: many }))
  })

  it('refuses a format string without its variable', () => {
    expect(host('pl').write(KITES, undefined, (unit) => (unit.verbatim ? shout(unit) : undefined))).toBeUndefined()
  })

  it("keeps a variable that a person's format string uses", () => {
    expect(host('ja').write(KITES, plural({ other: '%d枚' }, 'own'))).toContain('%d枚')
  })
})
