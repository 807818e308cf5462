// Every format with keys, through the built command.
import { existsSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { l10n, Project } from '../../../support/project.js'
import { simulator } from '../../../support/provider.js'
import { accent } from '../../../support/simulator.js'

type Build = (first: string, second: string) => string

const xliff = (version: string, file: string) => `<xliff version="${version}">\n<file>\n${file}</file>\n</xliff>\n`
const stringUnit = (value: string) => ({ localizations: { en: { stringUnit: { state: 'translated', value } } } })
const formatKey = (key: string, text: string) =>
  `<key>${key}</key>\n<dict><key>NSStringLocalizedFormatKey</key><string>${text}</string></dict>\n`

const BUILDERS: Record<string, Build> = {
  'app.json': (a, b) => `{\n  "a": "${a}",\n  "b": "${b}"\n}\n`,
  'app.arb': (a, b) => `{\n  "@@locale": "en",\n  "a": "${a}",\n  "@a": {},\n  "b": "${b}"\n}\n`,
  'app.yml': (a, b) => `en:\n  a: ${a}\n  b: ${b}\n`,
  'app.properties': (a, b) => `# Café ł\na=${a}\nb=${b}\n`,
  'app.ftl': (a, b) => `a = ${a}\n    .title = ${b}\n`,
  'strings.xml': (a, b) =>
    `<resources>\n  <string name="a">${a}</string>\n  <string name="b">${b}</string>\n</resources>\n`,
  'app.strings': (a, b) => `"a" = "${a}";\n"b" = "${b}";\n`,
  'app.stringsdict': (a, b) => `<plist>\n<dict>\n${formatKey('a', a)}${formatKey('b', b)}</dict>\n</plist>\n`,
  'app.xcstrings': (a, b) =>
    JSON.stringify({ sourceLanguage: 'en', strings: { a: stringUnit(a), b: stringUnit(b) } }, null, 2),
  'app.resx': (a, b) =>
    `<root>\n<data name="a"><value>${a}</value></data>\n<data name="b"><value>${b}</value></data>\n</root>\n`,
  'app.php': (a, b) => `<?php return [\n  'a' => '${a}',\n  'b' => '${b}',\n];\n`,
  'app.js': (a, b) => `export default {\n  a: '${a}',\n  b: '${b}',\n}\n`,
  'app.toml': (a, b) => `a = "${a}"\n\n[b]\nother = "${b}"\n`,
  'old.xlf': (a, b) =>
    xliff(
      '1.2',
      `<body>\n${[a, b].map((text, id) => `<trans-unit id="${id}"><source>${text}</source></trans-unit>\n`).join('')}</body>\n`,
    ),
  'new.xlf': (a, b) =>
    xliff(
      '2.0',
      [a, b].map((text, id) => `<unit id="${id}"><segment><source>${text}</source></segment></unit>\n`).join(''),
    ),
}

const FILES = Object.entries(BUILDERS).map(([name, build], index) => ({
  source: `en/${name}`,
  output: name.endsWith('.xcstrings') ? `en/${name}` : `pl/${name}`,
  text: build(`Open door ${index}`, `Shut gate ${index}`),
  first: `Open door ${index}`,
  second: `Shut gate ${index}`,
}))

async function setUp(files: Record<string, string | Buffer>, sources: object = { 'en/*': '{locale}/{relpath}' }) {
  const provider = await simulator()
  const settings = { source_language: 'en', targets: ['pl'], model: 'openai/sim', sources }

  return { provider, project: new Project({ 'L10N.md': l10n(settings), ...files }, provider.env) }
}

async function translated(save = (text: string) => text) {
  const files = Object.fromEntries(FILES.map(({ source, text }) => [source, save(text)]))
  const { provider, project } = await setUp(
    files,
    Object.fromEntries(FILES.map(({ source, output }) => [source, output.replace('pl/', '{locale}/')])),
  )

  expect(await project.run('translate')).toMatchObject({ exitCode: 0 })
  for (const { output, first } of FILES) expect(project.read(output)).toContain(accent(first))
  provider.reset()
  return { provider, project }
}

describe('translating files that have keys', () => {
  it("changes nothing in a second run, pays for one edited unit, and keeps a person's edit", async () => {
    const { provider, project } = await translated()
    const before = project.snapshot()

    await project.run('translate')
    expect(project.snapshot()).toEqual(before)
    expect(provider.strings()).toEqual([])

    for (const { source, output, first, second } of FILES) {
      project.edit(source, first, `${first} wide`)
      project.edit(output, accent(second), 'Zamknij furtkę')
    }
    await project.run('translate')

    expect(provider.strings().sort()).toEqual(FILES.map(({ first }) => `${first} wide`).sort())
    for (const { output, first } of FILES) {
      expect(project.read(output)).toContain(accent(`${first} wide`))
      expect(project.read(output)).toContain('Zamknij furtkę')
    }
    expect(await project.run('check')).toMatchObject({ exitCode: 0 })
  })

  it('names the file and line of a malformed source, and leaves its output as it was', async () => {
    const { project } = await translated()
    for (const { source } of FILES) project.edit(source, '\n', '\n<<<<<<< HEAD\n')
    const before = project.snapshot()

    const { exitCode, stderr } = await project.run('translate')

    expect(exitCode).toBe(1)
    for (const { source } of FILES) expect(stderr).toContain(`${source}:2:`)
    expect(project.snapshot()).toEqual(before)
  })

  it('keeps every translation when a source is emptied', async () => {
    const { project } = await translated()
    for (const { source } of FILES) project.write(source, '')
    const before = project.snapshot()

    await project.run('translate')

    expect(project.snapshot()).toEqual(before)
  })

  it('reads files with a byte order mark and CRLF', async () => {
    const { project } = await translated((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`)

    for (const { output } of FILES) expect(project.read(output)).not.toMatch(/(?<!\r)\n/)
  })

  it('reuses the translations of a renamed plural message and of moved items', async () => {
    const messages = (name: string, list: string[]) =>
      JSON.stringify({ [`${name}_one`]: 'One kite', [`${name}_other`]: '{{count}} kites', list })
    const { provider, project } = await setUp({ 'en/app.json': messages('kite', ['Red', 'Blue']) })
    await project.run('translate')
    project.edit('pl/app.json', accent('One kite'), 'Latawiec')
    project.edit('pl/app.json', accent('Red'), 'Czerwony')
    await project.run('translate')
    provider.reset()

    project.write('en/app.json', messages('toy', ['Green', 'Red', 'Blue']))
    await project.run('translate')

    const many = accent('{{count}} kites')
    expect(provider.strings()).toEqual(['Green'])
    expect(JSON.parse(project.read('pl/app.json'))).toEqual({
      ...{ toy_one: 'Latawiec', toy_few: many, toy_many: many, toy_other: many },
      list: [accent('Green'), 'Czerwony', accent('Blue')],
    })
  })

  it('leaves out a string that fails, but writes no array with a gap', async () => {
    const { provider, project } = await setUp({
      'en/a.json': '{"a":"Good","b":"Bitter"}',
      'en/b.json': '["Bitter","Good"]',
    })
    provider.options.poison = 'Bitter'

    expect(await project.run('translate')).toMatchObject({ exitCode: 1 })
    expect(JSON.parse(project.read('pl/a.json'))).toEqual({ a: accent('Good') })
    expect(existsSync(project.path('pl/b.json'))).toBe(false)
  })

  it("spells Android's folders, and reads UTF-16 strings files", async () => {
    const { project } = await setUp(
      {
        'res/values/strings.xml': BUILDERS['strings.xml']!('One', 'Two'),
        'en.lproj/A.strings': Buffer.from('\ufeff"a" = "One";\n', 'utf16le'),
      },
      { 'res/values/strings.xml': 'res/values-{locale}/strings.xml', 'en.lproj/*.strings': '{locale}.lproj/{relpath}' },
    )
    project.edit('L10N.md', '- pl', '- pt-BR')
    await project.run('translate')

    expect(project.read('res/values-pt-rBR/strings.xml')).toContain(accent('Two'))
    expect(project.read('pt-BR.lproj/A.strings')).toBe(`"a" = "${accent('One')}";\n`)
  })
})
