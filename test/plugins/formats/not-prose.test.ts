// Ids, locale codes and settings, which code sets or copies.
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { gettext } from '../../../src/plugins/formats/gettext/index.js'
import { json } from '../../../src/plugins/formats/json/index.js'
import { plainText } from '../../../src/plugins/formats/text/index.js'
import { xliff } from '../../../src/plugins/formats/xliff/index.js'
import { yaml } from '../../../src/plugins/formats/yaml/index.js'
import { dateFormatIn } from '../../../src/plugins/formats/yaml/rails-formats.js'
import { Host } from './host.js'

describe("Hugo's lists", () => {
  const source = [
    '- id: home\n  translation: Home\n',
    '- id: boats\n  translation:\n    one: A boat\n    other: "{{ .Count }} boats"\n',
    '- id: top\n  translation: Go up\n',
  ].join('\n')

  it('are matched by id, in any order, and keep their ids', () => {
    const target = '- id: top\n  translation: W górę\n\n- id: own\n  translation: Własne\n'
    const boats = '{{ .Count }} BOATS'

    expect(parse(new Host({ format: yaml, path: 'en.yaml' }).write(source, target)!)).toEqual([
      { id: 'home', translation: 'HOME' },
      { id: 'boats', translation: { one: 'A BOAT', few: boats, many: boats, other: boats } },
      { id: 'top', translation: 'W górę' },
      { id: 'own', translation: 'Własne' },
    ])
  })

  it('are known in JSON too, where any other list goes by position', () => {
    const keysIn = (text: string) => new Host({ format: json, path: 'en.json' }).read(text).units.map(({ key }) => key)

    expect(keysIn(JSON.stringify(parse(source)))).toEqual(['home', 'boats', 'top'])
    expect(keysIn('[{ "id": "a", "title": "Kite" }]')).toEqual(['0.id', '0.title'])
  })
})

it("sets Angular's locale, also in a copy of the source", () => {
  const source = '{ "locale": "en-US", "translations": { "a": "Kite" } }'
  const [locale] = new Host({ format: json, path: 'messages.json', locale: 'pt_BR' }).read(source, source).units

  expect(locale).toMatchObject({ key: 'locale', verbatim: true, setTo: 'pt-BR' })
  expect(locale!.translation).toBeUndefined()
})

it("sets a file's own locale and direction, but not those in a list of languages", () => {
  const source = JSON.stringify({ lang: 'en_US', dir: 'ltr', charset: 'UTF-8', name: 'Name', all: [{ code: 'en' }] })
  const { units } = new Host({ format: json, path: 'en.json', locale: 'ar-EG' }).read(source)

  expect(units.map(({ setTo }) => setTo)).toEqual(['ar_EG', 'rtl', 'UTF-8', undefined, undefined])
})

it("copies slang's comments, leaves a locale's own, and translates a message that starts with @", () => {
  const host = new Host({ format: json, path: 'en.json' })
  const source = '{ "@a": "A toy", "a": "Kite", "@all": "@all people", "@metadata": { "authors": ["Bot"] } }'

  expect(host.write(source, undefined)).toBe('{ "@a": "A toy", "a": "KITE", "@all": "@all PEOPLE" }')
  expect(JSON.parse(host.write(source, '{ "@a": "Zabawka" }')!)).toMatchObject({ '@a': 'Zabawka', a: 'KITE' })
})

it("leaves the translators' credits to them", () => {
  const entry = (id: string, text = '') => `msgid "${id}"\nmsgstr "${text}"\n\n`
  const source = `${entry('translator-credits')}msgctxt "NAME OF TRANSLATORS"\n${entry('Your names')}${entry('Quit')}`
  const host = new Host({ format: gettext, path: 'app.pot' })

  expect(host.read(source).units.map(({ key }) => key)).toEqual(['Quit'])
  expect(host.write(source, entry('translator-credits', 'Zespół'))).toContain(entry('translator-credits', 'Zespół'))
})

describe("Rails's formats", () => {
  it.each([
    ['de', '%m/%d/%Y', '%d.%m.%Y'],
    ['de', '%B %d, %Y %I:%M %p', '%d. %B %Y um %H:%M'],
    ['ja', '%B %d, %Y', '%Y年%-m月%d日'],
    ['th', '%b %-d', '%-d %b'],
    ['de', '%Y-%m-%d', '%Y-%m-%d'],
    ['de', '%d %b %Y %z', '%d %b %Y %z'],
  ])('in %s, %s is %s', (locale, source, expected) => {
    expect(dateFormatIn(locale, source)).toBe(expected)
  })

  it('go to the model only if they have words', () => {
    const source = `en:
  time:
    formats: { short: "%b %d", spoken: "%B %d at %H:%M" }
  number:
    currency:
      format: { unit: "$", separator: ".", delimiter: ",", format: "%u%n" }
    human:
      storage_units: { format: "%n %u", units: { kb: KB } }
`
    const { units } = new Host({ format: yaml, path: 'en.yml', locale: 'de' }).read(source)

    expect(units.map(({ setTo }) => setTo)).toEqual([
      '%d. %b',
      undefined,
      '$',
      ',',
      '.',
      '%n\u00a0%u',
      '%n %u',
      undefined,
    ])
  })
})

describe('limits of length', () => {
  const limitsIn = (host: Host, source: string, target?: string) =>
    host.read(source, target).units.map(({ maxLength }) => maxLength)

  it('are read from XLIFF, unless they are in pixels', () => {
    const host = new Host({ format: xliff, path: 'a.xlf' })
    const unit = (id: number, more = '') => `<trans-unit id="${id}" ${more}><source>Kite</source></trans-unit>`
    const body = `${unit(1, 'maxwidth="80"')}<group size-unit="char" maxwidth="9">${unit(2)}${unit(3, 'maxwidth="5"')}</group>`
    const second = '<unit id="1" slr:sizeRestriction="2,12"><segment><source>Kite</source></segment></unit>'

    expect(limitsIn(host, `<xliff version="1.2"><file><body>${body}</body></file></xliff>`)).toEqual([undefined, 9, 5])
    expect(limitsIn(host, `<xliff version="2.0"><file>${second}</file></xliff>`)).toEqual([12])
  })

  it.each([
    ['fastlane/metadata/android/en-US/short_description.txt', 'Fly a kite\n', [80]],
    ['ios/fastlane/metadata/en-US/subtitle.txt', 'Fly a kite\n', [30]],
    ['fastlane/metadata/android/en-US/changelogs/7.txt', 'Fly\n\nA kite\n', [166, 332]],
    ['docs/en/title.txt', 'Fly a kite\n', [undefined]],
  ])('are known from the path %s', (path, text, limits) => {
    expect(limitsIn(new Host({ format: plainText, path }), text).slice(0, limits.length)).toEqual(limits)
  })
})
