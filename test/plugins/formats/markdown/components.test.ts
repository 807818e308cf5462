import { compile } from '@mdx-js/mdx'
import { describe, expect, it } from 'vitest'
import { markdown } from '../../../../src/plugins/formats/markdown/format.js'
import { mdx } from '../../../../src/plugins/formats/markdown/mdx.js'
import { Document, translated } from '../keyless/document.js'

describe('MDX in a .md page', () => {
  it.each([
    "import Tabs from '@theme/Tabs';\nimport Item from '@theme/TabItem';",
    "import {\n  One,\n  Two\n} from 'kit'",
    'export const Note = ({ children }) => {\n  const a = true\n\n  return children\n}',
    "<Tabs\n  defaultValue=\"a\"\n  values={[\n    { label: 'Big boat', value: 'a' },\n  ]}>",
    '{/* keep this note */}',
    '{/*\nkeep this note\n*/}',
  ])('is copied: %j', (code) => {
    const document = new Document(markdown, `${code}\n\nBoats leave early.\n`)

    expect(document.run()).toEqual(['Boats leave early.'])
    expect(document.target).toBe(`${code}\n\nBOATS LEAVE EARLY.\n`)
  })

  it('has its imports rebased', () => {
    expect(translated(markdown, "import A from './a.js'\n").target).toBe("import A from '../a.js'\n")
  })

  it.each(['import goods from abroad', 'export default settings first'])('is not seen in %j', (sentence) => {
    expect(new Document(markdown, sentence).run()).toEqual([sentence])
  })
})

describe.each([
  ['Markdown', markdown],
  ['MDX', mdx],
])('attributes in %s', (_, format) => {
  const CARD = '<Card title="Big boats" icon="ship wheel" href="./a.png">\n\nThey float.\n\n</Card>\n'

  it('are translated if readers see them, and the links beside them are rebased', () => {
    expect(translated(format, CARD).target).toBe(
      '<Card title="BIG BOATS" icon="ship wheel" href="../a.png">\n\nTHEY FLOAT.\n\n</Card>\n',
    )
  })

  it('hold any quotes', async () => {
    const document = new Document(format, `<Card title="Big" label='Small' />\n`)
    document.run(() => `L'eau "froide" {1}`)

    expect(document.target).toBe(`<Card title="L'eau &quot;froide&quot; {1}" label='L&#39;eau "froide" {1}' />\n`)
    expect(document.run()).toEqual([])
    await compile(document.target!)
  })

  it("cost one unit when edited, and keep a person's text", () => {
    const document = translated(format, '<Card title="Big boats" description="They float" icon="a" />\n')
    document.edit('target', 'BIG BOATS', 'Statki').run()

    expect(document.edit('source', 'They float', 'They sail').run()).toEqual(['They sail'])
    expect(document.edit('source', 'icon="a"', 'icon="b"').run()).toEqual([])
    expect(document.target).toBe('<Card title="Statki" description="THEY SAIL" icon="b" />\n')
  })

  it.each([
    '<Code title="src/app.js" />',
    '<Card data-title="Big boats" />',
    '<Card a={\'b title="Big boats"\'} />',
    '<!-- <img alt="Big boats"> -->',
    '```\n<img alt="Big boats">\n```',
  ])('are left in %j', (source) => {
    expect(new Document(format, source).run()).toEqual([])
  })
})

it('translates the labels of components on a line each, apart from their text', () => {
  const source =
    '<Tabs>\n  <Tab label="Sail">Wind is free</Tab>\n  <Tab label="Motor"><img src="a.png" /></Tab>\n</Tabs>\n'
  const document = new Document(mdx, source)

  expect(document.run()).toEqual(['Sail', 'Wind is free', 'Motor'])
  expect(document.target).toContain('<Tab label="SAIL">WIND IS FREE</Tab>\n  <Tab label="MOTOR"><img src="../a.png" />')
})
