import { cpSync } from 'node:fs'
import { execa } from 'execa'
import { expect, it } from 'vitest'
import { l10n, Project } from '../support/project.js'
import { simulator } from '../support/provider.js'

/** With a copy of Dragoman of its own, as it has when the command is installed globally. */
function installExample(project: Project) {
  const folder = project.path('node_modules/dragoman-plugin-example')

  cpSync('examples/plugin', folder, { recursive: true })
  for (const path of ['package.json', 'dist'])
    cpSync(path, project.path(`node_modules/dragoman/${path}`), { recursive: true })
  return folder
}

it("the example's format keeps the contract, and one that adds a space does not", async () => {
  const project = new Project({})
  const runTests = () => execa('node', ['language-files.test.js'], { cwd: folder, reject: false })
  const folder = installExample(project)
  expect(await runTests()).toMatchObject({ exitCode: 0 })

  const format = 'node_modules/dragoman-plugin-example/language-files.js'
  project.write(
    format,
    project.read(format).replace('replaceValue(entry, text)', "replaceValue(entry, text.trim() + ' ')"),
  )
  expect(await runTests()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('AssertionError') })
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
  installExample(project)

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
