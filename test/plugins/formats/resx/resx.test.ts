import { describe, expect, it } from 'vitest'
import { resx } from '../../../../src/plugins/formats/resx/index.js'
import { answer, sentencesOf } from '../../../support/messages.js'
import { changedLines, formatContract } from '../contract.js'
import { Host } from '../host.js'

const host = (path = 'Form.resx') => new Host({ format: resx, path })
const data = (name: string, value: string, more = '') =>
  `  <data name="${name}" xml:space="preserve">\n    <value>${value}</value>\n${more}  </data>\n`
const HEADER = '  <resheader name="resmimetype">\n    <value>text/microsoft-resx</value>\n  </resheader>\n'
const file = (...entries: string[]) =>
  `<?xml version="1.0" encoding="utf-8"?>\n<root>\n${HEADER}${entries.join('')}</root>\n`

const SIZE =
  '  <data name="save.Size" type="System.Drawing.Size, System.Drawing">\n    <value>80, 20</value>\n  </data>\n'
const FORM = file(
  '  <assembly alias="System.Drawing" name="System.Drawing" />\n',
  SIZE,
  data('save.Text', '&amp;Save {0} now', '    <comment>A button</comment>\n'),
  data('save.ImageKey', 'disk.png'),
  data('&gt;&gt;save.Name', 'save'),
  data('Product', 'Kite Pro', '    <comment>{Locked}</comment>\n'),
  '  <data name="Icon" mimetype="application/x-microsoft.net.object.binary.base64">\n    <value>AAEA</value>\n  </data>\n',
  '  <data name="Short">Two\nlines</data>\n',
)

formatContract('Resx', {
  format: resx,
  path: 'Form.resx',
  build: (messages) => file(...messages.map(({ key, text }) => data(key, text))),
  samples: {
    new: { source: FORM },
    begun: { source: FORM, target: file(SIZE, '  <data name="Short"><value/></data>\n') },
  },
  malformed: {
    'an open tag': { text: '<root>\n<data>\n</root>', line: 3 },
    'another root': { text: '\n<resources/>', line: 2 },
  },
})

describe('Resx', () => {
  it("translates strings, with their comments as notes, and none of a designer's settings", () => {
    const { units } = host().read(FORM)

    expect(units.map(({ key, forms, note }) => [key, forms[0]!.text, note])).toEqual([
      ['save.Text', '&Save {0} now', 'A button'],
      ['Short', 'Two\nlines', undefined],
    ])
  })

  it("keeps the patterns of a file dialog's filter", () => {
    const source = file(data('Filter', 'Text (*.txt;*.md)|*.txt;*.md|All files|*.*'), data('Title', 'Home|Shop'))
    const [filter, title] = host().read(source).units
    const form = filter!.forms[0]!
    const refusalOf = (reply: string) => resx.checkTranslation!(String(answer(form, reply)), form, filter!)

    expect(title!.forms[0]!.masks).toBeUndefined()
    expect(sentencesOf(form)[0]!.text).toBe('Text (<m1/>)<m2/>All files<m3/>')
    expect(answer(form, 'Tekst (<m1/>)<m2/>Pliki<m3/>')).toBe('Tekst (*.txt;*.md)|*.txt;*.md|Pliki|*.*')
    expect(refusalOf('Tekst (<m1/>)<m2/>Pliki<m3/>')).toBeUndefined()
    expect(refusalOf('Tekst (<m1/>)<m2/><m3/>Pliki')).toContain('file filter')
    expect(refusalOf('Tekst|(<m1/>)<m2/>Pliki<m3/>')).toContain('file filter')
  })

  it('gives a new file the headers and the strings alone', () => {
    expect(host().write(FORM, undefined, ({ key }) => (key === 'save.Text' ? ['<&>'] : undefined))).toBe(
      file(data('save.Text', '&lt;&amp;&gt;', '    <comment>A button</comment>\n')),
    )
  })

  it("keeps a locale's own layout of a form", () => {
    const target = file(SIZE.replace('80', '120'), data('save.Text', 'Zapisz {0}'))

    expect(changedLines(target, host().write(FORM, target)!).removed).toEqual([])
  })

  it("takes a name for a control's setting only where names are of controls", () => {
    const text = file(data('Error.Source', 'No such source'))

    expect(host('Strings.resx').read(text).units).toHaveLength(1)
    expect(host('Resources.resw').read(text).units).toHaveLength(0)
  })
})
