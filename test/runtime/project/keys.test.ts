// The `keys` setting, through the built command.
import { describe, expect, it } from 'vitest'
import { keyRules } from '../../../src/runtime/core/config/keys.js'
import { l10n, Project } from '../../support/project.js'
import { simulator } from '../../support/provider.js'
import { accent } from '../../support/simulator.js'

const SETTINGS = {
  source_language: 'en',
  targets: ['de'],
  model: 'openai/sim',
  sources: { 'en.json': '{locale}.json' },
}

async function setUp(source: object, keys?: object, options = {}) {
  const provider = await simulator(options)
  const project = new Project(
    { 'L10N.md': l10n({ ...SETTINGS, keys }), 'en.json': JSON.stringify(source) },
    provider.env,
  )
  const setKeys = (changed?: object) => project.write('L10N.md', l10n({ ...SETTINGS, keys: changed }))

  return { provider, project, setKeys, output: () => JSON.parse(project.read('de.json')) }
}

it.each([
  ['**.url', ['url', 'a.url', 'a.b.url'], ['curl', 'url.a']],
  ['brand.*', ['brand.name', 'brand.a/b'], ['brand', 'brand.a.b']],
  ['legal.**', ['legal', 'legal.a.b'], ['legally']],
  ['a.**.z', ['a.z', 'a.b.c.z'], ['az']],
  ['Save (*)?', ['Save (all\nfiles)?'], ['Save all']],
])('matches keys with %s', (glob, matching, others) => {
  expect([...matching, ...others].filter(keyRules([{ copy: [glob] }]).isCopied)).toEqual(matching)
})

describe('keys', () => {
  it("copies over a model's text and not over a person's, and translates again when the setting goes", async () => {
    const { provider, project, setKeys, output } = await setUp({ a: { font: 'sans' }, b: { font: 'serif' } })
    await project.run('translate')
    project.edit('de.json', accent('serif'), 'fraktur')
    expect(await project.run('check')).toMatchObject({ exitCode: 0 })

    setKeys({ copy: '**.font' })
    provider.reset()
    expect(await project.run('check')).toMatchObject({ exitCode: 1 })
    await project.run('translate')
    expect(output()).toEqual({ a: { font: 'sans' }, b: { font: 'fraktur' } })
    expect(provider.strings()).toEqual([])

    setKeys(undefined)
    await project.run('translate')
    expect(output()).toEqual({ a: { font: accent('sans') }, b: { font: 'fraktur' } })
  })

  it('never writes, drops or counts what is ignored, and leaves no gap in a list', async () => {
    const { project, setKeys, output } = await setUp({ legal: { old: 'Old terms' }, hi: 'Hello' })
    await project.run('translate')

    setKeys({ ignore: ['legal.**', 'days.0'] })
    project.write('en.json', JSON.stringify({ legal: { new: 'New terms' }, hi: 'Hello', days: ['None', 'Monday'] }))
    expect(await project.run('translate')).toMatchObject({ exitCode: 0 })
    await project.run('prune')

    expect(output()).toEqual({
      legal: { old: accent('Old terms') },
      hi: accent('Hello'),
      days: ['None', accent('Monday')],
    })
    expect(await project.run('check')).toMatchObject({ exitCode: 0 })
  })

  it("adds a rule's settings to the document's, in any format", async () => {
    const provider = await simulator()
    const catalogs = [{ pattern: 'po/{locale}.po', keys: { ignore: ['Quit'] } }]
    const po = ['Quit', 'Kite Pro', 'Open'].map((id) => `msgid "${id}"\nmsgstr ""\n`).join('\n')
    const settings = { ...SETTINGS, sources: undefined, catalogs, keys: { copy: ['Kite *'] } }
    const project = new Project({ 'L10N.md': l10n(settings), 'po/de.po': po }, provider.env)
    await project.run('translate')

    expect(provider.strings()).toEqual(['Open'])
    expect(project.read('po/de.po')).toContain('msgstr "Kite Pro"')
  })

  it('tells the model the note and the limit, and asks again for a text that is too long', async () => {
    const replies = ['Viel zu langer Reiter', 'Reiter']
    const keys = { notes: { 'tabs.*': 'a tab' }, max_length: { 'tabs.*': 8 } }
    const { provider, project, output } = await setUp({ tabs: { a: 'Tab' } }, keys, {
      answer: () => [replies.shift()],
    })

    expect(await project.run('translate')).toMatchObject({ exitCode: 0 })
    expect(output()).toEqual({ tabs: { a: 'Reiter' } })
    expect(JSON.stringify(provider.ledger.billed[0]!.items)).toMatch(/a tab.*At most 8 characters/)
  })

  it("has a model's text made again once it is too long, and reports a person's", async () => {
    let reply = 'Ein langer Reiter'
    const { project, setKeys, output } = await setUp({ a: 'Tab', b: 'Page' }, undefined, { answer: () => [reply] })
    project.write('de.json', '{ "b": "Eine lange Seite" }')
    await project.run('translate')

    setKeys({ max_length: { '*': 8 } })
    reply = 'Reiter'
    await project.run('translate')
    const { exitCode, stdout } = await project.run('check', '--json')

    expect(output()).toEqual({ a: 'Reiter', b: 'Eine lange Seite' })
    expect(exitCode).toBe(1)
    expect(JSON.parse(stdout).problems).toMatchObject([{ check: 'max-length', key: 'b' }])
  })
})
