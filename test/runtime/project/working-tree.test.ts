import { symlinkSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { saveOver } from '../../../src/runtime/project/delivery/destination.js'
import { workingTree } from '../../../src/runtime/project/delivery/working-tree.js'
import { Project, temporaryFolder } from '../../support/project.js'

const delivery = {
  locale: 'de',
  output: { path: 'de/app.txt', bytes: Buffer.from('new') },
  lock: { path: 'app.lock', text: 'final', interim: 'both' },
}

describe('saving', () => {
  it('replaces an output that is as it was read', async () => {
    const project = new Project({ 'de/app.txt': 'old' })
    await saveOver(workingTree(project.root, {}), { path: 'de/app.txt', bytes: Buffer.from('old') }, delivery)

    expect(project.snapshot()).toEqual({ 'de/app.txt': 'new', 'app.lock': 'final' })
  })

  it('keeps an edit that is made while it waits for the disk', async () => {
    const project = new Project({ 'de/app.txt': 'old' })
    const saving = saveOver(workingTree(project.root, {}), { path: 'de/app.txt', bytes: Buffer.from('old') }, delivery)
    project.write('de/app.txt', 'edited')

    await expect(saving).rejects.toMatchObject({ code: 'OUTPUT_CHANGED' })
    expect(project.snapshot()).toEqual({ 'de/app.txt': 'edited', 'app.lock': 'both' })
  })

  it('leaves no trace beside a file that appears while a new output waits for the disk', async () => {
    const project = new Project()
    const saving = saveOver(workingTree(project.root, {}), { path: 'de/app.txt', bytes: undefined }, delivery)
    project.write('de/app.txt', 'by hand')

    await expect(saving).rejects.toMatchObject({ code: 'OUTPUT_CHANGED' })
    expect(project.snapshot()).toEqual({ 'de/app.txt': 'by hand' })
  })

  it('follows no link that has appeared since the folder was read', async () => {
    const project = new Project()
    const tree = workingTree(project.root, {})
    tree.read('de/app.txt')
    symlinkSync(temporaryFolder(), project.path('de'))

    await expect(tree.save(delivery, () => {})).rejects.toMatchObject({ code: 'PATH_OUTSIDE_PROJECT' })
  })
})

describe('reading', () => {
  const linked = () => {
    const project = new Project({ 'real/a.txt': 'inside', '.git/config': 'own' })
    const outside = new Project({ 'a.txt': 'outside' })
    const links = {
      folder: 'real',
      'file.txt': 'real/a.txt',
      out: outside.root,
      'out.txt': outside.path('a.txt'),
      git: '.git',
      'nowhere.txt': 'missing',
    }

    for (const [path, target] of Object.entries(links)) symlinkSync(target, project.path(path))
    return workingTree(project.root, {})
  }

  it.each(['real/a.txt', 'folder/a.txt', 'file.txt'])('finds %s', (path) => {
    expect(String(linked().read(path))).toBe('inside')
  })

  it.each(['out/a.txt', 'out/new/a.txt', 'out.txt', 'git/config', '.GIT/config', 'nowhere.txt', 'real/../../a', '/a'])(
    'refuses %s',
    (path) => {
      expect(() => linked().read(path)).toThrow(expect.objectContaining({ code: 'PATH_OUTSIDE_PROJECT' }))
    },
  )
})
