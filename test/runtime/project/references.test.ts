// A translator may make one entry depend on another where the source does not.
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { catalogProject } from '../../support/catalogs.js'
import { accent } from '../../support/simulator.js'

async function adopted(extension: string, source: string, german: string) {
  const { project, run } = await catalogProject([], {
    settings: { sources: { 'en/*': '{locale}/' } },
    files: { [`en/app.${extension}`]: source, [`de/app.${extension}`]: german },
  })
  await run()

  return async (from: string, to: string) => {
    project.edit(`en/app.${extension}`, from, to)
    expect(await run()).toMatchObject({ exitCode: 0, problems: [] })
    return project.read(`de/app.${extension}`)
  }
}

it.each([
  ['reworded', 'save: Discard everything\n', { save: accent('Discard everything') }],
  ['removed', '', {}],
])("keeps the text of a translator's YAML alias when its anchor is %s", async (_, replacement, rest) => {
  const edit = await adopted('yml', 'save: Save\nsubmit: Submit\n', 'save: &save Speichern\nsubmit: *save\n')

  expect(parse(await edit('save: Save\n', replacement))).toEqual({ ...rest, submit: 'Speichern' })
})

it('keeps a Fluent term for as long as a translation uses it, and the terms that it uses', async () => {
  const terms = '-maker = Acme\n-brand = { -maker } Shop\n'
  const edit = await adopted('ftl', `${terms}hi = Hello\nbye = Bye\n`, `${terms}hi = Hallo von { -brand }\nbye = Ade\n`)

  expect(await edit(terms, '')).toBe(`${terms}hi = Hallo von { -brand }\nbye = Ade\n`)
  expect(await edit('hi = Hello\n', '')).toBe('bye = Ade\n')
})
