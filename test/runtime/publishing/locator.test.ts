import { symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { projectPath, resolveInside } from '../../../src/runtime/core/files/inside.js'
import { locatorFor } from '../../../src/runtime/publishing/locator.js'
import { Project } from '../../support/project.js'

function outcomeOf(find: () => string) {
  try {
    return find()
  } catch (error) {
    return (error as { code: string }).code
  }
}

test.each(['', 'web/'])('a path is where following its links leads, under %j', (prefix) => {
  const project = new Project({ 'real/real/file': '', '.git/file': '' })
  const links = {
    link: 'real',
    'real/link': '..',
    top: '.',
    out: '..',
    'real/file': 'real/file',
    gone: 'new',
    git: '.git',
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, project.path(name))

  const locate = locatorFor(project.root, prefix)
  const folder = fc.constantFrom('real', 'link', 'top', 'out', 'gone', 'git', 'new', '..')

  fc.assert(
    fc.property(fc.array(folder, { maxLength: 3 }), fc.constantFrom('file', 'new'), (folders, name) => {
      const path = [...folders, name].join('/')
      const expected = outcomeOf(() => prefix + projectPath(project.root, resolveInside(project.root, path)))

      expect(outcomeOf(() => locate(path))).toBe(expected)
    }),
  )
})
