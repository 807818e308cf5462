import { describe, expect, it } from 'vitest'
import { xliff } from '../../../../src/plugins/formats/xliff/index.js'
import { formatContract } from '../contract.js'
import { Host } from '../host.js'

const host = (locale = 'pl') => new Host({ format: xliff, path: 'messages.xlf', locale })
const block = (open: string, lines: string[]) => [
  `<${open}>`,
  ...lines.map((line) => `  ${line}`),
  `</${open.split(' ')[0]}>`,
]
const document = (lines: string[]) => `<?xml version="1.0"?>\n${lines.join('\n')}\n`

const version1 = (lines: string[], to?: string) =>
  document(
    block(
      'xliff version="1.2"',
      block(`file original="app" source-language="en"${to ? ` target-language="${to}"` : ''}`, block('body', lines)),
    ),
  )
const transUnit = (id: string, source: string, ...rest: string[]) =>
  block(`trans-unit id="${id}"`, [`<source>${source}</source>`, ...rest])

const version2 = (lines: string[], to?: string) =>
  document(block(`xliff version="2.0" srcLang="en"${to ? ` trgLang="${to}"` : ''}`, block('file id="app"', lines)))
const segment = (source: string, target?: string, attributes = '') =>
  block(`segment${attributes}`, [`<source>${source}</source>`, ...(target ? [`<target>${target}</target>`] : [])])

const INLINE =
  'Hello <g id="1" ctype="bold">dear</g> <x id="NAME" equiv-text="{{ name }}"/> &amp; <ph id="2">&lt;br></ph>'

formatContract('XLIFF 1.2', {
  format: xliff,
  path: 'messages.xlf',
  build: (messages) => version1(messages.flatMap(({ key, text }) => transUnit(key, text))),
  nested: (depth) =>
    version1([`${'<group>'.repeat(depth)}${transUnit('a', 'Deep').join('')}${'</group>'.repeat(depth)}`]),
  samples: {
    new: {
      source: version1([
        ...transUnit('a', INLINE, '<note>A note</note>'),
        ...block('group id="g"', transUnit('b', 'Two')),
      ]),
    },
    begun: {
      source: version1([...transUnit('a', 'One'), ...transUnit('b', 'Two'), ...transUnit('c', 'Three')]),
      target: version1(
        [...transUnit('a', 'One', '<target/>'), ...transUnit('c', 'Three', "<target state='final'>Trzy</target>")],
        'pl',
      ),
    },
  },
  malformed: { 'a unit with no source': { text: version1(block('trans-unit id="a"', [])), line: 5 } },
})

formatContract('XLIFF 2.0', {
  format: xliff,
  path: 'messages.xlf',
  build: (messages) => version2(messages.flatMap(({ key, text }) => block(`unit id="${key}"`, segment(text)))),
  samples: {
    segments: {
      source: version2(
        block('unit id="a"', [
          '<notes><note>A note</note></notes>',
          '<originalData><data id="d">&lt;br></data></originalData>',
          ...segment('One <pc id="1">two</pc><ph id="2" dataRef="d"/>'),
          '<ignorable><source> </source></ignorable>',
          ...segment('Three'),
        ]),
      ),
    },
  },
  malformed: { 'another kind of XML': { text: '\n<resources/>', line: 2 } },
})

describe('XLIFF', () => {
  it('masks inline elements as short tags, and writes them in full', () => {
    const source = version1(transUnit('a', INLINE))
    const [form] = host().read(source).units[0]!.forms

    expect(form!.text).toBe('Hello <g id="1">dear</g> <x id="NAME"/> & <ph id="2"/>')
    expect(form!.masks!.map(({ side }) => side)).toEqual(['open', 'close', undefined, undefined])
    expect(host().write(source, undefined)).toBe(
      version1(
        transUnit(
          'a',
          INLINE,
          `<target state="translated">${INLINE.replace('Hello', 'HELLO').replace('dear', 'DEAR')}</target>`,
        ),
        'pl',
      ),
    )
  })

  it('declares the language and the state in XLIFF 2.0', () => {
    expect(host('pt_BR').write(version2(block('unit id="a"', segment('One'))), undefined)).toBe(
      version2(block('unit id="a"', segment('One', 'ONE', ' state="translated"')), 'pt-BR'),
    )
  })

  it("takes Angular's meaning for context, and leaves its locations out of the note", () => {
    const notes =
      '<notes><note category="location">a.ts:1</note><note category="meaning">verb</note><note>On a door</note></notes>'

    expect(host().read(version2(block('unit id="a"', [notes, ...segment('Open')]))).units[0]).toMatchObject({
      context: 'verb',
      note: 'On a door',
    })
  })

  it('translates the targets of a file that is all in the source language', () => {
    expect(
      host().read(version1(transUnit('a', 'app.open', '<target>Open</target>'), 'en')).units[0]!.forms[0]!.text,
    ).toBe('Open')
  })

  it('passes over what is not to be translated', () => {
    const source = version1([
      ...block('trans-unit id="a" translate="no"', ['<source>One</source>']),
      ...block('group translate="no"', transUnit('b', 'Two')),
    ])

    expect(host().read(source).units).toEqual([])
  })

  it.each([
    ['new', 'One', undefined],
    ['needs-review-translation', 'Jeden', { draft: 'review' }],
    ['signed-off', 'Jeden', { draft: undefined }],
  ])('reads the state %s', (state, text, expected) => {
    const target = version1(transUnit('a', 'One', `<target state="${state}">${text}</target>`), 'pl')

    expect(host().read(version1(transUnit('a', 'One')), target).units[0]!.translation).toEqual(
      expected && expect.objectContaining(expected),
    )
  })

  it('flags drafts in both versions', () => {
    for (const source of [version1(transUnit('a', 'One')), version2(block('unit id="a"', segment('One')))]) {
      const draft = host().write(source, undefined, () => ({ forms: ['Jeden'], draft: true }))
      const settled = host().write(source, draft, () => ['Jeden'])

      expect([draft, settled].map((target) => host().read(source, target).units[0]!.translation!.draft)).toEqual([
        'review',
        undefined,
      ])
    }
  })

  it("updates a changed unit's source, and keeps its notes and its draft", () => {
    const target = version1(
      transUnit('a', 'Old', '<target state="needs-l10n">Stary</target>', '<note>Mine</note>'),
      'pl',
    )

    expect(host().write(version1(transUnit('a', 'New')), target, () => ({ forms: ['Nowy'], keepDraft: true }))).toBe(
      version1(
        transUnit('a', 'New', '<!-- Draft: Stary -->', '<target state="translated">Nowy</target>', '<note>Mine</note>'),
        'pl',
      ),
    )
  })

  it.each(['/kites:dict/n:dict/%:dict/:string', 'kites|==|plural.%'])("expands Xcode's plural %s", (id) => {
    const source = version1([
      ...transUnit(id.replace('%', 'one'), 'One kite'),
      ...transUnit(id.replace('%', 'other'), '%d kites'),
    ])

    expect(
      host()
        .write(source, undefined)!
        .match(/(?<= id=")[^"]+/g),
    ).toEqual(['one', 'few', 'many', 'other'].map((category) => id.replace('%', category)))
  })
})
