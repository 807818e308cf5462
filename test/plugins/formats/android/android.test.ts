import { describe, expect, it } from 'vitest'
import { android as ecosystem } from '../../../../src/plugins/ecosystems/android.js'
import { android } from '../../../../src/plugins/formats/android/index.js'
import { formatContract } from '../contract.js'
import { Host } from '../host.js'

const XLIFF = ' xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"'
const resources = (body: string, attributes = '') =>
  `<?xml version="1.0" encoding="utf-8"?>\n<resources${attributes}>\n${body}</resources>\n`
const one = (content: string, attributes = '') => resources(`    <string name="a">${content}</string>\n`, attributes)
const host = (locale = 'pl') => new Host({ format: android, path: 'res/values/strings.xml', locale })

const APP = resources(
  `    <string name="app" translatable="false">Kite</string>
    <!-- A greeting -->
    <string name="hello">Hello <b>dear</b> <xliff:g id="name">%1$s</xliff:g></string>
    <string name="alias">@string/hello</string>
    <dimen name="gap">4dp</dimen>
    <plurals name="kites">
        <item quantity="one">One kite</item>
        <item quantity="other">%d kites</item>
    </plurals>
    <string-array name="winds">
        <item>Calm</item>
        <item>@string/hello</item>
    </string-array>
    <string name="device" product="tablet">Tablet</string>
    <string name="device" product="default">Phone</string>
`,
  XLIFF,
)

formatContract('Android', {
  format: android,
  path: 'res/values/strings.xml',
  build: (messages) =>
    resources(messages.map(({ key, text }) => `    <string name="${key}">${text}</string>\n`).join('')),
  nested: (depth) => one(`${'<b>'.repeat(depth)}Deep${'</b>'.repeat(depth)}`),
  samples: {
    new: { source: APP },
    begun: {
      source: APP,
      target: resources('  <string name="device" msgid="1">"Telefon 😀"</string>\n  <string name="hello"/>\n'),
    },
    'empty root': { source: APP, target: '<resources/>' },
  },
  malformed: {
    'a bare ampersand': { text: one('Fish & chips'), line: 3 },
    'an open element': { text: '<resources>\n<string name="a">One\n</resources>', line: 3 },
    'another kind of XML': { text: '\n<manifest/>', line: 2 },
  },
})

