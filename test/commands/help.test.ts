import { expect, it } from 'vitest'
import { Project } from '../support/project.js'

it.each([
  ['tranlsate docs', 'Did you mean `dragoman translate`?'],
  ['runs lsit', 'Did you mean `dragoman runs list`?'],
  ['run show', 'Did you mean `dragoman runs show`?'],
  ['dance', '`dragoman --help` lists the commands.'],
])('`dragoman %s` gets a suggestion', async (typed, hint) => {
  expect(await new Project().json(...typed.split(' '))).toMatchObject({
    exitCode: 2,
    error: { code: 'COMMAND_NOT_FOUND', hint },
  })
})

it('makes a completion script that knows the commands and their flags', async () => {
  const project = new Project()
  Object.assign(project.env, { XDG_CACHE_HOME: project.root, SHELL: '/bin/bash' })

  expect((await project.run('autocomplete', 'bash')).exitCode).toBe(0)
  expect(project.read('dragoman/autocomplete/functions/bash/dragoman.bash')).toMatch(/^translate .*--publish/m)
})
