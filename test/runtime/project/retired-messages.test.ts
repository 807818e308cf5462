// Some extractors keep an edited message as a retired one, and add its rewording with no translation.
import { describe, expect, it } from 'vitest'
import { adopted } from './team.js'

type Message = [source: string, translation?: string, isRetired?: boolean]

const BEFORE: Message[] = [
  ['We open at nine', 'Ab neun sind wir da'],
  ['Select all kites', 'Alle Drachen markieren'],
  ['Grand total:', 'Endsumme:'],
  ['Feed the cat', 'Katze füttern'],
]
const RETIRED = BEFORE.map(([source, text]): Message => [source, text, true])
const ADDED: Message[] = [['Walk a dog'], ['Grand total: '], ['Select All Kites…'], ['We open at ten']]

function qtMessage([source, text = '', isRetired]: Message) {
  const type = isRetired ? ' type="vanished"' : text ? '' : ' type="unfinished"'
  return `<message><source>${source}</source><translation${type}>${text}</translation></message>\n`
}

function appleString([source, value, isRetired]: Message) {
  const localizations = value && { de: { stringUnit: { state: 'translated', value } } }
  return [source, { extractionState: isRetired ? 'stale' : undefined, localizations }]
}

describe.each([
  {
    path: 'app_de.ts',
    settings: { sources: undefined, catalogs: ['app_{locale}.ts'] },
    spell: (messages: Message[]) =>
      `<!DOCTYPE TS>\n<TS version="2.1" language="de"><context><name>Shop</name>\n${messages.map(qtMessage).join('')}</context></TS>\n`,
  },
  {
    path: 'App.xcstrings',
    settings: { sources: { 'App.xcstrings': 'App.xcstrings' } },
    spell: (messages: Message[]) => ({ sourceLanguage: 'en', strings: Object.fromEntries(messages.map(appleString)) }),
  },
])('a retired message in $path', ({ path, settings, spell }) => {
  it("keeps a person's text or flags what replaces it, and can restore it", async () => {
    const team = await adopted({ [path]: spell(BEFORE) }, settings)
    const bySource = async () =>
      Object.fromEntries((await team.units()).map((unit) => [unit.source, [unit.flag ?? unit.state, unit.translation]]))
    team.write({ [path]: spell([...RETIRED, ...ADDED]) })

    expect((await team.settle()).sort()).toEqual(['Walk a dog', 'We open at ten'])
    expect(await bySource()).toEqual({
      'We open at ten': ['source-changed', expect.any(String)],
      'Select All Kites…': ['source-retouched', 'Alle Drachen markieren'],
      'Grand total: ': ['approved', 'Endsumme: '],
      'Walk a dog': ['machine', expect.any(String)],
    })
    expect(team.project.read(path)).toContain('Katze füttern')

    await team.project.run('review', 'restore')
    expect((await bySource())['We open at ten']).toEqual(['approved', 'Ab neun sind wir da'])
  })

  it('is not followed once a run has seen it retired', async () => {
    const team = await adopted({ [path]: spell([...BEFORE, ['Help', 'Hilfe']]) }, settings)
    team.write({ [path]: spell([...RETIRED, ['Help', 'Hilfe']]) })
    await team.run()
    team.write({ [path]: spell([...RETIRED, ['Help', 'Hilfe'], ['We open at ten']]) })
    await team.run()

    expect(Object.values(await team.states()).sort()).toEqual(['approved', 'machine'])
  })
})