describe('Android', () => {
  it("writes only what is translatable, with the locale's plural forms", () => {
    expect(host().write(APP, undefined)).toBe(
      resources(
        `    <!-- A greeting -->
    <string name="hello">HELLO <b>DEAR</b> <xliff:g id="name">%1$s</xliff:g></string>
    <plurals name="kites">
        <item quantity="one">ONE KITE</item>
        <item quantity="few">%d KITES</item>
        <item quantity="many">%d KITES</item>
        <item quantity="other">%d KITES</item>
    </plurals>
    <string-array name="winds">
        <item>CALM</item>
        <item>@string/hello</item>
    </string-array>
    <string name="device" product="tablet">TABLET</string>
    <string name="device" product="default">PHONE</string>
`,
        XLIFF,
      ),
    )
  })

  it.each([
    ['  One\n     two  ', 'One two'],
    ['"  It\'s  kept "', "  It's  kept "],
    ['It\\\'s \\"so\\"\\n\\u00e9\\@', 'It\'s "so"\né@'],
    ['&lt;b&gt; &amp;', '<b> &'],
    ['<![CDATA[<i>Fish & chips</i>]]>', '<i>Fish & chips</i>'],
  ])('reads %j as the resource compiler does', (content, text) => {
    expect(host().read(one(content)).units[0]!.forms[0]!.text).toBe(text)
  })

  it.each([
    ['Old', 'L\'eau "vive" & <co>', 'L\\\'eau \\"vive\\" &amp; &lt;co&gt;'],
    ['Old', '@home', '\\@home'],
    ['Old', ' a  b ', '\\u0020a \\u0020b\\u0020'],
    ['"Old"', 'Nowy', '"Nowy"'],
    ['&lt;b>Old&lt;/b>', '<b>Nowy</b>', '&lt;b&gt;Nowy&lt;/b&gt;'],
    ['<![CDATA[<b>Old</b>]]>', "<b>L'eau</b>", "<![CDATA[<b>L\\'eau</b>]]>"],
    ['<a href="?a&amp;b">Old</a>', '<a href="?a&amp;b">"Nowy"</a>', '<a href="?a&amp;b">\\"Nowy\\"</a>'],
  ])('in place of %j, spells %j', (old, text, spelled) => {
    expect(host().write(one(old), undefined, () => [text])).toBe(one(spelled))
  })

  it('masks what xliff:g protects, and declares its namespace in a target that lacks it', () => {
    const source = one('Open <xliff:g id="app">Kite Pro</xliff:g>', XLIFF)

    expect(host().read(source).units[0]!.forms).toEqual([{ text: 'Open Kite Pro', masks: [{ start: 5, end: 13 }] }])
    expect(host().write(source, resources(''))).toBe(source.replace('Open', 'OPEN'))
  })

  it.each([
    ['%1$d of %2$s, 5%%', { printf: 'strict' }],
    ['100% sure', undefined],
  ])('says whether every percent sign in %j is syntax', (text, variables) => {
    expect(host().read(one(text)).units[0]!.variables).toEqual(variables)
  })

  it("keeps a file's own entities", () => {
    const source = one('Open &app;').replace('<resources', '<!DOCTYPE resources [<!ENTITY app "Kite">]>\n$&')

    expect(host().write(source, undefined)).toBe(source.replace('Open', 'OPEN'))
  })

  it("keeps a target's other resources, and strings that never came from this source", () => {
    const target = resources(
      '    <string name="a">Jeden</string>\n    <bool name="wide">true</bool>\n<string name="b">Dwa</string>\n',
    )

    expect(host().write(one('One'), target)).toBe(target)
  })

  it.each([
    ['pl', 'pl'],
    ['pt_BR', 'pt-rBR'],
    ['pt-rBR', 'pt-rBR'],
    ['zh-Hant', 'b+zh+Hant'],
    ['sr@latin', 'b+sr+Latn'],
    ['es-419', 'b+es+419'],
    ['iw', 'iw'],
  ])('names the folder of %s', (locale, qualifier) => {
    expect(ecosystem.spellLocale?.(locale)).toBe(qualifier)
  })
})

it('writes quotes as they are for Compose Multiplatform, which would show a backslash', () => {
  const compose = new Host({ format: android, path: 'composeResources/values/strings.xml' })
  const source = one(`It's "new"\\nhere`)
  const written = compose.write(source, undefined, () => [`@C'est  "neuf" & \\n\nici`])

  expect(compose.read(source).units[0]!.forms[0]!.text).toBe(`It's "new"\nhere`)
  expect(written).toBe(one(`@C'est  "neuf" &amp; \\\\n\\nici`))
  expect(compose.translations(source, written)).toEqual([[`@C'est  "neuf" & \\n\nici`]])
})

describe('<xliff:g>', () => {
  const sourceWith = (kept: string) =>
    `<?xml version="1.0"?>\n<resources xmlns:xliff="urn:x"><string name="a">Hi <xliff:g>${kept}</xliff:g></string></resources>\n`
  const write = (source: string, target?: string) =>
    new Host({ format: android, path: 'strings.xml' }).write(source, target)

  it('is written into a file that holds only a line break', () => {
    expect(write(sourceWith('%s'), '\n')).toBe(sourceWith('%s').replace('Hi', 'HI'))
  })

  it('may be longer than a pattern can be', () => {
    const source = sourceWith('a-'.repeat(40_000))
    expect(write(source)).toBe(source.replace('Hi', 'HI'))
  })
})
