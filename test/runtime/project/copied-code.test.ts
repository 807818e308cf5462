// Code is copied, so what it says in the source's language needs a person.
import { expect, it } from 'vitest'
import { perform } from '../../../src/runtime/core/operation.js'
import { approveUnits, editUnits } from '../../../src/runtime/runs/review/operations.js'
import { adopted } from './team.js'

const INDEX = `import kit from 'kit/locale/en_US'
import { enGB } from 'dates/locale'
import { enable } from 'engine'
export default { kit, enGB, enable }
`
const [KIT, DATES] = ["import 'kit/locale/en_US'", "import { enGB } from 'dates/locale'"]

it.each([
  ['app.js', "export default { a: (n) => (n ? 'Some kites' : 'None'), b: lookUp('app.name'), c: 3 }\n"],
  ['app.php', "<?php return ['a' => 'Welcome to ' . NAME, 'b' => config('app.name'), 'c' => 3];\n"],
])('flags the code in %s that holds words', async (name, source) => {
  const team = await adopted({ [`en/${name}`]: source })

  expect([await team.settle(), await team.states()]).toEqual([[], { a: 'copied-code' }])
})

it("flags an import of the source's locale until it is changed or approved", async () => {
  const team = await adopted({ 'en/index.js': INDEX })
  const workspace = team.project.workspace()
  expect(await team.states()).toEqual({ [KIT]: 'copied-import', [DATES]: 'copied-import' })

  const { refused } = await perform(workspace, editUnits, { paths: ['de/index.js'], keys: [KIT], text: ['Other'] })
  expect(refused).toMatchObject([{ message: 'An import has to be changed in the file.' }])

  team.project.edit('de/index.js', 'en_US', 'de_DE')
  await team.settle()
  expect(await team.states()).toEqual({ [DATES]: 'copied-import' })

  await perform(workspace, approveUnits, { keys: [DATES] })
  await team.settle()
  expect(await team.states()).toEqual({})
})

it('flags the copied parts of a page whose words readers see', async () => {
  const shown = ['sidebar: { label: First steps }', '<Card title="Get started" icon={rocket} />']
  const others = '<Chart data={rows} />\n\n```\n<Card title="An example" />\n```'
  const team = await adopted({
    'en/a.md': `---\n${shown[0]}\ntags: [kites]\n---\n\nFly.\n\n${shown[1]}\n\n${others}\n`,
  })
  await team.settle()

  expect((await team.units()).filter(({ flag }) => flag === 'copied-code').map(({ source }) => source)).toEqual(shown)
})
