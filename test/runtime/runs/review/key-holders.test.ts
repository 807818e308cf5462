import { afterEach, expect, it, vi } from 'vitest'
import { gettext } from '../../../../src/plugins/formats/gettext/index.js'
import { perform } from '../../../../src/runtime/core/operation.js'
import { approveUnits, listUnits } from '../../../../src/runtime/runs/review/operations.js'
import { catalog, catalogProject } from '../../../support/catalogs.js'

async function translated() {
  const setUp = await catalogProject(['Open', { id: 'Close', context: 'door' }], {
    files: { 'po/menu.pot': catalog(['Open', 'Quit']), 'po/help.pot': catalog(['Help']) },
  })
  await setUp.run()

  const filesWith = async (...keys: string[]) =>
    (await perform(setUp.project.workspace(), listUnits, { keys, order: 'file' })).units.map(({ file }) => file)
  return { ...setUp, filesWith }
}

afterEach(() => vi.restoreAllMocks())

it('parses only the files that have a named key', async () => {
  const { project } = await translated()
  const parse = vi.spyOn(gettext, 'parse')
  const { units } = await perform(project.workspace(), approveUnits, { keys: ['Quit', 'door | Close'] })

  expect(units.map(({ file, state }) => [file, state])).toEqual([
    ['po/de/app.po', 'approved'],
    ['po/de/menu.po', 'approved'],
  ])
  expect(parse.mock.calls.filter(([, { path }]) => path.includes('help'))).toEqual([])
})

it('finds a key in every file, also in one that no run has seen it in', async () => {
  const { project, filesWith } = await translated()
  project.write('po/help.pot', catalog(['Help', 'Open']))

  expect(await filesWith('Open')).toEqual(['po/de/app.po', 'po/de/help.po', 'po/de/menu.po'])
  expect(await filesWith('Qu*')).toEqual(['po/de/menu.po'])
})
