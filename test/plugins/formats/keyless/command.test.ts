// The built command on documents and subtitles, judged by their own readers.
import { existsSync } from 'node:fs'
import { compile } from '@mdx-js/mdx'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { l10n, Project } from '../../../support/project.js'
import { simulator } from '../../../support/provider.js'
import { accent, type SimulatorOptions } from '../../../support/simulator.js'
import { PAGE } from '../markdown/samples.js'

async function setUp(files: Record<string, string>, options: Partial<SimulatorOptions> = {}, settings = {}) {
  const provider = await simulator(options)
  const config = l10n({
    source_language: 'en',
    model: 'openai/sim',
    sources: { 'docs/*': '{locale}/{relpath}' },
    targets: ['pl'],
    ...settings,
  })
  const project = new Project({ 'L10N.md': config, ...files }, provider.env)

  /** Runs the command, and adds the strings that it sent. */
  async function translate() {
    provider.reset()
    return { ...(await project.json('translate')), sent: provider.strings() }
  }
  return { project, provider, translate }
}

const cue = (number: number, text: string, mark = ',') =>
  `${number}\n00:00:0${number}${mark}000 --> 00:00:0${number}${mark}900\n${text}\n`
const LINES = ['Boats leave early.', 'Bring a rope.', 'Dogs ride free.']
const prose = `${LINES.join('\n\n')}\n`
const SOURCES = {
  'a.md': `${prose}\n${PAGE.slice(PAGE.indexOf('# '))}`,
  'a.mdx': `<Box>\n\n${prose}\n</Box>\n`,
  'a.srt': LINES.map((text, at) => cue(at + 1, text))
    .join('\n')
    .replaceAll('\n', '\r\n'),
  'a.vtt': `WEBVTT\n\n${LINES.map((text, at) => cue(at + 1, text, '.')).join('\n')}`,
  'a.txt': `\uFEFF${prose}`,
}

it.each(Object.entries(SOURCES))(
  "%s: a second run is free, an edit costs one unit, and a person's stays",
  async (name, text) => {
    const { project, translate } = await setUp({ [`docs/${name}`]: text })
    expect(await translate()).toMatchObject({ exitCode: 0, problems: [] })

    const first = project.snapshot()
    expect((await translate()).sent).toEqual([])
    expect(project.snapshot()).toEqual(first)

    project.edit(`pl/${name}`, accent('Bring a rope.'), 'Weź linę.')
    const edited = project.read(`pl/${name}`)
    project.edit(`docs/${name}`, 'Dogs', 'Cats')

    expect(await translate()).toMatchObject({ exitCode: 0, sent: ['Cats ride free.'], reviews: [] })
    expect(project.read(`pl/${name}`)).toBe(edited.replace(accent('Dogs'), accent('Cats')))
    expect(await project.json('check')).toMatchObject({ passed: true })
  },
)

it("charges one paragraph for one inserted at the top, and keeps a person's note, split and deletion", async () => {
  const paragraphs = Array.from({ length: 60 }, (_, at) => `Berth ${at} is free. Ask at the office.`)
  const { project, translate } = await setUp({ 'docs/a.md': `${paragraphs.join('\n\n')}\n` })
  await translate()

  project.edit('pl/a.md', accent('Berth 0'), `Uwaga tłumacza.\n\n${accent('Berth 0')}`)
  project.edit('pl/a.md', accent('7 is free. '), `${accent('7 is free.')}\n\n`)
  project.edit('pl/a.md', `${accent(paragraphs[30]!)}\n\n`, '')
  const edited = project.read('pl/a.md')
  project.edit('docs/a.md', 'Berth 0', 'Welcome to the harbour.\n\nBerth 0')

  expect((await translate()).sent).toEqual(['Welcome to the harbour.'])
  expect(project.read('pl/a.md')).toBe(edited.replace('\n\n', `\n\n${accent('Welcome to the harbour.')}\n\n`))
  expect((await translate()).sent).toEqual([])
})

it('keeps a paragraph that changed in both files, and reports it', async () => {
  const { project, translate } = await setUp({ 'docs/a.md': prose })
  await translate()
  project.edit('docs/a.md', 'a rope', 'a lamp')
  project.edit('pl/a.md', accent('Bring a rope.'), 'Weź lampę.')

  expect(await translate()).toMatchObject({ sent: [], reviews: [{ code: 'BOTH_CHANGED', file: 'pl/a.md', line: 3 }] })
  expect(project.read('pl/a.md')).toContain('Weź lampę.')
})

