// Windows is played here: the system's rename fails as it does while a virus scanner holds the file.
import { renameSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { afterEach, expect, it, vi } from 'vitest'
import { writeAtomically, writeInBackground } from '../../../../src/runtime/core/files/atomic.js'
import { renameInBackground } from '../../../../src/runtime/core/files/rename.js'
import { Project } from '../../../support/project.js'

vi.mock('node:fs', { spy: true })
vi.mock('node:fs/promises', { spy: true })

function inUse(): never {
  throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' })
}

function on(platform: NodeJS.Platform) {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)
  return new Project({ file: 'old' })
}

afterEach(() => {
  vi.restoreAllMocks()
  vi.resetAllMocks()
})

it('replaces a file once Windows lets go of it', () => {
  const project = on('win32')
  vi.mocked(renameSync).mockImplementationOnce(inUse).mockImplementationOnce(inUse)

  writeAtomically(project.path('file'), 'new')
  expect(project.snapshot()).toEqual({ file: 'new' })
})

it('keeps an edit that was saved during the wait', async () => {
  const project = on('win32')
  vi.mocked(renameSync).mockImplementationOnce(() => {
    project.write('file', 'edited')
    inUse()
  })

  const writing = writeInBackground(project.path('file'), 'new', () => {
    if (project.read('file') !== 'old') throw new Error('Changed')
  })
  await expect(writing).rejects.toThrow('Changed')
  expect(project.snapshot()).toEqual({ file: 'edited' })
})

it.each([
  ['win32', 61],
  ['linux', 1],
] as const)('gives up on %s after %i tries', (platform, tries) => {
  const project = on(platform)
  vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out')
  vi.mocked(renameSync).mockImplementation(inUse)

  expect(() => writeAtomically(project.path('file'), 'new')).toThrow('not permitted')
  expect(renameSync).toHaveBeenCalledTimes(tries)
  expect(project.snapshot()).toEqual({ file: 'old' })
})

it('waits in the background too', async () => {
  const project = on('win32')
  vi.mocked(rename).mockImplementationOnce(inUse)

  await renameInBackground(project.path('file'), project.path('moved'), new AbortController().signal)
  expect(project.snapshot()).toEqual({ moved: 'old' })
})
