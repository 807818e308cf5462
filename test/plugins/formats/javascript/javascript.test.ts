import { execa } from 'execa'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { javascript } from '../../../../src/plugins/formats/javascript/index.js'
import { anyText } from '../../../../testing/damage.js'
import { l10n, Project } from '../../../support/project.js'
import { formatContract } from '../contract.js'
import { Host } from '../host.js'

const host = (locale = 'pl') => new Host({ format: javascript, path: 'en.ts', locale })
/** `#{` stands for the start of a template's placeholder. */
const code = (text: string) => text.replaceAll('#{', '${')
const load = async (text: string) => (await import(`data:text/javascript,${encodeURIComponent(text)}`)).default

const MODULE = code(`const LIMIT = 3

const messages = {
  // A greeting
  hello: 'It\\'s late',
  "two words": "Double quotes", /* Kept */
  joined: 'One ' + "long line",
  days: ['Monday', \`Tuesday\`],
  boats: (count: number) => \`You have #{count} of #{LIMIT} boats\`,
  method(name: string) {
    return \`Ahoy #{name}\`
  },
  choice: (n: number) => (n > 1 ? 'many' : 'one'),
  nested: { kite_one: 'A kite', kite_other: '{{count}} kites', limit: LIMIT, none: {} },
} as const

export default messages
`)

formatContract('JavaScript', {
  format: javascript,
  path: 'en.ts',
  build: (messages) => `export default {\n${messages.map(({ key, text }) => `  ${key}: '${text}',\n`).join('')}}\n`,
  samples: {
    new: { source: MODULE },
    begun: {
      source: MODULE,
      target: "const LIMIT = 3\nmodule.exports = { hello: \"Późno\", boats: '', method() { return '' } }",
    },
  },
  malformed: {
    'a missing comma': { text: "export default {\n  a: 'b'\n  c: 'd' }", line: 3 },
    'no object': { text: 'export default 1', line: 1 },
    'two objects': { text: 'export const a = {}\nexport const b = {}', line: 2 },
    'an object in parts': { text: "const a = { b: 'c' }\nexport default { a }", line: 2 },
  },
  nested: (depth) => `export default ${'{ a: '.repeat(depth)}'Deep'${'}'.repeat(depth)}`,
})

describe('JavaScript and TypeScript', () => {
  it('translates strings, also those that a function returns, and copies other code', () => {
    const { units } = host().read(MODULE)
    const boats = units.find(({ key }) => key === 'boats')!.forms[0]!

    expect(units.filter(({ verbatim }) => verbatim).map(({ key }) => key)).toEqual([
      'choice',
      'nested.limit',
      'nested.none',
    ])
    expect(boats.masks!.map(({ start, end }) => boats.text.slice(start, end))).toEqual(
      ['#{count}', '#{LIMIT}'].map(code),
    )
    expect(units.find(({ key }) => key === 'nested.kite_*')!.forms).toHaveLength(4)
  })

  it('writes a module that tsc accepts', async () => {
    const written = host().write(MODULE, undefined)!
    const use =
      "import pl from './pl'\nexport const shown: string[] = [pl.boats(1), pl.method('a'), pl.nested.kite_few]\n"
    const { root } = new Project({
      'pl.ts': written,
      'use.ts': use,
      'tsconfig.json': '{"compilerOptions":{"strict":true,"lib":["es5"]}}',
    })

    expect(written).toContain(code('(count: number) => `YOU HAVE #{count} OF #{LIMIT} BOATS`'))
    expect(await execa('tsc', ['--noEmit', '-p', root], { preferLocal: true })).toMatchObject({ exitCode: 0 })
  })

  it('writes any text as text, in every kind of quotes', async () => {
    const texts = [...fc.sample(anyText, { seed: 1, numRuns: 300 }), ...Array(3).fill(code('`#{process.exit()}\\'))]
    const source = `export default { a: [${texts.map((_, at) => ["'a'", '"a"', '`a`'][at % 3]).join(', ')}] }`
    const written = host().write(source, undefined, ({ key }) => [texts[Number(key.slice(2))]!])!

    expect((await load(written)).a).toEqual(texts)
  })

  it("gives a rewritten text the source's parameters", async () => {
    const source = code('export default { a: (count) => `#{count} left` }')

    for (const own of ['a: (n) => `#{n} mniej`', 'a(n) { return n ? "x" : "y" }', "a: 'Mało'"]) {
      const written = host().write(source, code(`export default { ${own} }`), () => [code('Zostało #{count}')])!
      expect((await load(written)).a(2)).toBe('Zostało 2')
    }
  })

  it('lets a translation work out a value in its own way', async () => {
    const module = (text: string) => code(`export default { off: (tenths) => \`${text}\` }`)
    const settings = { source_language: 'en', targets: ['ja'], sources: { 'en.js': '{locale}.js' } }
    const files = { 'en.js': module('#{tenths * 10}% off'), 'ja.js': module('#{tenths}割引') }

    expect(await new Project({ 'L10N.md': l10n(settings), ...files }).run('check')).toMatchObject({ exitCode: 0 })
  })

  it.each([
    'module.exports = {…}',
    'export = {…}',
    'export default defineLocale(async () => ({…}))',
    'export default {…} satisfies Messages',
    'const all: Messages = {…}; export { all as default }',
    'export const messages = Object.freeze({…})',
  ])('finds the object in %s', (module) => {
    expect(host().write(module.replace('…', "a: 'Kite'"), undefined)).toBe(module.replace('…', "a: 'KITE'"))
  })

  it.each([
    'const @ = {…}; export { @ }',
    'const @: Texts = {…}; export type Own = typeof @; export default @',
    'const all = {…}; export { all as @ }',
    "export const lang = '@'; export const fallback = 'en'; export default {…}",
    "import { en } from 'dates'; export const dates = en; export default {…}",
    'const pl = 1; const en = {…}; export default en',
  ])('gives a new module its own locale at each @ of %s', (module) => {
    const spelt = (locale: string, text: string) => module.replaceAll('@', locale).replace('…', `en: '${text}'`)
    expect(host().write(spelt('en', 'Kite'), undefined)).toBe(spelt('pl', 'KITE'))
  })

  it('renames an export or a root key that is the locale', () => {
    expect(host('pt-BR').write("export const en = { a: 'Go' }", undefined)).toBe("export const ptBR = { a: 'GO' }")
    expect(host('pt-BR').write("export default { en: { a: 'Go' } }", undefined)).toBe(
      "export default { 'pt-BR': { a: 'GO' } }",
    )
  })

  it('adds an entry after what a translation inherits, and none that needs an import which it lacks', () => {
    const source = "import { MAX } from './max'\nexport default { a: 'Add', max: MAX }"
    const target = "import en from './en'\nexport default { ...en }"

    expect(host().write(source, target)).toBe(target.replace('...en', "...en, a: 'ADD'"))
  })
})
