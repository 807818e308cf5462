import { rmSync } from 'node:fs'
import { expect, it } from 'vitest'
import { builtin } from '../../../src/plugins/builtin.js'
import { catalogProject, SETTINGS } from '../../support/catalogs.js'
import { l10n } from '../../support/project.js'

const ICU_RULE = { sources: { 'po/*.pot': { output: 'po/{locale}/{basename}.po', syntax: 'icu' } } }

it('loads only the syntaxes that its messages have, and none when there is nothing to do', async () => {
  const loaded: string[] = []
  const syntaxes = builtin.syntaxes!.map((entry) => ({
    ...entry,
    load() {
      loaded.push(entry.name)
      return entry.load()
    },
  }))
  const options = { plugins: [{ ...builtin, syntaxes }] }
  const { project, run } = await catalogProject([{ id: 'Hi %s', comments: ['#, c-format'] }, 'Bye'])

  await run({}, options)
  expect(loaded.splice(0).sort()).toEqual(['c', 'general'])

  rmSync(project.path('.dragoman/state'), { recursive: true })
  await run({}, options)
  expect(loaded).toEqual([])
})

it('keeps its checkpoints when the syntax becomes known, unless they are broken under it', async () => {
  const asked: string[] = []
  const answer = ({ texts }: { texts: string[] }) => {
    asked.push(...texts)
    return texts.map((text) => text.replace('Of ', "D'").replace('Hi', 'Salut'))
  }
  const { project, run, german } = await catalogProject(['Of {name}', 'Hi {name}'], { provider: { answer } })
  await run()

  for (const path of ['po/de', '.dragoman/locks']) rmSync(project.path(path), { recursive: true })
  project.write('L10N.md', l10n({ ...SETTINGS, ...ICU_RULE }))
  await run()

  expect(asked).toEqual(['Of {name}', 'Hi {name}', 'Of {name}'])
  expect(german()).toEqual({ 'Of {name}': ["D''{name}"], 'Hi {name}': ['Salut {name}'] })
})