it('leaves alone a page that it cannot align, and one whose source is malformed', async () => {
  const targets = { 'pl/a.md': '- Raz\n- Dwa\n', 'pl/b.mdx': 'Raz\n' }
  const { project, translate } = await setUp({ 'docs/a.md': prose, 'docs/b.mdx': 'One\n\n<Box>\n', ...targets })

  expect(await translate()).toMatchObject({
    exitCode: 1,
    reviews: [{ code: 'ALIGNMENT_IN_DOUBT', file: 'pl/a.md' }],
    problems: [{ code: 'FILE_MALFORMED', file: 'docs/b.mdx', line: 3 }],
  })
  expect(project.snapshot()).toMatchObject(targets)
})

it('translates a target that is a copy of its source', async () => {
  const page = `${prose}\nSee ![a map](map.png) too.\n`
  const { project, translate } = await setUp({ 'docs/a.md': page, 'pl/a.md': page })
  await translate()

  expect(project.read('pl/a.md')).toBe(`${accent(prose)}\nSéé ![á máp](../docs/map.png) tóó.\n`)
})

it('writes no page with a gap, and asks only for the gap later', async () => {
  const { project, provider, translate } = await setUp({ 'docs/a.md': prose }, { poison: 'rope' })
  expect((await translate()).exitCode).toBe(1)
  expect(existsSync(project.path('pl/a.md'))).toBe(false)

  provider.options.poison = ''
  expect(await translate()).toMatchObject({ exitCode: 0, sent: ['Bring a rope.'] })
})

it('restores masked markup, and the page compiles as MDX with its heading link', async () => {
  const { project, translate } = await setUp({
    'docs/a.mdx': '## Setup\n\nStart here.<br /> See [setup](./a.mdx), [go](#setup)\n',
  })
  await translate()

  const page = project.read('pl/a.mdx')
  expect(page).toBe('## Sétúp<a id="setup"></a>\n\nStárt héré.<br /> Séé [sétúp](./a.mdx), [gó](#setup)\n')
  expect(String(await compile(page))).toContain('id: "setup"')
})

it('keeps front matter valid around a protected term', async () => {
  const { project, translate } = await setUp(
    { 'docs/a.md': '---\ntitle: "Acme guide"\n---\n' },
    { answer: ({ texts }) => texts.map((text) => text.replace(' guide', ': "poradnik"')) },
    { glossary: { keep: ['Acme'] } },
  )
  await translate()

  expect(parse(project.read('pl/a.md').split('---')[1]!)).toEqual({ title: 'Acme: "poradnik"' })
})

it("keeps a reply's code fence out of the page, and a page's fences whole", async () => {
  const fence = '````md\n```js\nhello()\n```\n````\n'
  const { project, translate } = await setUp(
    { 'docs/a.md': '# Hello\n', 'docs/b.md': `Hello\n\n${fence}` },
    { answer: ({ texts }) => texts.map(() => '```markdown\nHallo\n```') },
    { batch: { strings: 1, bytes: 100 } },
  )
  await translate()

  expect([project.read('pl/a.md'), project.read('pl/b.md')]).toEqual(['# Hallo\n', `Hallo\n\n${fence}`])
})

it('keeps three cues and their times when a sentence spans two', async () => {
  const cues = (texts: string[]) => texts.map((text, at) => cue(at + 1, text)).join('\n')
  const { project, translate } = await setUp(
    { 'docs/a.srt': cues(['We walked to', 'the old mill.', 'It rained.']) },
    { answer: ({ texts }) => texts.map((text) => (text.includes('mill') ? 'Poszliśmy do starego młyna.' : 'Padało.')) },
  )

  expect((await translate()).sent.sort()).toEqual(['It rained.', 'We walked to the old mill.'])
  expect(project.read('pl/a.srt')).toBe(cues(['Poszliśmy', 'do starego młyna.', 'Padało.']))
})

it('does not take the pages of a language that is no target for sources', async () => {
  const project = new Project({ 'docs/a.md': prose, 'docs/de/a.md': 'Boote.\n' })
  await project.json('init', '--locale', 'pl', '--model', 'pseudo')
  await project.json('translate')

  expect(existsSync(project.path('docs/pl/a.md'))).toBe(true)
  expect(existsSync(project.path('docs/pl/de'))).toBe(false)
})

it("keeps the pseudo model's brackets inside a tag's attributes", async () => {
  const page = '<Card title="Boats" label="Big" />\n\n<Tab label="Sail">Wind is free</Tab>\n'
  const { project, translate } = await setUp({ 'docs/a.mdx': page }, {}, { model: 'pseudo' })
  await translate()

  expect(project.read('pl/a.mdx')).toMatch(/^<Card title="⟦[^"]+" label="[^"]+⟧" \/>\n/)
  await compile(project.read('pl/a.mdx'))
})
