import { cpSync } from 'node:fs'
import { expect, it } from 'vitest'
import { languageFiles } from '../../examples/plugin/language-files.js'
import * as contracts from '../../src/runtime/contracts/index.js'
import { l10n, Project } from '../support/project.js'
import { simulator } from '../support/provider.js'
import { formatContract } from './formats/contract.js'

formatContract('the example format', {
  format: languageFiles(contracts),
  path: 'en.lang',
  build: (messages) => messages.map(({ key, text }) => `${key}=${text}\n`).join(''),
  samples: { 'with comments': { source: '# Menu\nopen=Open\nsum=a=b\n', target: '# Menü\n\nsum=A=B\n' } },
  malformed: { 'no equals sign': { text: 'a=b\nc\n', line: 2 } },
})

const settings = {
  source_language: 'en',
  targets: ['de'],
  model: 'openai/sim',
  sources: { 'en.lang': '{locale}.lang' },
}

it('a package adds a format and a check', async () => {
  const replies = [['Hallo!'], ['Hallo']]
  const sim = await simulator({ answer: () => replies.shift() })
  const project = new Project(
    { 'L10N.md': l10n({ ...settings, plugins: ['dragoman-plugin-example'] }), 'en.lang': 'hi=Hello\n' },
    sim.env,
  )
  cpSync('examples/plugin', project.path('node_modules/dragoman-plugin-example'), { recursive: true })

  expect(await project.json('translate')).toMatchObject({ exitCode: 0 })
  expect(project.read('de.lang')).toBe('hi=Hallo\n')

  project.write('en.lang', 'broken\n')
  expect(await project.json('translate')).toMatchObject({
    exitCode: 1,
    problems: [{ code: 'FILE_MALFORMED', file: 'en.lang', line: 1 }],
  })
})

it.each(['not-installed', './empty.mjs'])('a plugin that cannot be loaded is named: %s', async (name) => {
  const project = new Project({ 'L10N.md': l10n({ ...settings, plugins: [name] }), 'empty.mjs': 'export default {}' })

  expect(await project.json('status')).toMatchObject({
    exitCode: 2,
    error: { code: 'PLUGIN_INVALID', message: expect.stringContaining(name) },
  })
})
