import { expect, it } from 'vitest'
import { catalog, catalogProject } from '../../support/catalogs.js'

it.each([
  ['a.pot', catalog(['Open'])],
  ['a.yml', 'open: Open\n'],
  ['a.properties', 'open=Open\n'],
  ['a.md', 'Open\n'],
  ['a.txt', 'Open\n'],
])('an empty %s is taken for a failed export, not for the end of every unit', async (name, text) => {
  const { project, run } = await catalogProject([], {
    settings: { sources: { 'en/*': '{locale}/' } },
    files: { [`en/${name}`]: text },
  })
  await run()
  project.write(`en/${name}`, '\uFEFF\r\n')
  const before = project.snapshot()

  expect((await run()).reviews).toMatchObject([{ message: expect.stringContaining('the source is empty') }])
  expect(project.snapshot()).toEqual(before)
})
