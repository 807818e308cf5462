import fc from 'fast-check'
import { expect, it } from 'vitest'
import { sourceCode, targetCode } from '../../../src/plugins/providers/deepl/languages.js'
import { mark, unmark } from '../../../src/plugins/providers/deepl/markup.js'
import type { Received } from '../../support/http-server.js'
import { connect, item, KEY, requestFor, served } from './connect.js'

const answering = (...texts: string[]) => ({ body: { translations: texts.map((text) => ({ text })) } })
const echo = ({ json }: Received) => answering(...json.text)

it('sends kept spans as ignored tags, and puts them back where DeepL moved them', async () => {
  const { translate, bodies } = await served('deepl', () =>
    answering('<x i="1">?</x> &amp; &quot;<x i="0"/>&#34; &lt; 3'),
  )

  expect(await translate(requestFor(['{a} & <br> < 3']))).toMatchObject({ strings: ['<br> & "{a}" < 3'] })
  expect(bodies()[0]).toMatchObject({
    text: ['<x i="0">{a}</x> &amp; <x i="1">&lt;br&gt;</x> &lt; 3'],
    source_lang: 'EN',
    target_lang: 'DE',
    tag_handling: 'xml',
    tag_handling_version: 'v2',
    ignore_tags: ['x'],
  })
})

it.each([
  ["Start your '{plan}' plan", `Starten Sie Ihren<x i="0">'{plan}</x>'-Plan`, "Starten Sie Ihren '{plan}'-Plan"],
  ['Start your "{plan}" plan', 'Starten Sie <x i="0">„{plan}“-Plan</x>', 'Starten Sie „{plan}“-Plan'],
  ['Start "{plan}"', 'Starte <x i="0">„{Plan}“</x>', 'Starte „{plan}“'],
  ['Hello {name}', 'Hallo<x i="0">{name}</x>', 'Hallo {name}'],
  ['Open the {item}', `Ouvrir l<x i="0">'{item}</x>`, "Ouvrir l'{item}"],
  ['Hello {name}', '你好<x i="0">{name}</x>', '你好{name}'],
  ['Version v{number}', 'Version v<x i="0">{number}</x>', 'Version v{number}'],
])('keeps the quotes and spaces of %j around the tag in %j', async (source, reply, translation) => {
  const { translate } = await served('deepl', () => answering(reply))

  expect(await translate(requestFor([source]))).toMatchObject({ strings: [translation] })
})

it('carries any text through its markup unchanged', () => {
  const unit = fc.oneof(
    fc.constantFrom('%s', '<x>', '&amp;', ']]>', '\r\n', '\0', '\ud800'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  )

  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const { xml, kept } = mark(item(text))
      expect(unmark(xml, kept)).toBe(text)
    }),
  )
})

it('makes nothing of any markup but text and the spans that were kept', () => {
  const unit = fc.constantFrom(
    '<x i="0">',
    '<x i="length"/>',
    '<x i="1"/>',
    '</x>',
    '</text>',
    '<![CDATA[',
    ']]>',
    '&#0;',
    '&',
    'a',
  )

  fc.assert(
    fc.property(fc.string({ unit }), (xml) => {
      expect(unmark(xml, mark(item('%s')).kept) ?? '').not.toMatch(/undefined|\0|%[^s]/)
    }),
  )
})

it.each([
  ['%d files in %s', '5,6,25', '<x i="0">5</x> files in <x i="1">%s</x>'],
  ['{name} has {count}', '0,5', '<x i="0">{name}</x> has <x i="1">5</x>'],
  ['%(size)s bytes', '0', '<x i="0">0</x> bytes'],
  ['{a} of {b}', '2', '<x i="0">2</x> of <x i="1">2</x>'],
])('shows the number of the plural form %j in each variable that may hold it', (text, plural, xml) => {
  const marked = mark(item(text, { plural }))

  expect(marked.xml).toBe(xml)
  expect(unmark(marked.xml, marked.kept)).toBe(text)
})

it.each([[['<x i="0">']], [['<x i="7"/>']], [['<x/>']], [['<b>a</b>']], [[]], [['a', 'b']]])(
  'gives nothing for the reply %j',
  async (texts) => {
    const { translate } = await served('deepl', () => answering(...texts))

    expect(await translate(requestFor(['Hello %s']))).toMatchObject({ unusable: { reason: 'malformed' } })
  },
)

it('gives each context a call of its own, and pays for none twice when one fails', async () => {
  const { translate, bodies, received } = await served(
    'deepl',
    (request) => (received.length === 2 ? { status: 429 } : echo(request)),
    {
      options: { context: 'A calendar' },
    },
  )
  const request = requestFor(['Day', item('May', { context: 'month' }), item('Week', { note: 'A heading' })])

  await expect(translate(request)).rejects.toMatchObject({ code: 'PROVIDER_RATE_LIMITED' })
  expect(await translate(request)).toMatchObject({ strings: ['Day', 'May', 'Week'], usage: { characters: 10 } })
  expect(bodies()).toMatchObject([
    { text: ['Day', 'Week'], context: 'A calendar\nA heading' },
    { text: ['May'], context: 'A calendar\nmonth' },
    { text: ['May'] },
  ])
})

it('gives the text around the items as context', async () => {
  const { translate, bodies } = await served('deepl', echo)
  await translate(requestFor(['Fold it.'], { background: 'Kite care\nDry the kite.' }))

  expect(bodies()).toMatchObject([{ text: ['Fold it.'], context: 'Kite care\nDry the kite.' }])
})

it('sends at most 50 texts in a call', async () => {
  const { translate, bodies } = await served('deepl', echo)
  const texts = Array.from({ length: 64 }, (_, index) => `Text ${index}`)

  expect(await translate(requestFor(texts))).toMatchObject({ strings: texts })
  expect(bodies().map(({ text }) => text.length)).toEqual([50, 14])
})

it('refuses a body over 128 KiB before it sends anything', async () => {
  const { translate, received } = await served('deepl', echo)
  const request = requestFor(['Short', item('ä'.repeat(66_000), { context: 'long' })])

  await expect(translate(request)).rejects.toMatchObject({ code: 'PROVIDER_REQUEST_TOO_LARGE' })
  expect(received).toEqual([])
})

it.each([
  ['de_AT', 'DE', 'DE'],
  ['de-CH', 'DE', 'DE-CH'],
  ['en', 'EN', 'EN-US'],
  ['en_AU', 'EN', 'EN-GB'],
  ['pt', 'PT', 'PT-PT'],
  ['pt_br', 'PT', 'PT-BR'],
  ['es_MX', 'ES', 'ES-419'],
  ['fr_CA', 'FR', 'FR-CA'],
  ['zh', 'ZH', 'ZH-HANS'],
  ['zh_TW', 'ZH', 'ZH-HANT'],
  ['zh-Hans-HK', 'ZH', 'ZH-HANS'],
  ['no', 'NB', 'NB'],
  ['iw', 'HE', 'HE'],
  ['tl', 'TL', 'TL'],
  ['kmr', 'KMR', 'KMR'],
])('calls %s %s as a source and %s as a target', (locale, source, target) => {
  expect([sourceCode(locale), targetCode(locale)]).toEqual([source, target])
})

it('refuses a script that it cannot ask for, and a model name', async () => {
  expect(() => targetCode('sr@latin')).toThrow(/script of Serbian/)
  await expect(connect('deepl/best', { DEEPL_AUTH_KEY: KEY })).rejects.toThrow('no model named "best"')
})
