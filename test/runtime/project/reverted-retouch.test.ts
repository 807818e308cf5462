import { describe, expect, it } from 'vitest'
import { adopted } from './team.js'

const texts = (source: string, target?: string) =>
  `<source>${source}</source>${target ? `<target>${target}</target>` : ''}`

describe.each(
  Object.entries({
    '1.2': (inner: string) =>
      `<xliff version="1.2"><file source-language="en" original="app"><body><trans-unit id="all">${inner}</trans-unit></body></file></xliff>\n`,
    '2.0': (inner: string) =>
      `<xliff version="2.0" srcLang="en"><file id="app"><unit id="all"><segment>${inner}</segment></unit></file></xliff>\n`,
  }),
)('a change of case in XLIFF %s', (_, spell) => {
  it.each([false, true])('leaves no flag or mark once it is reverted (approved meanwhile: %s)', async (approves) => {
    const original = { 'en/app.xlf': spell(texts('Select all')) }
    const team = await adopted({ ...original, 'de/app.xlf': spell(texts('Select all', 'Alles markieren')) })

    team.write({ 'en/app.xlf': spell(texts('Select All')) })
    await team.settle()
    expect(Object.values(await team.states())).toEqual(['source-retouched'])
    if (approves) await team.project.run('review', 'approve')

    team.write(original)
    expect(await team.settle()).toEqual([])
    expect(Object.values(await team.states())).toEqual(['approved'])
    expect(team.project.read('de/app.xlf')).toMatch(/<source>Select all<.*Alles markieren/)
    expect(team.project.read('de/app.xlf')).not.toMatch(/review/)
  })
})
