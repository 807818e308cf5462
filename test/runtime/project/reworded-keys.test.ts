// Where a key is made from its source text, an edit of the text is still a change of one message.
import { createHash } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { catalog } from '../../support/catalogs.js'
import { adopted } from './team.js'

type Pairs = [source: string, translation?: string][]

const BEFORE: Pairs = [
  ['We open at nine', 'Ab neun sind wir da'],
  ['Select all kites', 'Alle Drachen markieren'],
  ['Grand total:', 'Endsumme:'],
  ['Feed the cat', 'Katze füttern'],
]
const AFTER: Pairs = [['We open at ten'], ['Select All Kites…'], ['Grand total: '], ['Walk a dog']]
const idOf = (text: string) => createHash('sha1').update(text).digest('hex')
const element = (name: string, text?: string) => (text ? `<${name}>${text}</${name}>` : '')

const FORMATS: Record<string, (pairs: Pairs) => string> = {
  json: (pairs) => JSON.stringify(Object.fromEntries(pairs.map(([key, text = key]) => [key, text])), null, 2),
  strings: (pairs) => pairs.map(([key, text = key]) => `"${key}" = "${text}";\n`).join(''),
  xlf: (pairs) =>
    `<xliff version="1.2"><file source-language="en" original="app"><body>\n${pairs
      .map(
        ([key, text]) =>
          `<trans-unit id="${idOf(key)}">${element('source', key)}${element('target', text)}</trans-unit>\n`,
      )
      .join('')}</body></file></xliff>\n`,
  ts: (pairs) =>
    `<!DOCTYPE TS>\n<TS version="2.1"><context><name>Shop</name>\n${pairs
      .map(([key, text]) => `<message>${element('source', key)}${element('translation', text)}</message>\n`)
      .join('')}</context></TS>\n`,
  po: (pairs) => catalog([]) + pairs.map(([key, text = '']) => `\nmsgid "${key}"\nmsgstr "${text}"\n`).join(''),
}

describe.each(Object.entries(FORMATS))('a reworded key in .%s', (extension, spell) => {
  const [source, output] = [`en/app.${extension}`, `de/app.${extension}`]
  const original = spell(BEFORE.map(([key]) => [key]))

  async function reworded() {
    const team = await adopted({ [source]: original, [output]: spell(BEFORE) })
    team.write({ [source]: spell(AFTER) })

    const bySource = async () =>
      Object.fromEntries((await team.units()).map((unit) => [unit.source, [unit.flag ?? unit.state, unit.translation]]))
    return { ...team, bySource }
  }

  it("keeps a person's text or flags what replaces it, and can restore it", async () => {
    const team = await reworded()
    const { stdout } = await team.project.run('translate', '--dry-run')
    expect(stdout).toContain("2 people's texts would be replaced")

    expect(await team.settle()).toEqual(['We open at ten', 'Walk a dog'])
    expect(await team.bySource()).toEqual({
      'We open at ten': ['source-changed', expect.any(String)],
      'Select All Kites…': ['source-retouched', 'Alle Drachen markieren'],
      'Grand total: ': ['approved', 'Endsumme: '],
      'Walk a dog': ['machine', expect.any(String)],
    })

    await team.project.run('review', 'restore')
    expect((await team.bySource())['We open at ten']).toEqual(['approved', 'Ab neun sind wir da'])
  })

  it('gives every text back when the edit is reverted', async () => {
    const team = await reworded()
    await team.run()
    team.write({ [source]: original })

    expect(await team.settle()).toEqual([])
    expect(await team.bySource()).toMatchObject(
      Object.fromEntries(BEFORE.map(([key, text]) => [key, [expect.any(String), text]])),
    )
  })
})

it('keeps the old entry while its reworded message waits for a model', async () => {
  const team = await adopted({
    'en/app.json': { 'We open at nine': 'We open at nine', 'Total:': 'Total:' },
    'de/app.json': { 'We open at nine': 'Ab neun', 'Total:': 'Summe:' },
  })
  team.write({ 'en/app.json': { 'We open at ten': 'We open at ten', 'Total: ': 'Total: ', New: 'New' } })
  await team.project.run('translate', '--model', 'pseudo')

  expect(team.json()).toMatchObject({ 'We open at nine': 'Ab neun', 'Total: ': 'Summe: ' })
  await team.settle()
  expect(await team.states()).toEqual({ 'We open at ten': 'source-changed', 'Total: ': 'approved', New: 'machine' })
})

it('follows a key that is renamed to its text, with no flag', async () => {
  const team = await adopted({ 'en/app.json': { save: 'Save', open: 'Open' }, 'de/app.json': { save: 'Sichern' } })
  team.write({ 'en/app.json': { Save: 'Save', Open: 'Open' } })

  expect([await team.settle(), await team.states()]).toEqual([[], { Save: 'approved', Open: 'machine' }])
})
